"""All that the command line prints goes through here, so that a file's text cannot drive the terminal."""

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

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def say(text: str = "", colour: str | None = None, err: bool = False, reveals: bool = False) -> None:
    click.secho(
        visible(text if reveals else masked_text(text)),
        fg=None if os.environ.get("NO_COLOR") else colour,
        err=err,
    )


def warn(text: str) -> None:
    say(text, err=True)


def print_findings(findings: Iterable["Finding"]) -> None:
    for finding in findings:
        warn(f"{finding.severity}: {visible_line(str(finding))}")


def print_json(value: object, reveals: bool = False) -> None:
    click.echo(json.dumps(value if reveals else _masked(value), indent=2, default=str))


def _masked(value: object) -> object:
    """Mask the strings of a JSON value together, each with its key as its label."""
    return _with_strings(value, iter(masked_pairs(list(_strings(value, "")))))


def _strings(value: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner_key, item in value.items():
            yield from _strings(item, str(inner_key))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item, key)
    elif isinstance(value, str):
        yield key, value


def _with_strings(value: object, strings: Iterator[str]) -> object:
    if isinstance(value, dict):
        return {key: _with_strings(item, strings) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_with_strings(item, strings) for item in value]
    return next(strings) if isinstance(value, str) else value


def print_diff(diff: str, err: bool = False) -> None:
    for line in masked_text(diff).removesuffix("\n").split("\n") if diff else ():
        say(line, _DIFF_COLOURS.get(line[:1]), err)


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Numbers are set right. The last two columns are free text, and one long cell must not widen them."""
    table = [[cell if isinstance(cell, int) else visible_line(str(cell)) for cell in row] for row in rows]
    widths = [max(len(_cell(cell, 0)) for cell in column) for column in zip(*table, strict=True)]
    for row in table:
        padded = [*widths[:-2], min(widths[-2], 50), 0]
        say("  ".join(_cell(cell, width) for cell, width in zip(row, padded, strict=True)).rstrip())


def _cell(cell: int | str, width: int) -> str:
    return f"{cell:,}".rjust(width) if isinstance(cell, int) else cell.ljust(width)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
