"""docs/tutorial.md, followed from a bundle, outside the checkout and with no Rust."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bundle import Bundle
from emulator import emulator, wait_until
from game import Api
from manual import Page
from stack import Stack
from stores import stripe

PAGE = Page("tutorial.md")
MINUTE_MS = 60_000


@dataclass
class Reader:
    """Takes each block of the page once, in its order."""

    bundle: Bundle
    home: Path
    unread: list[tuple[str, str]] = field(default_factory=PAGE.every_block)

    @property
    def game(self) -> Path:
        return self.home / "orchard"

    def next(self, language: str) -> str:
        kind, text = self.unread.pop(0)
        assert kind == language
        return text

    def edit(self) -> None:
        """Makes every change to the rules, up to the next command."""
        file = self.game / "game.toml"
        rules = file.read_text()
        while self.unread[0][0] != "sh":
            kind, text = self.unread.pop(0)
            rules = patched(rules, text) if kind == "diff" else f"{rules}\n{text}"
        file.write_text(rules)

    @contextmanager
    def serving(self, script: str) -> Iterator[Api]:
        """Runs a block that ends by serving, and then stops it."""
        with subprocess.Popen(
            ["bash", "-ec", f"{script.rstrip()} --port 0"],
            cwd=self.home,
            env=os.environ | {"PATH": self.bundle.path},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as server:
            try:
                yield Api(next(line.split()[-1] for line in server.stdout if "http://" in line))
            finally:
                # Not SIGINT, which whatever a script starts in the background ignores.
                os.killpg(server.pid, signal.SIGTERM)


def patched(rules, diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] == mark)
        for mark in "-+"
    )
    assert rules.count(old) == 1
    return rules.replace(old, new)


def does(player, action, times=1):
    command = {"type": "do", "action": action, "times": times}
    return player.call("play", commands=[command]).ok()["applied"] == 1


def has(player, resource, figure="amount"):
    resources = player.call("play").ok()["game"]["resources"]
    return float(resources.get(resource, {}).get(figure, 0))


def skip(player, minutes):
    player.api.send("PUT", "/_dev/clock", {}, f'{{"advance": {minutes * MINUTE_MS}}}').ok()


def play_locally(reader):
    with reader.serving(reader.next("sh")) as api:
        assert b"<html" in api.send("GET", "/", {}).body
        api.send("PUT", "/_dev/clock", {}, '{"now": 1800000000000}').ok()
        assert reader.next("toml") in (reader.game / "game.toml").read_text()
        player = api.player()
        assert does(player, "trees", 2)

        reader.edit()
        wait_until(lambda: has(player, "gems") == 10)

        skip(player, 10)
        assert not does(player, "ladders")
        assert does(player, "trees", 3) and does(player, "ladders")
        assert has(player, "apples", "perSecond") == 5

        before = has(player, "apples")
        assert not does(player, "replant")
        assert does(player, "clear_sky")
        skip(player, 30)
        assert has(player, "apples") - before == 15 * 600 + 5 * 1200

        assert does(player, "replant")
        kept = [has(player, each) for each in ("apples", "ladders", "seeds", "gems")]
        assert kept == [30, 0, 1, 5]
        assert does(player, "trees")
        assert has(player, "apples", "perSecond") == 0.55

        player.call("purchases/redeem", store="pretend", proof="gem_pack:1").ok()
        assert has(player, "gems") == 105


def test_the_tutorial_ends_in_a_deployed_game_that_sells_gems(bundle, tmp_path, tmp_path_factory):
    reader = Reader(bundle, tmp_path)
    play_locally(reader)

    with emulator(tmp_path_factory.mktemp("aws")) as aws:
        assert "warning" not in bundle.shell(aws, reader.next("sh"), reader.game)
        assert "replant" in (reader.game / "report.html").read_text().lower()

        bundle.shell(aws, reader.next("sh"), bundle.folder)
        stack = Stack(aws, "wellspring")

        def follow(folder):
            script = reader.next("sh").replace("TABLE", stack.output("TableName"))
            script = script.replace("API_URL", stack.output("ApiUrl"))
            bundle.shell(aws, script.replace("whsec_YOUR_SECRET", stripe.SECRET), folder)

        follow(reader.game)
        assert stack.output("ApiUrl") in (reader.game / "public/config.js").read_text()
        player = stack.api().player()
        assert does(player, "trees") and does(player, "clear_sky")
        assert has(player, "apples", "perSecond") == 1.5

        reader.edit()
        follow(bundle.backend)
        follow(reader.game)
        paid = stripe.paid("pi_1", player.id).replace("plink_bag", "plink_YOUR_ID")
        stack.api().send("POST", "/v1/hooks/stripe", stripe.headers(paid), paid).ok()
        assert has(player, "gems") == 105

    assert reader.unread == []
