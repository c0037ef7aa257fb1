"""docs/openapi.json, loaded with the settings beside this file."""

from pathlib import Path

import schemathesis

HERE = Path(__file__).parent

schema = schemathesis.openapi.from_path(
    HERE.parents[1] / "docs/openapi.json",
    config=schemathesis.Config.from_path(HERE / "schemathesis.toml"),
)
