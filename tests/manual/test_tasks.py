"""The commands of docs/tasks.md are run on a local server's data, and players see the effect."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from game import HOUR, MINUTE, Player, Refused, Server, wellspring
from local_server import local_server
from manual import Page
from pasting import paste
from stores import RULES, stripe

PAGE = Page("tasks.md")
COMPENSATE = "Compensate everyone"
UNDO = "Undo a bad publish"
LOST_PHONE = "Help a guest who lost their phone"
REFUND = "Handle a refund"
# These need a stack, so tests/deploy has them.
DEPLOYED = ["Keep a staging stack", "Upgrade from release b8839f2"]

GAME = paste(RULES, "[resources.hats]\nprice = { gems = 60 }\n")


class Operator:
    """Works in a folder that has `game.toml`, on the game in its `data`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, rules: str) -> None:
        (self.folder / "game.toml").write_text(rules)

    def publish(self, rules: str) -> None:
        self.write(rules)
        self.run("wellspring rules publish game.toml --table TABLE")

    def run(self, block: str, **placeholders: str) -> list[str]:
        """Gives what each command of a shell block printed."""
        printed = []
        for line in block.replace("--table TABLE", "--data data").splitlines():
            program, *words = (placeholders.get(word, word) for word in shlex.split(line))
            assert program == "wellspring"
            result = wellspring(*words, folder=self.folder)
            if result.returncode:
                raise Refused(result.stderr)
            printed.append(result.stdout)
        return printed


@pytest.fixture
def operator(tmp_path):
    return Operator(tmp_path)


@pytest.fixture
def server(operator):
    variables = {"STRIPE_WEBHOOK_SECRET": stripe.SECRET}
    with local_server("--data", operator.folder / "data", variables=variables) as url:
        operator.publish(GAME)
        yield Server(url)


def stripe_sends(server, event):
    server.send("POST", "/v1/hooks/stripe", event, stripe.headers(event))


def last_message(player):
    return player.call("play")["notices"][-1]["message"]


def test_every_task_has_a_test():
    assert PAGE.headings == [COMPENSATE, UNDO, LOST_PHONE, REFUND, *DEPLOYED]


def test_compensate_everyone(server, operator):
    (mail,) = PAGE.blocks(COMPENSATE, "toml")
    publish, grant = PAGE.blocks(COMPENSATE, "sh")
    ((apology, terms),) = tomllib.loads(mail)["mail"].items()
    server.stop_clock(terms["joined_before"] - HOUR)
    veteran = Player(server)
    server.skip(HOUR)
    newcomer = Player(server)

    operator.write(paste(GAME, mail))
    operator.run(publish)
    server.skip(MINUTE)
    assert veteran.do(apology) == {"gems": 50}
    with pytest.raises(Refused, match="at-max"):
        veteran.do(apology)
    with pytest.raises(Refused, match="locked"):
        newcomer.do(apology)

    for _ in range(2):
        operator.run(grant, PLAYER=newcomer.id)
    assert last_message(newcomer) == "Sorry about your lost gems"
    assert newcomer.amount("gems") == 50


def test_undo_a_bad_publish(server, operator):
    undo, take = PAGE.blocks(UNDO, "sh")
    history, rollback = undo.splitlines()
    lucky, greedy = Player(server), Player(server)
    operator.publish(paste(GAME, "[actions.mistake]\ngives = { gems = 400 }\n"))
    lucky.do("mistake")
    greedy.do("mistake", 2)

    (revisions,) = operator.run(history)
    newest = max(re.findall(r"^ *(\d+) ", revisions, re.M), key=int)
    operator.run(rollback, REVISION=newest)
    with pytest.raises(Refused, match="newest"):
        operator.run(rollback, REVISION=newest)
    with pytest.raises(Refused, match="unknown-id"):
        greedy.do("mistake")

    for player, gained, left in (lucky, 400, 0), (greedy, 800, 300):
        shown, _ = operator.run(take, PLAYER=player.id)
        assert f"gems: {gained}" in shown
        assert last_message(player) == "These gems were our mistake"
        assert player.amount("gems") == left


def test_help_a_guest_who_lost_their_phone(server, operator):
    find, let_in = PAGE.blocks(LOST_PHONE, "sh")
    old_phone = Player(server)
    old_phone.call("account/set-name", name="Pippin")
    stripe_sends(server, stripe.paid("pi_1", old_phone.id))

    found = operator.run(find, NAME="pip", TRANSACTION="pi_1", PLAYER=old_phone.id)
    assert all(old_phone.id in printed for printed in found)

    _, printed = operator.run(let_in, PLAYER=old_phone.id)
    (code,) = re.findall(r"\w+(?:-\w+){3,}", printed)
    new_phone = Player(server, recoveryCode=code)
    assert (new_phone.id, new_phone.amount("gems")) == (old_phone.id, 100)

    old_phone.look()
    server.skip(HOUR + MINUTE)
    with pytest.raises(Refused, match="session"):
        old_phone.look()
    new_phone.look()


def test_handle_a_refund(server, operator):
    check, forgive = PAGE.blocks(REFUND, "sh")
    buyer = Player(server)
    stripe_sends(server, stripe.paid("pi_1", buyer.id))
    buyer.do("hats")
    assert "refunded" not in operator.run(check, PLAYER=buyer.id)[0]

    stripe_sends(server, stripe.refunded("pi_1"))
    purchases, shown = operator.run(check, PLAYER=buyer.id)
    assert "refunded" in purchases
    assert "gems: -60" in shown
    assert buyer.amount("gems") == -60

    operator.run(forgive, PLAYER=buyer.id)
    assert last_message(buyer) == "We have cleared what you owed"
    assert (buyer.amount("gems"), buyer.amount("hats")) == (0, 1)
