"""Replies that generated requests seldom reach, because they need a game in the right state."""

import pytest
import requests
from contract import schema
from player import Player

ENGINE = """
game = { name = "Orchard", data.sky = "blue" }
values.twice = "2 * fruit"
resources.fruit = { start = 50, per_second = "tree", cap = 1e400 }
resources.tree = { name = "Tree", price.fruit = 10 }
resources.shed = { price.fruit = 99, needs = false }
timers.harvest = { lasts = "6h", repeats = true, gives.basket = 1 }
loot.basket.entries = [{ weight = 1, gives.fruit = 1 }]
events.fair = { from = 2020-01-01, lasts = "1d", every = "1d" }
"""


@pytest.fixture(scope="module")
def rules(rules: str) -> str:
    """The first gift buys a character, and one tap gets down a hill."""
    eased = rules.replace("gifts = [", "gifts = [5000, ").replace("rows = 200", "rows = 2")
    return ENGINE + eased


def test_every_operation_succeeds_as_documented(server, signed_in):
    player = Player(server, signed_in)
    a, b, c, *_ = player.free_tiles()
    player.call("place-well", coord=a)
    player.call("move-well", drag=a, drop=b)
    place = {"type": "place-well", "coord": c}
    assert player.call("batch", commands=[place, place])["refusal"]["name"] == "space-occupied"
    player.call("merge-wells", drag=b, drop=c)

    plant = {"type": "do", "action": "tree", "times": "max"}
    quotes = [{"action": "tree", "times": 10}, {"action": "shed"}]
    everything = {"quotes": quotes, "locked": True, "odds": True, "rounds": True}
    everything["catalogueTag"] = ""
    player.call("catalogue")
    assert player.call("play", commands=[plant, plant], **everything)["refusal"]["code"] == 206

    player.call("progression/get")
    player.call("progression/claim-gift")
    player.call("progression/claim-achievement", achievement="first-merge")
    for verb in ("buy", "upgrade", "select"):
        player.call(f"progression/{verb}-character", character="cobble")
    player.call("progression/set-name", name="Zoë")
    run = player.call("progression/start-run")["run"]
    requests.put(f"{server}/_dev/clock", json={"advance": 60_000}).raise_for_status()
    assert player.call("play")["absence"]["earned"]["fruit"]
    assert player.call("account/export")["progress"]["openRun"] == run
    player.call("progression/finish-run", run=run["id"], taps="L" if run["start"] else "R")
    assert player.call("progression/leaderboard", board="distance")["entries"]
    player.call("account/export")

    player.call("sign-in", **player.call("account/create-recovery-code"))
    player.call("reset")
    player.call("account/delete")
    assert player.succeeded == set(schema.raw_schema["paths"])
