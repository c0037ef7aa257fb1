"""A hosted page, which sells through Stripe's links. The tests stand in for Stripe."""

from urllib.parse import parse_qs, urlsplit

import pytest
from games import JEWELLER, playing
from player import Player
from playwright.sync_api import expect
from stores import stripe

LINK = "https://pay.invalid/bag"


@pytest.fixture
def buyer(player: Player, port: int) -> Player:
    player.page.context.route(f"{LINK}*", lambda route: route.fulfill(body="A payment page"))
    return player.visit(f"http://static.test:{port}/games/mine/#store")


def go_to_payment(buyer: Player, button: str) -> str:
    """Gives the player whom the link names."""
    with buyer.page.context.expect_page() as opened:
        buyer.answer(button)
    expect(opened.value.get_by_text("A payment page")).to_be_visible()
    assert opened.value.evaluate("opener") is None
    [named] = parse_qs(urlsplit(opened.value.url).query)["client_reference_id"]
    opened.value.close()
    return named


def report_payment(buyer: Player, named: str) -> None:
    assert buyer.server.hear_from_stripe(stripe.paid("pi_1", named)) == "granted"


@playing(JEWELLER)
def test_a_guest_is_warned_pays_and_finds_the_goods_after_a_late_webhook(buyer: Player) -> None:
    store = buyer.page.locator(".store")
    expect(store.locator(".ware h2")).to_have_text(["Bag"])
    expect(store).not_to_contain_text("pretend")
    buyer.press("Buy for $1.99")
    expect(buyer.dialog).to_contain_text("You have no recovery code")
    named = go_to_payment(buyer, "Pay anyway")

    buyer.set_hidden(True)
    with buyer.page.expect_response("**/v1/play"):
        buyer.set_hidden(False)
    expect(store).to_contain_text("no need to pay again")
    buyer.page.wait_for_timeout(500)
    report_payment(buyer, named)
    # The game's own next look is 30 seconds away.
    expect(buyer.dialog).to_contain_text("You bought Bag", timeout=20_000)
    buyer.is_told("+100")

    expect(store).to_contain_text("100 Gems")
    expect(store).not_to_contain_text("no need to pay again")
    assert [each.url for each in buyer.requests if "dev/" in each.url] == []


@playing(JEWELLER)
def test_a_guest_makes_a_code_first_and_comes_back_to_a_new_page(buyer: Player) -> None:
    buyer.press("Buy for $1.99")
    buyer.answer("Make a recovery code")
    buyer.answer("Done")
    buyer.answer("Cancel")
    assert buyer.page.context.pages == [buyer.page]

    buyer.press("Buy for $1.99")
    expect(buyer.dialog).to_contain_text("Stripe")
    expect(buyer.dialog).not_to_contain_text("recovery code")
    named = go_to_payment(buyer, "Go to payment")
    buyer.page.reload()
    expect(buyer.page.locator(".store")).to_contain_text("no need to pay again")
    buyer.page.wait_for_timeout(500)
    report_payment(buyer, named)
    expect(buyer.dialog).to_contain_text("You bought Bag", timeout=20_000)


@playing(JEWELLER.replace(f'stripe_url = "{LINK}"', ""))
def test_with_no_link_there_is_no_store(buyer: Player) -> None:
    expect(buyer.page.get_by_role("link")).to_have_text(["Play", "Account"])
