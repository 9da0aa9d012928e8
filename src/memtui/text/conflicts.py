"""The markers that a merge leaves."""

import re

from memtui.text.outline import Outline

_MARKER = re.compile(r"(<{7}|\|{7}|={7}|>{7})(?: |\r?$)")


def first_conflict(content: str) -> int | None:
    """Its line, from 1. One that is quoted in a code fence does not count."""
    if "<<<<<<<" not in content or "\n>>>>>>>" not in content:
        return None
    outline = Outline(content)
    opens = (i for i, line in enumerate(outline.lines) if line.startswith("<") and _MARKER.match(line))
    return next((index + 1 for index in opens if index not in outline.fenced), None)


def resolved(content: str, ours: bool, theirs: bool) -> str:
    """With the markers gone, and of each conflict the sides that are asked for."""
    kept, side = [], ""
    for line in re.findall(r"[^\n]*\n|[^\n]+", content):
        marker = _MARKER.match(line)
        if marker and (side or marker[1][0] == "<"):
            side = "" if marker[1][0] == ">" else marker[1][0]
        elif {"": True, "<": ours, "|": False, "=": theirs}[side]:
            kept.append(line)
    return "".join(kept)
