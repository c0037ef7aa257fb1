"""Changes to a running stack, made with the commands of the manual."""

import io
import zipfile
from dataclasses import replace

import pytest
from emulator import emulator
from manual import commands
from repository import FUNCTIONS, built_binary, make_stale
from stack import Stack

SETTINGS = ("Architectures", "Environment", "Handler", "MemorySize", "Role", "Runtime", "Timeout")


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    """Deployed by the two bare commands, which need an account of their own."""
    with emulator(tmp_path_factory.mktemp("aws")) as aws:
        aws.shell(commands("from-source.md", "Without the script"))
        yield Stack(aws, "wellspring")


@pytest.fixture
def player(live):
    """One who has a well to lose."""
    player = live.api().player()
    player.call("place-well", coord=player.free_tiles()[0]).ok()
    return player


@pytest.fixture
def follow(live, bundle):
    return lambda page, heading: bundle.shell(live.aws, commands(f"{page}.md", heading))


def wells(player):
    return len(player.look().ok()["state"]["wells_level1"])


def test_new_parameters_take_effect_and_players_play_on(live, player, follow):
    def allowed(origin):
        return live.api().preflight(origin).headers["Access-Control-Allow-Origin"]

    assert (allowed("https://other.example"), live.alarms()) == ("*", {})

    follow("deploy", "Parameters")

    assert allowed("https://game.example") == "https://game.example"
    assert allowed("https://other.example") is None
    assert "server-errors" in live.alarms()
    assert wells(player) == 1


def test_lists_of_issuers_reach_the_account_function_whole(live, outside):
    second = replace(outside, name="https://second.example/a@b")
    others = f"{outside.setting('web', 'phone')};{second.setting('tv', 'watch')}"

    live.aws.shell(
        f"infra/deploy --parameter-overrides 'OtherIssuers={others}' "
        "GoogleClientIds=1-a.example,2-b.example AppleClientIds=example.game,example.web"
    )

    variables = live.function("account")["Environment"]["Variables"]
    assert variables["OTHER_ISSUERS"] == others
    assert variables["GOOGLE_CLIENT_IDS"] == "1-a.example,2-b.example"
    assert variables["APPLE_CLIENT_IDS"] == "example.game,example.web"
    api = live.api()
    ann = api.player(idToken=outside.token("ann", "web"))
    assert api.player(idToken=outside.token("ann", "phone")).id == ann.id
    assert api.player(idToken=second.token("ann", "watch")).id != ann.id
    assert api.sign_in(idToken=second.token("ann", "web")).status == 401


def test_a_new_secret_ends_access_tokens_and_not_sessions(live, player, follow):
    old_secret = live.variable("TOKEN_SECRET")

    follow("stack", "Changing the secret")

    assert live.variable("TOKEN_SECRET") != old_secret
    assert player.look().problem() == (401, "token-invalid")
    assert wells(player.renewed()) == 1


def test_play_moves_to_a_restored_table(live, player, follow):
    dynamodb, first_table = live.aws.client("dynamodb"), live.output("TableName")

    follow("stack", "Restoring")

    first_items = dynamodb.scan(TableName=first_table)["Items"]
    assert live.output("TableName") == live.variable("TABLE_NAME") == f"{first_table}-r1"
    assert live.time_to_live() == "expires"
    player = player.renewed()
    player.call("place-well", coord=player.free_tiles()[1]).ok()
    player.call("progression/leaderboard", board="stage").ok()
    assert wells(player) == 2
    assert dynamodb.scan(TableName=first_table)["Items"] == first_items


def test_a_staging_stack_leaves_the_live_one_alone(live, player, follow):
    before = settings(live)

    follow("tasks", "Keep a staging stack")

    staging = Stack(live.aws, "wellspring-staging").api()
    staging.player().look().ok()
    assert staging.sign_in(sessionToken=player.session_token).status == 401
    assert before.items() < settings(live).items()
    assert wells(player) == 1


def test_update_code_replaces_the_code_and_nothing_else(live, player):
    earlier_release = io.BytesIO()
    with zipfile.ZipFile(earlier_release, "w") as archive:
        archive.writestr("bootstrap", "an earlier release")
    for function in FUNCTIONS:
        live.aws.client("lambda").update_function_code(
            FunctionName=f"{live.name}-{function}", ZipFile=earlier_release.getvalue()
        )
    make_stale("get-updated-state")
    before = settings(live)

    live.aws.shell(commands("from-source.md", "Updating code alone"))

    assert settings(live) == before
    for function in FUNCTIONS:
        assert live.binary(function) == built_binary(function).read_bytes()
        assert not built_binary(function).with_suffix(".zip").exists()
    assert wells(player) == 1


def test_update_code_makes_nothing_for_a_mistyped_stack(live):
    before = settings(live)

    result = live.aws.attempt("infra/update-code wellsprig")

    assert result.returncode == 1
    assert "cannot find wellsprig-account" in result.stdout
    assert settings(live) == before


def settings(stack):
    """Those of every function in the account, so that a stray one shows."""
    return {name: [each[key] for key in SETTINGS] for name, each in stack.aws.functions().items()}
