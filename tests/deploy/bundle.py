"""A release's bundle, unpacked by someone who has AWS's tools and no Rust."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from emulator import Emulator
from repository import ROOT

# All that is on that person's path, beside the bundle itself.
TOOLS = ("aws", "bash", "sam")


@dataclass
class Bundle:
    folder: Path
    path: str

    @classmethod
    def unpack(cls, scratch: Path) -> "Bundle":
        archive = os.environ.get("WELLSPRING_BUNDLE") or _make_with_the_debug_command()
        subprocess.run(["unzip", "-q", archive, "-d", scratch], check=True)
        (folder,) = scratch.iterdir()
        tools = scratch / "tools"
        tools.mkdir()
        for name in TOOLS:
            (tools / name).symlink_to(str(shutil.which(name)))
        return cls(folder, f"{folder}:{tools}")

    @property
    def backend(self) -> Path:
        return self.folder / "backend"

    def shell(self, aws: Emulator, script: str, folder: Path | None = None) -> str:
        """Runs it in `backend`, unless another folder is given."""
        return aws.shell(f"PATH='{self.path}'; cd '{folder or self.backend}'\n{script}")


def _make_with_the_debug_command() -> str:
    """A release build of the command would take CI as long as all of the functions do."""
    command = [ROOT / "infra/bundle", "debug", os.environ["WELLSPRING"]]
    return subprocess.check_output(command, text=True).strip()
