"""Print text, tables and JSON.

All output goes through here, so that secrets are masked and a file's text cannot control the terminal.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from memtui.text.display import visible, visible_line
from memtui.text.secrets.detection import masked_pairs, masked_text

if TYPE_CHECKING:
    from memtui.model.finding import Finding

TITLE_WIDTH = 50
"""How much of a title is shown in a table."""
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def say(text: str = "", colour: str | None = None, err: bool = False, reveal_secrets: bool = False) -> None:
    """Print a line, to standard error if `err` is set."""
    if not reveal_secrets:
        text = masked_text(text)
    if os.environ.get("NO_COLOR"):
        colour = None
    click.secho(visible(text), fg=colour, err=err)


def warn(text: str) -> None:
    """Print a line to standard error."""
    say(text, err=True)


def print_findings(findings: Iterable["Finding"]) -> None:
    for finding in findings:
        warn(f"{finding.severity}: {visible_line(str(finding))}")


def print_json(value: object, reveal_secrets: bool = False) -> None:
    if not reveal_secrets:
        value = _mask_json(value)
    click.echo(json.dumps(value, indent=2, default=str))


def _mask_json(value: object) -> object:
    """Mask the secrets in a JSON value. Its strings are checked together, each with its key as a label."""
    labelled_strings = list(_find_strings(value, key=""))
    return _replace_strings(value, iter(masked_pairs(labelled_strings)))


def _find_strings(value: object, key: str) -> Iterator[tuple[str, str]]:
    """Yield a (key, string) pair for each string of a JSON value."""
    if isinstance(value, dict):
        for inner_key, item in value.items():
            yield from _find_strings(item, str(inner_key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _find_strings(item, key)
    elif isinstance(value, str):
        yield key, value


def _replace_strings(value: object, replacements: Iterator[str]) -> object:
    """Copy a JSON value, with the next replacement in place of each string."""
    if isinstance(value, dict):
        return {key: _replace_strings(item, replacements) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replace_strings(item, replacements) for item in value]
    if isinstance(value, str):
        return next(replacements)
    return value


def print_diff(diff: str, err: bool = False) -> None:
    if not diff:
        return
    for line in masked_text(diff).removesuffix("\n").split("\n"):
        say(line, _DIFF_COLOURS.get(line[:1]), err)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    for line in format_table(rows):
        say(line)


def format_table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield each row as a line of columns, with numbers aligned to the right."""
    table = list(rows)
    if not table:
        return
    widths = [max(len(_format_cell(cell)) for cell in column) for column in zip(*table, strict=True)]
    # The last two columns are free text. One long cell must not widen them for every row.
    widths[-2] = min(widths[-2], TITLE_WIDTH)
    widths[-1] = 0
    for row in table:
        cells = [_format_cell(cell, width) for cell, width in zip(row, widths, strict=True)]
        yield "  ".join(cells).rstrip()


def _format_cell(cell: object, width: int = 0) -> str:
    if isinstance(cell, int):
        return f"{cell:,}".rjust(width)
    return visible_line(str(cell)).ljust(width)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
