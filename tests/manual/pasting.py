"""Adding to a rules file as recipes.md tells its reader to."""

import re


def paste(rules: str, *additions: str) -> str:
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
