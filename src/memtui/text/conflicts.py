"""Find and resolve the conflict markers that a git merge leaves."""

from memtui.text.content import split_lines
from memtui.text.outline import Outline
from memtui.text.regex import Regex

# "<<<<<<< HEAD", "||||||| base", "=======" or ">>>>>>> branch"
_MARKER = Regex(r"(<{7}|\|{7}|={7}|>{7})(?: |\r?$)")


def first_conflict(content: str) -> int | None:
    """Return the line of the first conflict, counted from 1. One in a code block does not count."""
    if "<<<<<<<" not in content or "\n>>>>>>>" not in content:
        return None
    outline = Outline(content)
    for index, line in enumerate(outline.lines):
        if line.startswith("<") and _MARKER.match(line) and index not in outline.fenced:
            return index + 1
    return None


def resolve_conflicts(content: str, *, ours: bool, theirs: bool) -> str:
    """Remove the markers, and keep the chosen sides of each conflict."""
    keeps_text_after = {"<": ours, "|": False, "=": theirs, ">": True}
    kept = []
    is_in_conflict = False
    is_keeping = True
    for line in split_lines(content):
        if _MARKER.match(line) and (is_in_conflict or line[0] == "<"):
            is_in_conflict = line[0] != ">"
            is_keeping = keeps_text_after[line[0]]
        elif is_keeping:
            kept.append(line)
    return "".join(kept)
