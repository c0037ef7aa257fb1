"""One client, run by its *driver*: a program that gives it a false clock and makes its calls.

A driver takes the arguments URL, FOLDER and CLIENT_VERSION, and keeps the session in FOLDER. For
each line of JSON on its input, it sets both clocks, starts the calls together, and runs until no
request is in flight. Then it prints a line that says what the player sees, and what is new:

    {"monotonic": 250, "wall": 1799020800250, "calls": [{"id": 1, "name": "open"}]}
    {"playerId": "35ME...", "amounts": {"ore": "1.5"}, "pieces": [], "mail": [], "isSaved": true,
     "outcomes": [{"id": 1, "value": null}], "events": [{"name": "catalogueChanged"}]}

drivers/web.mjs has each call and each event.
"""

import json
import subprocess
import threading
from pathlib import Path

from server import Clock

ROOT = Path(__file__).parents[2]
UNITY = ROOT / "target/unity/bin/Driver"
DRIVERS = {
    "web": ["node", ROOT / "tests/scenarios/drivers/web.mjs"],
    "unity-dotnet": ["dotnet", UNITY / "debug_net8.0/Driver.dll"],
    "unity-mono": ["mono", UNITY / "debug_netstandard2.1/Driver.dll"],
    "godot": [ROOT / "tests/godot/drive"],
}
CLIENT_VERSION = "1.2.0"
PATIENCE_SECONDS = 120


class Device:
    def __init__(self, client: str, url: str, folder: Path, clock: Clock) -> None:
        self.sees: dict = {}
        self.outcomes: dict[int, dict] = {}
        self.events: list[dict] = []
        self.is_stopped = False
        # Less the time for which the monotonic clock has stood still.
        self.launched_at = clock.now
        self._clock = clock
        folder.mkdir(exist_ok=True)
        self._errors = folder / "errors.log"
        with self._errors.open("a") as errors:
            self._process = subprocess.Popen(
                [*DRIVERS[client], url, folder, CLIENT_VERSION],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                encoding="utf-8",
            )
        # A driver that hangs is killed, which ends the wait for its next line.
        self._watchdog = threading.Timer(PATIENCE_SECONDS, self._process.kill)
        self._watchdog.start()

    def kill(self) -> None:
        self._watchdog.cancel()
        self._process.kill()
        self._process.communicate()
        assert self._errors.read_text() == ""

    def run(self, calls: list[dict]) -> None:
        now = self._clock.now
        line = {"monotonic": now - self.launched_at, "wall": now, "calls": calls}
        print(json.dumps(line), file=self._process.stdin, flush=True)
        # Godot greets first.
        report = next((line for line in self._process.stdout if line.startswith("{")), None)
        assert report, f"The driver ended:\n{self._errors.read_text()}"
        self.sees = json.loads(report)
        self.outcomes |= {outcome.pop("id"): outcome for outcome in self.sees.pop("outcomes")}
        self.events += (events := self.sees.pop("events"))
        self.is_stopped |= any(event["name"] == "stopped" for event in events)
