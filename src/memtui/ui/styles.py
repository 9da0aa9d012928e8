"""Named styles for the current theme, and the one way in which a file's text gets on screen."""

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
from memtui.text.content import split_end
from memtui.text.diff import FileDiff
from memtui.text.display import visible, visible_line
from memtui.text.secrets.detection import MASK, masked_pairs, masked_text

# Each layer has a shade as well as a colour, so that the meter reads without colour.
LAYER_SHADES = {
    Layer.POLICY: "█",
    Layer.DECISION: "▓",
    Layer.WORKSTREAM: "▒",
    Layer.SCRATCH: "▚",
    Layer.INDEX: "░",
}

_HIDDEN_TEXT = rf"{MASK}|⟦[ux][0-9A-F]+⟧|<!--.*?(?:-->|$)"


class SecretMask:
    """Masks secrets, until the person lifts it."""

    is_lifted = False

    def __call__(self, text: str) -> str:
        return text if self.is_lifted else masked_text(text)

    def edit(self, edit: Edit) -> FileDiff:
        return edit.diff if self.is_lifted else masked_diff(edit)

    def diff(self, lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Mask the (mark, line) pairs of a diff as one text, since a secret may span lines."""
        pairs = list(lines)
        texts = self("\n".join(split_end(text)[0] for _, text in pairs)).split("\n")
        return [(mark, text) for (mark, _), text in zip(pairs, texts, strict=False)]

    def fields(self, fields: Mapping[str, str]) -> dict[str, str]:
        """Mask values whose labels, such as "password", are shown apart from them."""
        if self.is_lifted:
            return dict(fields)
        return dict(zip(fields, masked_pairs(list(fields.items())), strict=True))


secret_mask = SecretMask()


def console_for(app: App[Any]) -> Console:
    theme = app.current_theme
    names = ("foreground", "background", "primary", "secondary", "accent", "success", "warning", "error")
    return _console(*(app.theme_variables.get(name) or getattr(theme, name) for name in names))


@lru_cache(maxsize=4)
def _console(*colours: str) -> Console:
    text, ground, primary, secondary, accent, success, warning, error = map(Color.parse, colours)
    muted, faint = text.blend(ground, 0.25).hex6, text.blend(ground, 0.5).hex6
    styles = {
        "muted": muted,
        "faint": faint,
        "key": f"bold {accent.hex6}",
        "strong": "bold",
        "cursor": f"bold on {ground.blend(secondary, 0.3).hex6}",
        "resting-cursor": f"on {ground.blend(text, 0.1).hex6}",
        "tab": f"bold {ground.hex6} on {secondary.hex6}",
        "added": success.hex6,
        "removed": error.hex6,
        "added-word": f"bold underline {success.hex6} on {ground.blend(success, 0.22).hex6}",
        "removed-word": f"bold underline {error.hex6} on {ground.blend(error, 0.22).hex6}",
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
    """Never markup, and never more than one line."""
    return Text(visible_line(secret_mask(text)), style)


def block(text: str, style: str = "") -> Text:
    """Never markup. What a rendered page would hide is marked."""
    shown = Text(visible(secret_mask(text)).expandtabs(4), style)
    shown.highlight_regex(_HIDDEN_TEXT, "hidden")
    return shown


def joined(parts: list[Text], separator: str = " · ") -> Text:
    """Empty parts are left out."""
    return Text.assemble((separator, "faint")).join(part for part in parts if part)


def spread(left: Text, right: Text, width: int) -> Text:
    """`left` is cut short if need be; `right` is set against the right edge."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - bool(right)), overflow="ellipsis", pad=True)
    return Text.assemble(left, " " if right else "", right)
