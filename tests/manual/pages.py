"""The manual's pages. Tests take their rules and commands from them, and so cannot drift."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
INTRODUCTION = ""


class Page:
    def __init__(self, name: str) -> None:
        introduction, *rest = re.split(r"^## (.*)\n", (DOCS / name).read_text(), flags=re.M)
        self.headings: list[str] = rest[::2]
        self._sections = {INTRODUCTION: introduction}
        self._sections.update(zip(self.headings, rest[1::2], strict=True))

    def blocks(self, heading: str, language: str) -> list[str]:
        """The code blocks under a second-level heading."""
        return re.findall(rf"^```{language}\n(.*?)^```", self._sections[heading], re.M | re.S)

    def quote(self, heading: str, code: str) -> str:
        """Gives `code` back, if the prose under that heading has it."""
        assert f"`{code}`" in self._sections[heading]
        return code


def paste(rules: str, *additions: str) -> str:
    """Adds to a rules file as recipes.md tells its reader to."""
    for addition in additions:
        for table in re.split(r"^(?=\[)", addition, flags=re.M)[1:]:
            rules = _paste_table(rules, table)
    return rules


def _paste_table(rules: str, table: str) -> str:
    heading, *lines = table.strip().splitlines()
    found = re.search(rf"^{re.escape(heading)}\n((?:[^[\n].*\n|\n)*)", rules, re.M)
    if not found:
        return f"{rules}\n{table}"
    keys = {_key(line) for line in lines}
    kept = [line for line in found[1].splitlines() if _key(line) not in keys]
    return rules[: found.start()] + "\n".join([heading, *lines, *kept, ""]) + rules[found.end() :]


def _key(line: str) -> str:
    return line.partition(" = ")[0]
