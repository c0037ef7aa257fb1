import os
import re
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import pytest
from mock_aws import BUCKET, MockAws


@pytest.fixture(scope="session")
def aws(tmp_path_factory: pytest.TempPathFactory) -> Iterator[MockAws]:
    scratch = tmp_path_factory.mktemp("aws")
    log = scratch / "moto.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            ["moto_server", "--host", "127.0.0.1", "--port", "0"],
            env=os.environ | {"MOTO_IAM_LOAD_MANAGED_POLICIES": "true"},
            stdout=output,
            stderr=output,
        )
    try:
        while not (listening := re.search(r"Running on http://\S+:(\d+)\n", log.read_text())):
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        # moto finds a template in its own S3 only if the URL says "localhost".
        mock = MockAws(f"http://localhost:{listening[1]}", scratch)
        mock.client("s3").create_bucket(Bucket=BUCKET)
        yield mock
    finally:
        server.terminate()
        server.wait()


@pytest.fixture(scope="session")
def packaged(aws: MockAws) -> dict[str, Any]:
    """The template as `sam package` leaves it."""
    return aws.package()
