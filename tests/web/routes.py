"""Finds ways down a hill, from the rules in docs/progression.md."""

from typing import Any


def routes(run: dict[str, Any], shortest: bool = True) -> dict[str, str]:
    """The taps that lead to each ending that this hill allows, by the fewest rows or the most."""
    rows, hero, enemy = run["rows"], run["hero"], run["enemy"]
    found: dict[str, str] = {}
    walkers = {(run["start"], hero["maxHp"], enemy["lives"]): ""}
    for row in range(1, len(rows)):
        arrived = {}
        for (index, hp, lives), taps in walkers.items():
            for step, sent in _choices(rows[row - 1][index]["ground"]):
                below = index + step - row % 2
                tile = rows[row][below] if 0 <= below < len(rows[row]) else {"ground": "edge"}
                item = tile.get("item")
                lives_left = lives - hero["damage"] * (item == "sword")
                hp_left = hp + {"heart": hero["heal"], "strike": -enemy["damage"]}.get(item, 0)
                endings = {
                    tile["ground"]: tile["ground"] in ("hole", "edge"),
                    "won": lives_left <= 0,
                    "defeated": hp_left <= 0,
                    "escaped": row == len(rows) - 1,
                }
                ending = next((name for name, holds in endings.items() if holds), None)
                if ending is None:
                    arrived[below, min(hp_left, hero["maxHp"]), lives_left] = taps + sent
                elif not (shortest and ending in found):
                    found[ending] = taps + sent
        walkers = arrived
    return found


def _choices(ground: str) -> list[tuple[int, str]]:
    """Each step (0 is left) that can follow standing on `ground`, and the taps that it takes."""
    return {
        "left": [(0, "")],
        "right": [(1, "")],
        "locked": [(0, "RL"), (1, "LR")],
        "normal": [(0, "L"), (1, "R")],
    }[ground]
