"""The manual's pages. Tests take their rules and commands from them, and so cannot drift."""

import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
INTRODUCTION = ""

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)


class Page:
    def __init__(self, name: str) -> None:
        self._text = (DOCS / name).read_text()
        introduction, *rest = re.split(r"^## (.*)\n", self._text, flags=re.M)
        self.headings: list[str] = rest[::2]
        self.sections = {INTRODUCTION: introduction}
        self.sections.update(zip(self.headings, rest[1::2], strict=True))

    def every_block(self) -> list[tuple[str, str]]:
        """The language and the text of each block of code, in order."""
        return _BLOCK.findall(self._text)

    def blocks(self, heading: str, language: str) -> list[str]:
        """The code blocks under a second-level heading."""
        return [text for kind, text in _BLOCK.findall(self.sections[heading]) if kind == language]

    def quote(self, heading: str, code: str) -> str:
        """Gives `code` back, if the prose under that heading has it."""
        assert f"`{code}`" in self.sections[heading]
        return code


def commands(page: str, heading: str) -> str:
    """The first shell block under a second-level heading."""
    return Page(page).blocks(heading, "sh")[0]
