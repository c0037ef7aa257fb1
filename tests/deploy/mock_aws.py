"""Runs the deployment tools against a moto server."""

import copy
import io
import json
import os
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse

ROOT = Path(__file__).resolve().parents[2]
INFRA = ROOT / "infra"
FUNCTIONS = sorted(crate.name for crate in (ROOT / "functions").iterdir())
BUCKET = "artifacts"


def built_binary(function: str) -> Path:
    return ROOT / "target" / "lambda" / function / "bootstrap"


def logical_id(function: str) -> str:
    return function.title().replace("-", "") + "Function"


def bootstrap_in(archive: bytes) -> bytes:
    """The binary in a function's archive, which must be executable."""
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        assert files.getinfo("bootstrap").external_attr >> 16 & 0o111 == 0o111
        return files.read("bootstrap")


@dataclass
class MockAws:
    url: str
    scratch: Path

    def client(self, service: str) -> Any:
        return boto3.client(service, endpoint_url=self.url)

    def run(self, *command: str | Path, status: int = 0) -> str:
        """Returns the output. It runs in infra/, so that samconfig.toml chooses the template."""
        result = subprocess.run(
            command,
            cwd=INFRA,
            env=os.environ | {"AWS_ENDPOINT_URL": self.url},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == status, result.stdout
        return result.stdout

    def package(self) -> dict[str, Any]:
        output = self.scratch / "packaged.yaml"
        self.run("sam", "package", "--s3-bucket", BUCKET, "--output-template-file", output)
        return yaml_parse(output.read_text())

    def packaged_binary(self, template: dict[str, Any], function: str) -> bytes:
        uri = template["Resources"][logical_id(function)]["Properties"]["CodeUri"]
        stored = self.client("s3").get_object(Bucket=BUCKET, Key=uri.rpartition("/")[2])
        return bootstrap_in(stored["Body"].read())

    def deploy(self, template: dict[str, Any], stack: str, *parameters: str) -> None:
        file = self.scratch / "expanded.json"
        file.write_text(json.dumps(template))
        self.run(
            *("sam", "deploy", "--template", file, "--config-file", INFRA / "samconfig.toml"),
            *("--stack-name", stack, "--no-confirm-changeset"),
            # moto cannot make the bucket that SAM would manage.
            *("--no-resolve-s3", "--s3-bucket", BUCKET),
            *(("--parameter-overrides", *parameters) if parameters else ()),
        )

    def functions(self) -> dict[str, dict[str, Any]]:
        listed = self.client("lambda").list_functions()["Functions"]
        return {function["FunctionName"]: function for function in listed}


def expand(packaged: dict[str, Any], **parameters: str) -> dict[str, Any]:
    """Applies AWS's own SAM transform, which CloudFormation would run and moto does not."""
    return transform(copy.deepcopy(packaged), parameters, managed_policy_loader=None)


def fit_for_moto(packaged: dict[str, Any]) -> dict[str, Any]:
    template = expand(packaged)
    monitoring = template["Resources"]["Monitoring"]["Properties"]
    # `sam deploy` does not take the mock's URL for one of S3's, so it is left to upload this again.
    monitoring["TemplateURL"] = str(INFRA / "monitoring.yaml")
    # moto passes over the HTTP API, so there is no id to refer to.
    monitoring["Parameters"]["ApiId"] = "none"
    return template
