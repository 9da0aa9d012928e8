"""Show how two texts differ, word by word, as text or as JSON."""

import shutil
import textwrap
from itertools import zip_longest

from memtui.cli.output import say
from memtui.cli.shapes import Shape
from memtui.queries.compare import Comparison, Fold, ParagraphPair, Words, compare
from memtui.text.display import counted, visible, visible_line
from memtui.text.secrets.detection import masked_text

_REMOVED = ("[-", "-]")
_ADDED = ("{+", "+}")


def compare_masked(old: str, new: str, is_policy: bool = False) -> Comparison:
    """Compare two texts with their secrets masked.

    Masking comes first, since the marks of a word diff would separate a secret from its label.
    """
    return compare(masked_text(old), masked_text(new), is_policy)


def comparison_shape(comparison: Comparison) -> Shape:
    changed_rows = [row for row in comparison.rows if not row.is_same]
    return {
        "metadata": [
            {"key": key, "old": old or None, "new": new or None} for key, old, new in comparison.metadata
        ],
        "loosens": comparison.loosens,
        "paragraphs": [{"old": _side_shape(row.old), "new": _side_shape(row.new)} for row in changed_rows],
    }


def _side_shape(words: Words | None) -> Shape | None:
    if words is None:
        return None
    return {
        "text": "".join(text for text, _ in words),
        "changed": [text for text, is_changed in words if is_changed],
    }


def print_comparison(comparison: Comparison, side_by_side: bool = False, full: bool = False) -> None:
    """Print a comparison. Unless `full` is set, paragraphs that are the same are only counted."""
    for key, old, new in comparison.metadata:
        say(visible_line(f"~ {key}: {old or '(none)'} → {new or '(none)'}"), "yellow")
    for loosening in comparison.loosens:
        say(visible_line(f"⚠ loosens: {loosening}"), "yellow")
    if comparison.verdict and not full:
        say(comparison.verdict)
        return
    rows = comparison.rows if full else comparison.folded()
    for row in rows:
        if isinstance(row, Fold):
            say(f"  ⋯ {counted(row.rows, 'paragraph')} the same", "cyan")
        elif side_by_side:
            _print_side_by_side(row)
        else:
            _print_unified(row)


def _print_unified(row: ParagraphPair) -> None:
    if row.is_same:
        say(f"  {_mark_changes(row.new, _ADDED)}")
        return
    if row.old is not None:
        say(f"- {_mark_changes(row.old, _REMOVED)}", "red")
    if row.new is not None:
        say(f"+ {_mark_changes(row.new, _ADDED)}", "green")


def _print_side_by_side(row: ParagraphPair) -> None:
    columns = shutil.get_terminal_size(fallback=(120, 0)).columns
    width = max(20, (columns - 3) // 2)
    old_lines = textwrap.wrap(visible(_mark_changes(row.old, _REMOVED)), width)
    new_lines = textwrap.wrap(visible(_mark_changes(row.new, _ADDED)), width)
    for left, right in zip_longest(old_lines, new_lines, fillvalue=""):
        say(f"{left:<{width}} {_divider(row)} {right}".rstrip())


def _divider(row: ParagraphPair) -> str:
    if row.is_same:
        return " "
    if row.old is None:
        return ">"
    if row.new is None:
        return "<"
    return "|"


def _mark_changes(words: Words | None, brackets: tuple[str, str]) -> str:
    """Join the words, with the changed ones in brackets."""
    opening, closing = brackets
    return "".join(f"{opening}{text}{closing}" if is_changed else text for text, is_changed in words or ())
