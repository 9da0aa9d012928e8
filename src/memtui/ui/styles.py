"""Named styles for the current theme, and the functions that make a file's text safe to show.

A file's text reaches the screen through `line` or `block`. They mask secrets, make invisible characters
visible, and never treat the text as markup.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from rich.console import Console
from rich.text import Text
from rich.theme import Theme
from textual.app import App
from textual.color import Color

from memtui.model.change import Edit, masked_diff
from memtui.model.layer import Layer
from memtui.text.caching import cached_by_text
from memtui.text.diff import FileDiff
from memtui.text.display import visible, visible_line
from memtui.text.secrets.detection import MASK, masked_lines, masked_pairs, masked_text

# Each layer has a shade as well as a colour, so that the meter reads without colour.
LAYER_SHADES = {
    Layer.POLICY: "█",
    Layer.DECISION: "▓",
    Layer.WORKSTREAM: "▒",
    Layer.SCRATCH: "▚",
    Layer.INDEX: "░",
}

_HIDDEN_TEXT = rf"{MASK}|⟦[ux][0-9A-F]+⟧|<!--.*?(?:-->|$)"
"""A masked secret, an escaped character or an HTML comment."""
_THEME_COLOURS = ("foreground", "background", "primary", "secondary", "accent", "success", "warning", "error")


_masked_text = cached_by_text(1024)(masked_text)  # each repaint masks the same texts again


class SecretMask:
    """Masks the secrets in a text, unless the person has asked to see them."""

    is_revealed = False

    def __call__(self, text: str) -> str:
        return text if self.is_revealed else _masked_text(text)

    def edit(self, edit: Edit) -> FileDiff:
        """Return the diff of an edit, masked."""
        return edit.diff if self.is_revealed else masked_diff(edit)

    def diff(self, lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Mask the (mark, line) pairs of a diff."""
        return list(lines) if self.is_revealed else masked_lines(lines)

    def fields(self, fields: Mapping[str, str]) -> dict[str, str]:
        """Mask the values of a header. A key such as "password" can be what marks its value as secret."""
        if self.is_revealed:
            return dict(fields)
        masked_values = masked_pairs(list(fields.items()))
        return dict(zip(fields, masked_values, strict=True))


secret_mask = SecretMask()


def console_for(app: App[Any]) -> Console:
    """Return a Rich console that knows the named styles, in the colours of the app's theme."""
    theme = app.current_theme
    colours = [app.theme_variables.get(name) or getattr(theme, name) for name in _THEME_COLOURS]
    return _make_console(*colours)


@lru_cache(maxsize=4)
def _make_console(*colours: str) -> Console:
    foreground, background, primary, secondary, accent, success, warning, error = map(Color.parse, colours)
    muted = foreground.blend(background, 0.25).hex6
    faint = foreground.blend(background, 0.5).hex6
    styles = {
        "muted": muted,
        "faint": faint,
        "key": f"bold {accent.hex6}",
        "strong": "bold",
        "cursor": f"bold on {background.blend(secondary, 0.3).hex6}",
        "resting-cursor": f"on {background.blend(foreground, 0.1).hex6}",
        "tab": f"bold {background.hex6} on {secondary.hex6}",
        "added": success.hex6,
        "removed": error.hex6,
        "added-word": f"bold underline {success.hex6} on {background.blend(success, 0.22).hex6}",
        "removed-word": f"bold underline {error.hex6} on {background.blend(error, 0.22).hex6}",
        "hidden": f"reverse {warning.hex6}",
        "met": success.hex6,
        "blocked": f"bold {error.hex6}",
        "overridden": f"bold {warning.hex6}",
        "warning": warning.hex6,
        "error": error.hex6,
        "note": muted,
        "policy": accent.hex6,
        "decision": primary.hex6,
        "workstream": secondary.hex6,
        "scratch": success.hex6,
        "index": muted,
        "markdown.code": accent.hex6,
        "markdown.block_quote": f"italic {muted}",
        "markdown.hr": faint,
        "markdown.item.bullet": secondary.hex6,
        "markdown.item.number": secondary.hex6,
        "markdown.link": "underline",
        "markdown.link_url": muted,
        "markdown.table.border": faint,
        "markdown.table.header": "bold",
        "markdown.h1": f"bold {primary.hex6}",
        **{f"markdown.h{level}": f"bold {secondary.hex6}" for level in range(2, 7)},
    }
    return Console(theme=Theme(styles), color_system="truecolor", markup=False, emoji=False, highlight=False)


def line(text: str, style: str = "") -> Text:
    """Return a text as one line that is safe to show."""
    return Text(visible_line(secret_mask(text)), style)


def block(text: str, style: str = "") -> Text:
    """Return a text of any number of lines, safe to show. What Markdown would hide is highlighted."""
    shown = Text(visible(secret_mask(text)).expandtabs(4), style)
    shown.highlight_regex(_HIDDEN_TEXT, "hidden")
    return shown


def joined(parts: list[Text], separator: str = " · ") -> Text:
    """Join the parts that are not empty, with a faint separator."""
    return Text.assemble((separator, "faint")).join(part for part in parts if part)


def spread(left: Text, right: Text, width: int) -> Text:
    """Return a row with `right` at its right edge. `left` is padded or cut to fill the rest."""
    if right:
        right = Text.assemble(" ", right)
    left = left.copy()
    left.truncate(max(1, width - right.cell_len), overflow="ellipsis", pad=True)
    return Text.assemble(left, right)
