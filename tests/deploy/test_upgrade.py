"""A stack of release b8839f2, with players in it, is upgraded from a bundle, as the manual says.

The stack is made from that release's own templates. Its functions would take too long to build, so
two things stand in for them. Their code is a file that cannot run, so any function that the upgrade
misses fails. And the table is given the items that the release's local server wrote, through the
same storage code, for tests/compatibility/upgrade. So nobody plays during the upgrade itself.
"""

import hmac
import json
import sqlite3
import tarfile
import time
from base64 import b64decode
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from emulator import emulator
from game import Json
from issuer import base64url, unsigned_token
from manual import commands
from repository import FUNCTIONS, ROOT, built_binary
from stack import Stack

RELEASE = "b8839f2"
ORIGIN = "https://game.example"
NAME = "Zoë 🌊"
LIVE_RULES = """
[resources.gems]

[mail.thanks]
title = "Thanks for staying"
gives = { gems = 50 }
joined_before = 2020-01-01

[leaderboards.richest]
score = "gems"
"""


@dataclass
class Recording:
    """See tests/compatibility/upgrade/record.py for what its four players did."""

    items: list[Json]
    answers: list[Json]
    recovery: Json

    @classmethod
    def unpack(cls, folder: Path) -> "Recording":
        with tarfile.open(ROOT / f"tests/compatibility/upgrade/{RELEASE}.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        with closing(sqlite3.connect(folder / "data/saves.sqlite")) as saves:
            rows = saves.execute("SELECT item_json FROM wellspring").fetchall()
        items = [json.loads(item, object_hook=with_bytes) for (item,) in rows]
        return cls(items, **json.loads((folder / "answers.json").read_text()))

    def asked(self, route: str) -> list[tuple[Json, Json]]:
        """The body of each request to it, and the release's reply."""
        found = [each for each in self.answers if each["step"].get("path") == f"/v1/{route}"]
        return [(each["step"]["body"], each["answer"]["body"]) for each in found]


def with_bytes(value: Json) -> Json:
    return {"B": b64decode(value["B"])} if value.keys() == {"B"} else value


@dataclass
class Snapshot:
    outputs: dict[str, str]
    secret: str
    items: dict[str, Json]

    @classmethod
    def of(cls, stack: Stack) -> "Snapshot":
        dynamodb, table = stack.aws.client("dynamodb"), stack.output("TableName")
        return cls(
            {key: stack.output(key) for key in ("ApiUrl", "TableName", "LogGroup")},
            stack.function("account")["Environment"]["Variables"]["TOKEN_SECRET"],
            {item["pk"]["S"]: item for item in dynamodb.scan(TableName=table)["Items"]},
        )


@dataclass
class Upgrade:
    stack: Stack
    before: Snapshot
    after: Snapshot


def publish_live_rules(stack):
    stack.publish(stack.wellspring("rules", "show", "2")["toml"] + LIVE_RULES)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return Recording.unpack(tmp_path_factory.mktemp("recording"))


@pytest.fixture(scope="module")
def upgrade(tmp_path_factory, recording, outside, bundle):
    """In an account of its own, because the command names the stack."""
    with emulator(tmp_path_factory.mktemp("aws")) as aws:
        released = tmp_path_factory.mktemp("released")
        aws.shell(f"""
            git archive {RELEASE} infra functions | tar -x -C '{released}'
            cd '{released}'
            for name in $(ls functions); do
              mkdir -p target/lambda/$name
              echo "$name of {RELEASE}" >target/lambda/$name/bootstrap
            done
            sam deploy -t infra/template.yaml --parameter-overrides AllowedOrigins={ORIGIN} \\
              IdentityIssuer={outside.name} IdentityJwksUrl={outside.keys_url} \\
              IdentityAudiences=project,production
        """)
        stack = Stack(aws, "wellspring")
        assert "wellspring-leaderboard" not in aws.functions()
        assert stack.time_to_live() is None
        dynamodb, table = aws.client("dynamodb"), stack.output("TableName")
        for item in recording.items:
            dynamodb.put_item(TableName=table, Item=item)
        with pytest.raises(AssertionError, match="too old"):
            publish_live_rules(stack)
        before = Snapshot.of(stack)

        bundle.shell(aws, commands("tasks.md", "Upgrade from release b8839f2"))

        yield Upgrade(stack, before, Snapshot.of(stack))


@pytest.fixture
def stack(upgrade):
    return upgrade.stack


@pytest.fixture
def veteran(stack, recording):
    """The player who did the most, back with the session that the release gave them."""
    (session, reply), *_ = recording.asked("sign-in")
    player = stack.api().player(**session)
    assert player.id == reply["playerId"]
    return player


def test_the_address_the_table_and_the_secret_are_kept(upgrade, recording):
    before, after = upgrade.before, upgrade.after

    assert upgrade.stack.status() == "UPDATE_COMPLETE"
    assert after.outputs == before.outputs
    assert after.items == before.items == {item["pk"]["S"]: item for item in recording.items}
    assert upgrade.stack.variable("TOKEN_SECRET") == before.secret


def test_the_table_gains_its_time_to_live_and_the_stack_no_schedule(stack):
    assert (stack.time_to_live(), stack.schedules()) == ("expires", [])


def test_every_function_runs_todays_code(upgrade):
    for function in FUNCTIONS:
        assert upgrade.stack.binary(function) == built_binary(function).read_bytes()


def test_the_old_parameters_keep_their_values_and_their_meaning(stack, outside):
    api = stack.api()
    allowed = api.preflight(ORIGIN).headers

    assert allowed["Access-Control-Allow-Origin"] == ORIGIN
    assert "client-version" in allowed["Access-Control-Allow-Headers"]
    api.sign_in(idToken=outside.token("ann", "project", "production")).ok()
    assert api.sign_in(idToken=outside.token("ann", "production")).status == 401


def test_sessions_bans_deletions_and_a_recovery_code_stand(stack, recording):
    outcomes = []
    for session, released in recording.asked("sign-in"):
        today = json.loads(stack.api().sign_in(**session).body)
        assert today.get("playerId") == released.get("playerId")
        outcomes.append(today.get("name"))

    assert outcomes == [None, None, "player-banned", "session-unknown"]
    assert stack.api().player(**recording.recovery["body"]).id == recording.recovery["signsIn"]


def test_an_access_token_from_before_still_works(upgrade, veteran):
    # The recorded ones have another secret and another clock, so this is made as the release did.
    now = int(time.time())
    claims = {"sub": veteran.id, "iat": now - 60, "exp": now + 3540}
    message = unsigned_token({"typ": "JWT", "alg": "HS256"}, claims)
    signature = hmac.digest(upgrade.before.secret.encode(), message.encode(), "sha256")
    player = replace(veteran, access_token=f"{message}.{base64url(signature)}")

    player.look().ok()
    player.call("account/set-data", data={"upgraded": True}, version=0).ok()


def test_a_game_a_name_and_the_hills_scores_are_as_they_were(veteran, recording):
    def released(route):
        return recording.asked(route)[-1][1]

    def tiles(reply):
        levels = (reply["state"][f"wells_level{level}"] for level in (1, 2))
        return [[(well["x"], well["y"]) for well in wells] for wells in levels]

    assert (
        tiles(veteran.look().ok()) == tiles(released("get-updated-state")) == [[(3, 0)], [(2, 0)]]
    )
    progress = veteran.call("progression/get").ok()["progress"]
    for member in ("name", "coins", "selected", "characters"):
        assert progress[member] == released("progression/get")["progress"][member]
    stage, distance = recording.asked("progression/leaderboard")
    for board, reply in (stage, distance):
        assert [entry["name"] for entry in reply["entries"]] == [NAME]
        assert veteran.call("progression/leaderboard", **board).ok()["entries"] == reply["entries"]


def test_an_old_player_claims_mail_and_is_ranked(stack, veteran):
    publish_live_rules(stack)
    claim = [{"type": "do", "action": "thanks"}]

    assert [mail["id"] for mail in veteran.call("play").ok()["game"]["mail"]] == ["thanks"]
    assert "mail" not in stack.api().player().call("play").ok()["game"]
    assert veteran.call("play", commands=claim).ok()["applied"] == 1
    assert veteran.call("play", commands=claim).ok()["refusal"]["name"] == "at-max"

    first = {"rank": 1, "name": NAME, "score": "50"}
    board = veteran.call("leaderboard", board="richest").ok()
    assert (board["entries"], board["own"]) == ([first], first)
    # The new board shares its index with this one.
    hill = veteran.call("progression/leaderboard", board="stage").ok()
    assert hill["entries"] == [{"rank": 1, "name": NAME, "score": 1}]
    assert len(veteran.look().ok()["state"]["wells_level2"]) == 1
