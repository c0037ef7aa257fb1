"""The repository's files. Tests take lists and commands from them, and so cannot drift."""

import json
from pathlib import Path
from typing import Any

from samtranslator.yaml_helper import yaml_parse

ROOT = Path(__file__).resolve().parents[2]
FUNCTIONS = sorted(manifest.parent.name for manifest in ROOT.glob("functions/*/Cargo.toml"))
PATHS = json.loads((ROOT / "docs/openapi.json").read_text())["paths"]
ROUTES = set(PATHS)


def built_binary(function: str) -> Path:
    return ROOT / "target/lambda" / function / "bootstrap"


def make_stale(function: str) -> None:
    """Leaves something else in place of its binary, as an earlier build would."""
    binary = built_binary(function)
    binary.parent.mkdir(parents=True, exist_ok=True)
    # Not overwritten, because it may be a hard link into Cargo's cache.
    binary.unlink(missing_ok=True)
    binary.write_bytes(b"stale")


def logical_id(function: str) -> str:
    return function.title().replace("-", "") + "Function"


def template(name: str) -> dict[str, Any]:
    return yaml_parse((ROOT / "infra" / name).read_text())
