"""The local server, as the tests see it from outside the browser."""

import json
import os
import subprocess
import threading
import urllib.request
from pathlib import Path
from typing import Any

from stores import stripe

ROOT = Path(__file__).parents[2]
SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000


def wellspring(*arguments: str | Path) -> str:
    return subprocess.check_output([os.environ["WELLSPRING"], *arguments], text=True)


class Server:
    def __init__(
        self, *options: str, database: str = "", data: Path | None = None, port: int = 0
    ) -> None:
        """Starts a server with an empty table, on the `database` of another, or on `data`."""
        saves = f"--data={data}" if data else "--memory"
        store = f"--dynamodb-endpoint={database}" if database else "--dynamodb-port=0"
        self._process = subprocess.Popen(
            [os.environ["WELLSPRING"], "serve", saves, f"--port={port}", store, *options],
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"STRIPE_WEBHOOK_SECRET": stripe.SECRET},
        )
        output = self._process.stdout
        self.url = output.readline().split()[-1]
        self.database = database or output.readline().split()[-1]
        threading.Thread(target=output.read, daemon=True).start()
        self.id = self.request("GET", "/_dev/server")["id"]

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def request(self, method: str, path: str, body: Any = None, token: str = "") -> Any:
        request = urllib.request.Request(
            self.url + path,
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {token}"},
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def hear_from_stripe(self, event: str) -> str:
        """Sends a signed event as Stripe's webhook does, and says what came of it."""
        headers = stripe.headers(event)
        request = urllib.request.Request(f"{self.url}/v1/hooks/stripe", event.encode(), headers)
        with urllib.request.urlopen(request) as response:
            return json.load(response)["outcome"]

    def stop_clock(self) -> int:
        now = self.request("GET", "/_dev/clock")["now"]
        return self.request("PUT", "/_dev/clock", {"now": now})["now"]

    def advance(self, ms: int) -> None:
        self.request("PUT", "/_dev/clock", {"advance": ms})

    def operate(self, *arguments: str) -> None:
        """Runs an operator's command on this server's table."""
        command = [os.environ["WELLSPRING"], *arguments, "--yes", "--endpoint", self.database]
        subprocess.run(command, check=True)


class Account:
    """A player on another device, which tells the tests what the server really holds."""

    def __init__(self, server: Server, session_token: str) -> None:
        self._server = server
        self._session_token = session_token

    @property
    def id(self) -> str:
        return self._sign_in()["playerId"]

    def call(self, route: str, **body: Any) -> Any:
        return self._server.request("POST", f"/v1/{route}", body, self._sign_in()["accessToken"])

    def state(self) -> dict[str, Any]:
        return self.call("get-updated-state")["state"]

    def progress(self) -> dict[str, Any]:
        return self.call("progression/get")["progress"]

    def wells(self, level: int) -> set[tuple[int, int]]:
        return {(well["x"], well["y"]) for well in self.state()[f"wells_level{level}"]}

    def replace_game(self, state: dict[str, Any]) -> None:
        self._server.request("PUT", "/_dev/game", state, self._sign_in()["accessToken"])

    def _sign_in(self) -> dict[str, Any]:
        return self._server.request("POST", "/v1/sign-in", {"sessionToken": self._session_token})
