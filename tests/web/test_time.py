"""The counter, and coming back."""

from player import Player, status_line
from playwright.sync_api import expect
from server import DAY, HOUR, MINUTE, SECOND

WELLS = {(0, 0): 1, (1, 0): 2, (2, 0): 3, (3, 0): 4, (4, 0): 3}
PER_SECOND = 13


def test_the_counter_matches_the_server_to_the_drop_without_asking(player: Player) -> None:
    player.freeze_time().arrange(0, WELLS)
    for ms in [113, 333, 999, 12_345, 40 * MINUTE + 7]:
        player.pass_time(ms)
        player.sees_water(player.account.state()["currencyBalance"])
    assert player.calls() == []


def test_the_counter_stops_at_the_largest_amount(player: Player) -> None:
    player.freeze_time().arrange(2**53 - 20, WELLS)
    player.pass_time(SECOND)
    player.sees_water(2**53 - 20 + PER_SECOND)
    player.pass_time(SECOND)
    player.sees_water(2**53 - 1)


def test_a_purchase_at_the_first_affordable_instant_is_accepted(player: Player) -> None:
    player.freeze_time().arrange(99, {(0, 0): 1})
    player.pass_time(999)
    player.tile((1, 0)).click()
    expect(player.toast).to_contain_text("1 more Water")
    # The page now asks the server, and a reply that crossed the next millisecond would hide it.
    player.reload()
    player.pass_time(1)
    player.tile((1, 0)).click()
    player.saved()
    assert player.account.wells(1) == {(0, 0), (1, 0)}
    player.sees_water(0)


def test_a_purchase_survives_a_device_clock_that_gains(player: Player) -> None:
    player.freeze_time().arrange(99, {(0, 0): 1})
    player.pass_time(900)
    player.page.evaluate("window.elapsed += 100")
    held = player.hold("place-well")
    player.tile((1, 0)).click()
    player.until(lambda: held)
    refusal = held[0].fetch()
    player.server.advance(100)
    held[0].fulfill(response=refusal)

    player.saved()
    player.excuse(status_line(422))
    assert player.account.wells(1) == {(0, 0), (1, 0)}


def test_an_unconfirmed_well_earns_nothing(player: Player) -> None:
    player.freeze_time().arrange(100, {(0, 0): 1})
    held = player.hold("place-well")
    player.tile((1, 0)).click()
    player.until(lambda: held)
    player.pass_time(5 * SECOND)
    player.sees_water(5)
    held[0].continue_()
    player.saved()
    assert player.account.state()["currencyBalance"] == 5


def test_earnings_while_away_leave_out_what_was_watched(player: Player) -> None:
    player.freeze_time().arrange(0, WELLS)
    player.pass_time(30 * MINUTE)
    player.reload()
    expect(player.dialog).to_have_count(0)

    player.page.goto("about:blank")
    player.server.advance(2 * HOUR)
    player.open()
    expect(player.dialog).to_contain_text("away for 2 hours")
    expect(player.dialog).to_contain_text(f"{7200 * PER_SECOND:,} Water")


def test_a_tab_that_slept_catches_up_and_renews_its_token(player: Player) -> None:
    player.freeze_time().arrange(0, WELLS)
    player.set_hidden(True)
    player.server.advance(3 * HOUR)
    player.set_hidden(False)

    player.sees_water(3 * 3600 * PER_SECOND)
    expect(player.dialog).to_contain_text("away for 3 hours")
    player.excuse(status_line(401))


def test_a_sleep_that_stops_every_clock_does_not_refuse_what_is_affordable(player: Player) -> None:
    player.freeze_time().arrange(0, {(0, 0): 1})
    player.server.advance(10 * MINUTE)
    player.tile((1, 0)).click()

    expect(player.dialog).to_contain_text("away for 10 minutes")
    player.answer("Carry on")
    player.sees((1, 0), "Wood well")
    player.saved()
    player.sees_water(500)


def test_waking_with_no_event_catches_up_on_every_screen(player: Player) -> None:
    player.freeze_time().arrange(0, {(0, 0): 1}).go_to("Hill")
    expect(player.page.locator("#coins")).to_have_text("0")
    player.server.operate("player", "grant", player.account.id, "--coins=7", "--id=asleep")
    player.sleep(10 * MINUTE)

    expect(player.dialog).to_contain_text("600 Water")
    expect(player.page.locator("#coins")).to_have_text("7")


def test_water_that_was_granted_unseen_can_be_spent(player: Player) -> None:
    player.freeze_time().arrange(0)
    player.server.operate("player", "grant", player.account.id, "--water=150", "--id=gift")
    player.tile((0, 0)).click()

    player.sees((0, 0), "Wood well")
    expect(player.toast).to_be_empty()
    player.saved()
    assert player.account.wells(1) == {(0, 0)}


def test_the_same_player_is_there_after_400_days(player: Player) -> None:
    player.freeze_time().arrange(0, WELLS)
    token = player.session_token
    player.server.advance(400 * DAY)
    player.reload()

    expect(player.dialog).to_contain_text("away for 400 days")
    player.sees_water(400 * 86_400 * PER_SECOND)
    assert player.session_token == token
