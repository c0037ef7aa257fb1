"""web_api.cjs reports each kind of break, and no addition."""

import subprocess
from pathlib import Path

import pytest

RELEASED = """
/** @typedef {{coins: number, name: string, ground: "hole" | "ice", tiles: {x: number}[]}} Game */
/** @typedef {{type: "place", at: number} | {type: "move", to: number}} Command */
/** @typedef {{getItem: (key: string) => string}} Store */
/** @typedef {{unused: number}} Spare */

export class Client {
  #secret = 1;
  ready = false;

  /** @param {{store: Store, timeoutMs?: number}} options */
  constructor(options) {}

  get id() { return "id"; }

  /**
   * @param {Command} command
   * @returns {Promise<Game>}
   */
  async play(command) { throw 0; }

  /** @param {"stage" | "distance"} board */
  rank(board, limit = 10) {}
}

/** @param {Game} game */
export function balance(game) { return 0; }
"""

# What is replaced, what replaces it, and part of the report.
BREAKS = {
    "export": ("export function", "function", "balance is gone"),
    "typedef": ("}} Spare", "}} Other", "Spare is gone"),
    "typedef member": ("{unused:", "{other:", "Spare.unused is gone"),
    "method": ("rank(", "place(", ".rank is gone"),
    "method made static": ("rank(", "static rank(", ".rank is gone"),
    "getter": ("get id()", "id()", ".id was string"),
    "field made internal": ("ready =", "/** @internal */ ready =", ".ready is gone"),
    "field": ("ready =", "#ready =", ".ready is gone"),
    "option": (", timeoutMs?: number", "", ".timeoutMs is gone"),
    "option made required": ("timeoutMs?", "timeoutMs", ".timeoutMs was number | undefined"),
    "new required option": ("store: Store", "store: Store, key: 1", ".key is newly required"),
    "new duty": ("=> string}}", "=> string, clear: () => void}}", ".clear is newly required"),
    "parameter": (", limit = 10", "", "rank(limit) is gone"),
    "new required parameter": ("balance(game)", "balance(game, at)", "(at) is newly required"),
    "narrower parameter": ('"stage" | "distance"', '"stage"', "rank(board) was"),
    "command": (' | {type: "move", to: number}', "", "play(command) was"),
    "command member": ("to: number", "onto: number", "play(command).to is gone"),
    "reply member": ("{x: number}", "{y: number}", "play().tiles.x is gone"),
    "reply member made null": ("name: string", "name: string | null", "play().name was string"),
    "reply made untyped": ("Promise<Game>", "Promise<any>", "play() was Game, and is now any"),
    "result": ("return 0", "return 0n", "balance() was number, and is now bigint"),
}

ADDITIONS = {
    "nothing": ("", ""),
    "export": ("export class", "export const extra = 1; export class"),
    "members": ("ready =", "extra() {} more = 1; ready ="),
    "private member": ("#secret", "#other"),
    "option": ("store: Store", "store: Store, key?: string"),
    "optional parameter": ("balance(game)", "balance(game, at = 0)"),
    "wider parameter": ('"stage" | "distance"', "string"),
    "command": ("to: number}", 'to: number} | {type: "sell"}'),
    "reply member": ("coins: number", "coins: number, gems: number"),
    "reply string": ('"ice"', '"ice" | "mud"'),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory: pytest.TempPathFactory) -> list[str]:
    """Makes each change in a module of its own, so that one run judges them all."""
    released, today = tmp_path_factory.mktemp("released"), tmp_path_factory.mktemp("today")
    for kind, changes in {"break": BREAKS, "addition": ADDITIONS}.items():
        for name, (old, new, *_) in changes.items():
            assert old in RELEASED
            for root, source in {released: RELEASED, today: RELEASED.replace(old, new)}.items():
                (root / "api").mkdir(exist_ok=True)
                (root / f"api/{kind} {name}.js").write_text(source)
    command = ["node", Path(__file__).with_name("web_api.cjs"), released, today]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_is_reported(report: list[str], name: str) -> None:
    lines = [line for line in report if line.startswith(f"api/break {name}.js")]
    assert BREAKS[name][2] in "\n".join(lines)


def test_only_breaks_are_reported(report: list[str]) -> None:
    assert [line for line in report if not line.startswith("api/break ")] == []
