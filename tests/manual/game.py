"""The `wellspring` command, a local server, and its players."""

import json
import os
import subprocess
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
INSTANT = timedelta(milliseconds=1)


def wellspring(*arguments: str | Path, folder: Path) -> subprocess.CompletedProcess[str]:
    """Runs the command there, and answers yes if it asks."""
    command = [os.environ["WELLSPRING"], *arguments]
    return subprocess.run(command, cwd=folder, input="y\n", capture_output=True, text=True)


class Refused(Exception):
    """Its message is the name of the error, or of a command's refusal."""


class Server:
    def __init__(self, url: str) -> None:
        self._address = urlsplit(url).netloc

    def send(self, method: str, path: str, body: str, headers: dict[str, str]) -> Json:
        with closing(HTTPConnection(self._address, timeout=30)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            reply = json.load(response)
        if response.status != 200:
            raise Refused(reply["name"])
        return reply

    def sign_in(self, **credential: str) -> Json:
        return self.send("POST", "/v1/sign-in", json.dumps(credential), {})

    def stop_clock(self, moment: str | datetime) -> None:
        at = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        self.send("PUT", "/_dev/clock", json.dumps({"now": round(at.timestamp() * 1000)}), {})

    def skip(self, time: timedelta) -> None:
        self.send("PUT", "/_dev/clock", json.dumps({"advance": time // INSTANT}), {})


class Player:
    """One device, with a game begun. With no credential, it is a new guest's."""

    def __init__(self, server: Server, **credential: str) -> None:
        self.server = server
        self._session = server.sign_in(**credential)
        self.id: str = self._session["playerId"]
        self.look()

    def call(self, route: str, **body: Any) -> Json:
        return self._send("POST", f"/v1/{route}", body)

    def look(self) -> Json:
        return self.call("play")["game"]

    def amount(self, resource: str) -> Decimal:
        return Decimal(self.look()["resources"].get(resource, {}).get("amount", 0))

    def value(self, name: str) -> Decimal:
        return Decimal(self.look()["values"].get(name, 0))

    def command(self, kind: str, members: Json) -> dict[str, Decimal]:
        """Gives what the command gave."""
        reply = self.call("play", commands=[{"type": kind, **members}])
        if "refusal" in reply:
            raise Refused(reply["refusal"]["name"])
        return _amounts(reply["results"][0])

    def do(self, action: str, times: int | str = 1) -> dict[str, Decimal]:
        return self.command("do", {"action": action, "times": times})

    def buy(self, product: str, word: str = "1") -> dict[str, Decimal]:
        """Buys from the pretend store."""
        return _amounts(self.call("purchases/redeem", store="pretend", proof=f"{product}:{word}"))

    def set_amounts(self, **amounts: int) -> None:
        self._send("PUT", "/_dev/amounts", amounts)

    def _send(self, method: str, path: str, body: Json) -> Json:
        def attempt() -> Json:
            headers = {"Authorization": f"Bearer {self._session['accessToken']}"}
            return self.server.send(method, path, json.dumps(body), headers)

        try:
            return attempt()
        except Refused as refused:
            if str(refused) != "token-expired":
                raise
        self._session = self.server.sign_in(sessionToken=self._session["sessionToken"])
        return attempt()


def _amounts(result: Json) -> dict[str, Decimal]:
    return {thing: Decimal(amount) for thing, amount in result.get("gave", {}).items()}
