"""The stack that infra/deploy makes, as players meet it."""

from repository import ROUTES

ORIGIN = "https://anywhere.example"


def test_every_documented_route_is_answered(stack):
    api = stack.api()
    player = api.player()

    play_wells(player)
    stack.wellspring("player", "grant", player.id, "--coins", "1000", "--id", "a-character")
    play_progression(player)
    keep_account(player)
    # These need rules and an issuer, which test_live_operations.py gives them.
    assert player.call("leaderboard", board="weekly").problem() == (404, "unknown-board")
    assert player.call("account/link", idToken="none").problem() == (401, "id-token-invalid")
    unsold = refuse_purchases(player)
    elsewhere = api.player(**player.call("account/create-recovery-code").ok())
    assert elsewhere.call("account/export").ok()["playerId"] == player.id
    elsewhere.call("account/sign-out", sessionToken=player.session_token).ok()
    assert api.sign_in(sessionToken=player.session_token).problem() == (401, "session-unknown")
    elsewhere.call("account/delete").ok()

    assert player.look().problem() == (401, "player-deleted")
    assert api.answered_ok == ROUTES - {"/v1/leaderboard", "/v1/account/link"} - unsold


def play_wells(player):
    first, second, third, *_ = player.free_tiles()
    assert player.call("place-well", coord=first).ok()["state"]["currencyBalance"] == 900
    batch = player.call("batch", commands=[{"type": "place-well", "coord": second}])
    assert batch.ok()["applied"] == 1
    assert player.call("play").ok()["version"] == batch.ok()["version"]
    assert player.call("catalogue").ok()["catalogue"]["sampleOnly"]
    player.call("move-well", drag=second, drop=third).ok()
    merged = player.call("merge-wells", drag=first, drop=third).ok()["state"]
    assert (len(merged["wells_level1"]), len(merged["wells_level2"])) == (0, 1)
    player.call("reset").ok()


def play_progression(player):
    def call(action, **body):
        return player.call(f"progression/{action}", **body).ok()

    assert call("get")["progress"]["coins"] == 1000
    call("claim-gift")
    call("claim-achievement", achievement="first-merge")
    for action in ("buy", "upgrade", "select"):
        call(f"{action}-character", character="cobble")
    run = call("start-run")["run"]
    assert call("finish-run", run=run["id"], taps="")["result"]["outcome"] == "lost"
    call("set-name", name="Zoë")
    for board in ("stage", "distance"):
        assert call("leaderboard", board=board)["own"]["name"] == "Zoë"


def keep_account(player):
    assert player.call("account/set-name", name="Chloë").ok() == {"name": "Chloë"}
    player.call("account/set-data", data={"tutorial": 3}, version=0).ok()
    assert player.call("account/get-data").ok() == {"data": {"tutorial": 3}, "version": 1}
    kept = player.call("account/sign-out-others", sessionToken=player.session_token).ok()
    player.access_token = kept["accessToken"]


def refuse_purchases(player):
    """Gives the routes that it has tried. test_purchases.py has the stores sign."""
    forged = player.call("purchases/redeem", store="apple", proof="a.b.c")
    assert forged.problem() == (422, "proof-invalid")
    hooks = {"/v1/hooks/apple": "POST", "/v1/hooks/stripe": "POST", "/v1/hooks/admob": "GET"}
    for route, method in hooks.items():
        body = '{"signedPayload":"a.b.c"}' if method == "POST" else ""
        assert player.api.send(method, route, {}, body).problem() == (400, "signature-invalid")
    return {"/v1/purchases/redeem", *hooks}


def test_a_page_from_any_origin_may_call(stack):
    allowed = stack.api().preflight(ORIGIN).headers

    assert allowed["Access-Control-Allow-Origin"] == "*"
    assert allowed["Access-Control-Allow-Methods"] == "POST"
    for header in ("client-version", "idempotency-key"):
        assert header in allowed["Access-Control-Allow-Headers"]


def test_a_page_may_read_a_refusal(stack):
    refusal = stack.api().send("POST", "/v1/place-well", {"Origin": ORIGIN})

    assert refusal.problem() == (401, "token-missing")
    assert refusal.headers["Access-Control-Allow-Origin"] == "*"
    assert "www-authenticate" in refusal.headers["Access-Control-Expose-Headers"]
