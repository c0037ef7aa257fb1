"""A local game whose DynamoDB is behind TLS, and a player of it."""

import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rig import serve_tls

SECRET = "a-secret-for-the-benchmark-0123456789"


@dataclass
class Backend:
    url: str
    dynamodb_url: str
    # Holds ca.pem, the authority that a function must trust.
    folder: Path
    # What Lambda and the template would give a function.
    environment: dict[str, str]


@contextmanager
def backend() -> Iterator[Backend]:
    serve = [os.environ["WELLSPRING"], *"serve --memory --port 0 --dynamodb-port 0".split()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log = folder / "server.log"
        server = subprocess.Popen(serve, env={"TOKEN_SECRET": SECRET}, stdout=log.open("w"))
        try:
            while len(lines := log.read_text().splitlines()) < 2 and server.poll() is None:
                time.sleep(0.05)
            url, dynamodb_url = (line.split()[-1] for line in lines)
            port = serve_tls(folder, int(dynamodb_url.rsplit(":", 1)[1]))
            environment = {
                "AWS_ACCESS_KEY_ID": "dummy",
                "AWS_SECRET_ACCESS_KEY": "dummy",
                "AWS_REGION": "us-east-1",
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
                "AWS_ENDPOINT_URL_DYNAMODB": f"https://localhost:{port}",
                "AWS_LAMBDA_FUNCTION_NAME": "benchmark",
                "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "128",
                "AWS_LAMBDA_FUNCTION_VERSION": "1",
                "TABLE_NAME": "wellspring",
                "TOKEN_SECRET": SECRET,
            }
            yield Backend(url, dynamodb_url, folder, environment)
        finally:
            server.kill()


class Player:
    """Makes purchases that are always legal, by clearing the board when it fills."""

    def __init__(self, url: str) -> None:
        self.url, self.headers, self.placed = url, {}, 0
        token = self.call("POST", "/v1/sign-in", {})["accessToken"]
        self.headers = {"authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, body: object) -> dict:
        data = json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, self.headers, method=method)
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def next_event(self) -> dict[str, object]:
        y, x = divmod(self.placed % 22, 5)
        if (x, y) == (0, 0):
            now = int(time.time() * 1000)
            self.call("PUT", "/_dev/game", dict(timestamp=now, currencyBalance=9999, obstacles=[]))
        self.placed += 1
        return {
            "version": "2.0",
            "rawPath": "/v1/place-well",
            "headers": {**self.headers, "idempotency-key": str(self.placed)},
            "requestContext": {"requestId": "id", "timeEpoch": 0, "http": {"method": "POST"}},
            "body": json.dumps({"coord": {"x": x, "y": y}}),
            "isBase64Encoded": False,
        }
