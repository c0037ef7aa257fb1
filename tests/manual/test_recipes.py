"""Each recipe of docs/recipes.md is pasted into its game, and does what the page says it does."""

from contextlib import ExitStack
from decimal import Decimal
from itertools import count

import pytest
from game import DAY, HOUR, INSTANT, MINUTE, Player, Refused, Server, wellspring
from local_server import local_server
from manual import INTRODUCTION, Page
from pasting import paste

PAGE = Page("recipes.md")
(ORCHARD,) = PAGE.blocks(INTRODUCTION, "toml")
SAMPLE = "Growing the sample"
DAILY = "Daily rewards with a streak"
OFFLINE = "Offline efficiency"
# Noon on a Friday, and on the first day of a season.
START = "2027-06-25T12:00:00Z"


def recipe(heading):
    return PAGE.blocks(heading, "toml")[0]


def name_of_test(heading):
    return "test_" + heading.lower().replace(" ", "_")


def refused(name):
    return pytest.raises(Refused, match=f"^{name}$")


@pytest.fixture
def play(tmp_path):
    """Checks some rules, serves them with the clock stopped, and gives a new player."""
    numbers = count()

    def start(rules):
        file = tmp_path / f"game-{next(numbers)}.toml"
        file.write_text(rules)
        checked = wellspring("rules", "check", file, folder=tmp_path)
        assert (checked.returncode, checked.stderr) == (0, "")
        server = Server(servers.enter_context(local_server("--memory", "--rules", file)))
        server.stop_clock(START)
        return Player(server)

    with ExitStack() as servers:
        yield start


@pytest.fixture
def rules(request):
    """The orchard, with the recipe that the test is named after."""
    (heading,) = (each for each in PAGE.headings if name_of_test(each) == request.node.name)
    return paste(ORCHARD, recipe(heading))


@pytest.fixture
def player(play, rules):
    return play(rules)


def growth(player, resource, time):
    """What the player gains by staying away that long."""
    before = player.amount(resource)
    player.server.skip(time)
    return player.amount(resource) - before


def test_every_recipe_has_a_test():
    assert [each for each in PAGE.headings if name_of_test(each) not in globals()] == []


def test_the_game_in_the_readme(play):
    (game,) = Page("../README.md").blocks(INTRODUCTION, "toml")
    player = play(game)
    player.do("trees", 2)
    assert growth(player, "apples", 2 * MINUTE) == 120

    player.do("ladders")
    assert player.buy("gem_pack") == {"gems": 100}
    player.do("clear_sky")
    assert growth(player, "apples", HOUR) == 6 * 600 + 2 * 3000


def test_energy(player):
    assert player.do("forage", "max") == {"apples": 500}
    player.call("reset")
    with refused("not-enough"):
        player.do("forage")

    assert growth(player, "energy", 5 * MINUTE - INSTANT) == 0
    assert growth(player, "energy", INSTANT) == 1
    assert growth(player, "energy", DAY) == 9

    player.set_amounts(gems=40)
    player.do("forage", 7)
    assert player.do("refill") == {"energy": 7}
    with refused("locked"):
        player.do("refill")


def test_daily_rewards_with_a_streak(player, play, rules):
    def claim_for_a_week(player):
        gems = []
        for _ in range(7):
            gems.append(player.do("daily_gift")["gems"])
            player.call("reset")
            with refused("at-max"):
                player.do("daily_gift")
            player.server.skip(DAY)
        return gems

    assert claim_for_a_week(player) == [5, 10, 15, 20, 50, 50, 50]

    # The last moment of the next day keeps the streak, and a new claim comes an instant later.
    player.server.skip(12 * HOUR - INSTANT)
    assert player.do("daily_gift")["gems"] == 50
    player.server.skip(INSTANT)
    assert player.do("daily_gift")["gems"] == 50

    player.server.skip(2 * DAY - INSTANT)
    assert player.value("streak") == 9
    player.server.skip(INSTANT)
    assert player.value("streak") == 0
    assert player.do("daily_gift")["gems"] == 5
    assert player.value("streak") == 1

    cycling = rules.replace("pick(streak + 1", "pick(" + PAGE.quote(DAILY, "mod(streak, 5) + 1"))
    assert claim_for_a_week(play(cycling)) == [5, 10, 15, 20, 50, 5, 10]


def test_a_season_pass(player):
    player.set_amounts(apples=10**9)
    player.do("stars", 8)
    assert player.do("free_track", "max") == {"gems": 10}
    with refused("locked"):
        player.do("paid_track")
    with refused("not-enough"):
        player.do("season_pass")

    player.buy("season_ticket")
    player.do("season_pass")
    assert player.do("paid_track", "max") == {"gems": 100}
    player.call("reset")
    for track in "free_track", "paid_track":
        with refused("locked"):
            player.do(track)
    player.set_amounts(apples=10**9)
    assert player.do("stars", "max") == {"stars": 22}

    player.server.skip(27 * DAY + 12 * HOUR - INSTANT)
    player.do("free_track")
    player.server.skip(INSTANT)
    with refused("locked"):
        player.do("free_track")
    assert player.do("paid_track", "max") == {"gems": 400}
    player.buy("season_ticket", "late")

    player.server.skip(2 * DAY)
    assert [player.amount(each) for each in ("stars", "season_pass", "tickets")] == [0, 0, 1]
    player.do("stars", 3)
    player.do("season_pass")
    assert player.do("free_track", "max") == {"gems": 5}
    assert player.do("paid_track", "max") == {"gems": 50}


def test_a_weekend_event(player, play, rules):
    player.set_amounts(trees=2)
    with refused("locked"):
        player.do("weekend_gift")
    assert growth(player, "apples", 7 * DAY) == (9 * DAY).total_seconds()

    for _ in range(2):
        player.server.skip(12 * HOUR)
        assert player.do("weekend_gift") == {"gems": 10}
        player.call("reset")
        with refused("at-max"):
            player.do("weekend_gift")
        player.server.skip(7 * DAY - 12 * HOUR)

    western = play(rules.replace(":00Z", ":00" + PAGE.quote("A weekend event", "-05:00")))
    western.server.skip(17 * HOUR - INSTANT)
    with refused("locked"):
        western.do("weekend_gift")
    western.server.skip(INSTANT)
    western.do("weekend_gift")


def test_pity(player, play, rules):
    def chance(player):
        entries = player.call("play", odds=True)["odds"]["chest"]
        return next(Decimal(each["chance"]) for each in entries if "golden_apples" in each["gives"])

    # The dice are the server's, so play until they have missed nine times in a row.
    player.set_amounts(gems=10_000)
    misses = 0
    while misses < 9:
        assert chance(player) == Decimal("0.05")
        misses = 0 if "golden_apples" in player.do("open_chest") else misses + 1
    player.call("reset")
    assert chance(player) == 1
    assert "golden_apples" in player.do("open_chest")
    assert chance(player) == Decimal("0.05")

    rising = PAGE.quote("Pity", '"1 + misses"')
    softer = play(rules.replace("weight = 1,", f"weight = {rising},"))
    softer.set_amounts(misses=5)
    assert chance(softer) == Decimal(6) / 25


def test_a_starter_pack(player):
    last_minute, too_late = Player(player.server), Player(player.server)
    assert player.value("starter_offer") == 1
    assert player.buy("starter_pack") == {"gems": 500}
    player.call("reset")
    assert (player.amount("gems"), player.value("starter_offer")) == (500, 0)
    assert player.buy("starter_pack", "again") == {"gems": 100}

    player.server.skip(3 * DAY - INSTANT)
    assert last_minute.buy("starter_pack", "just") == {"gems": 500}
    too_late.call("reset")
    player.server.skip(INSTANT)
    too_late.call("reset")
    game = too_late.look()
    assert (too_late.value("starter_offer"), game["timers"]) == (0, {})
    assert game["products"]["starter_pack"]["gives"] == {"gems": "100"}
    assert too_late.buy("starter_pack", "late") == {"gems": 100}
    assert Player(player.server).value("starter_offer") == 1


def test_a_building_site(player):
    player.set_amounts(apples=10_000, gems=20)
    with refused("locked"):
        player.do("hurry")
    player.do("build_hive")
    with refused("locked"):
        player.do("build_hive")
    assert growth(player, "honey", HOUR + MINUTE) == 60

    player.do("build_hive")
    assert growth(player, "hives", 95 * MINUTE) == 0
    player.do("hurry")
    assert (player.amount("hives"), player.amount("gems")) == (2, 17)


def test_offline_efficiency(player, play, rules):
    player.set_amounts(trees=2, gems=1000)
    assert growth(player, "apples", 5 * MINUTE) == 300
    for quarters in 1, 2, 3:
        assert growth(player, "apples", DAY) == 300 + (8 * 3600 - 300) * quarters // 4
        player.do("night_pickers")
    assert growth(player, "apples", DAY) == 8 * 3600
    player.call("reset")
    with refused("at-max"):
        player.do("night_pickers")

    longer = play(rules.replace('"8h"', PAGE.quote(OFFLINE, '"8h + 2h * night_pickers"')))
    longer.set_amounts(trees=2, night_pickers=3)
    assert growth(longer, "apples", DAY) == 14 * 3600


def test_achievements(player):
    for achievement in "first_grove", "harvester":
        with refused("locked"):
            player.do(achievement)
    player.set_amounts(apples=1030)
    player.do("trees", 10)
    assert player.amount("apples") < 1000
    assert player.do("first_grove") == {"gems": 10}
    assert player.do("harvester", "max") == {"gems": 5}

    player.call("reset")
    player.set_amounts(trees=10, apples=10**15)
    assert [player.do("harvester")["gems"] for _ in range(2)] == [25, 100]
    for achievement in "first_grove", "harvester":
        with refused("at-max"):
            player.do(achievement)


def test_orders(player):
    def bake(level, x=0):
        """Leaves a pie of that level on the top row."""
        if level == 1:
            player.command("buy", {"piece": "pie_1", "to": {"x": x, "y": 0}})
            return
        bake(level - 1, x)
        bake(level - 1, x + 1)
        player.command("merge", {"from": {"x": x + 1, "y": 0}, "to": {"x": x, "y": 0}})

    for level, gems in (2, 1), (3, 2), (2, 1), (4, 4), (2, 1):
        assert player.value("wanted") == level
        with refused("not-enough"):
            player.do("serve")
        player.set_amounts(apples=80)
        bake(level)
        assert player.do("serve")["gems"] == gems
        assert player.look()["board"]["pieces"] == []

        player.call("reset")
        player.server.skip(30 * MINUTE - INSTANT)
        with refused("locked"):
            player.do("serve")
        player.server.skip(INSTANT)


def test_translated_names(player):
    listed = {each["id"]: each for each in player.call("catalogue")["catalogue"]["resources"]}
    assert listed["apples"]["name"] == "Apples"
    assert listed["apples"]["data"]["names"] == {"de": "Äpfel", "fr": "Pommes", "ja": "りんご"}
    assert listed["trees"]["data"]["names"]["fr"] == "Pommier"
    assert player.do("trees") == {"trees": 1}


def test_growing_the_sample(play, tmp_path):
    new = PAGE.quote(SAMPLE, "wellspring new my-game --from wells")
    wellspring(*new.split()[1:], folder=tmp_path).check_returncode()
    wells = (tmp_path / "my-game/game.toml").read_text()
    assert wells == wellspring("rules", "init", folder=tmp_path).stdout

    player = play(paste(wells, recipe(SAMPLE)))
    player.command("buy", {"piece": "well_1"})
    assert growth(player, "water", MINUTE) == 60
    player.do("pumps")
    assert growth(player, "water", MINUTE) == 90
    assert player.call("get-updated-state")["state"]["currencyBalance"] == 550

    assert play(paste(wells, recipe(SAMPLE), recipe(DAILY))).do("daily_gift")["gems"] == 5


def test_the_recipes_of_the_orchard_work_together(play):
    headings = [each for each in PAGE.headings if each != SAMPLE]
    both_rates = PAGE.blocks(OFFLINE, "toml")[1]
    player = play(paste(ORCHARD, *map(recipe, headings), both_rates))

    player.buy("starter_pack")
    player.do("daily_gift")
    player.do("forage", 10)
    for action in "stars", "build_hive", "hurry", "open_chest", "night_pickers":
        player.do(action)
    assert player.amount("gems") == 500 + 5 - 6 - 10 - 50

    player.server.skip(DAY)
    player.set_amounts(trees=2)
    assert growth(player, "apples", 15 * MINUTE) == 2 * (300 + 600 // 2)

    # The offline cap stops neither energy nor the end of the offer.
    idler = Player(player.server)
    idler.do("forage", 10)
    player.server.skip(365 * DAY)
    assert (idler.amount("energy"), idler.value("starter_offer")) == (10, 0)
