"""Find the keys, tokens and passwords in a text, and mask them for display."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from memtui.text.content import split_end
from memtui.text.regex import Regex
from memtui.text.secrets.forms import KEYWORD, Slot, slots_in
from memtui.text.secrets.redaction import Redaction, Span, replaced
from memtui.text.secrets.values import is_ordinary, looks_like_key

MASK = "•••secret•••"

_SHORTEST_TEXT = 10
# The search for bare copies reads the text once for each value. Each is masked where it stands anyway.
_MOST_VALUES = 200
_LONG_RUN = Regex(r"[\w+/=-]{20,}", re.ASCII)
# The start of a line, of a line in a diff or of a table's cell, then perhaps a quote: "| `"
_BEFORE_LONE_VALUE = r"(?:(?:^|\n)[-+]?|(?P<cell>\|)|value:)[ \t>]*[`\"']?\Z"
# Perhaps a quote, then the end of the line or the cell: "` |"
_AFTER_LONE_VALUE = Regex(r"[`\"']?[ \t]*(?:[|\r\n]|\Z)")
# The start of a secret before an ellipsis, in a URL or after a prefix or a label: "token: a1b2c…"
_CUT_VALUE = (
    r"(?:://[^\s:/@]{0,80}:(?!\d+[/…])|\b(?:gh[pousr]_|github_pat_|glpat-|xox[abps]-|sk-|sk_live_|AKIA|AIza|eyJ)"
    r"|(?i:password|secret|token|[_ ]key|bearer)[*`\"']{0,3}[ :=][ =*`\"']{0,5}(?=[^\s…]{0,40}\d))"
    r"([^\s…@]{3,200})(?:@[^\s…]{0,80})?…"
)


def secrets_in(text: str) -> Iterator[Slot]:
    """Yield each secret once, from the top of the text down."""
    if len(text) < _SHORTEST_TEXT:
        return
    found = [slot for slot in slots_in(text) if slot.is_secret]
    end = 0
    for secret in sorted(found, key=lambda slot: slot.start):
        if secret.end > end:
            yield secret
            end = secret.end


def first_secrets_by_line(text: str, secrets: Sequence[Slot]) -> dict[int, Slot]:
    """Map the number of each line on which one of `secrets` starts to that secret."""
    lines: dict[int, Slot] = {}
    line, position = 1, 0
    for secret in secrets:
        line += text.count("\n", position, secret.start)
        position = secret.start
        if not (secret.continues and lines):
            lines.setdefault(line, secret)
    return lines


def masked_text(text: str) -> str:
    """Return the text with its secrets masked. It keeps its number of lines."""
    secrets = list(secrets_in(text))
    return _masked(text, secrets, _redaction_of(secrets))


def without_secrets(text: str) -> str:
    """Return the text with its secrets redacted, for a copy that memtui writes itself."""
    secrets = list(secrets_in(text))
    return _redaction_of(secrets).apply(text) if secrets else text


def masked_pairs(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """Mask the texts of (label, text) pairs that are shown together, such as the fields of one memory.

    A secret that is found in one text is masked in the others too.
    """
    found = {text: list(secrets_in(text)) for _, text in pairs}
    secrets = [secret for in_text in found.values() for secret in in_text]
    whole = set()
    for label, text in dict.fromkeys(pairs):
        if KEYWORD.search(label.lower()):
            labelled = [secret for secret in secrets_in(f"{label}: {text}") if secret.value == text]
            secrets += labelled
            if labelled:
                whole.add((label, text))
    redaction = _redaction_of(secrets)
    masked = {text: _masked(text, in_text, redaction) for text, in_text in found.items()}
    return [MASK if pair in whole else masked[pair[1]] for pair in pairs]


def _redaction_of(secrets: Sequence[Slot]) -> Redaction:
    values = dict.fromkeys(secret.value for secret in secrets)
    return Redaction(frozenset(islice(values, _MOST_VALUES)))


def _masked(text: str, secrets: Sequence[Slot], redaction: Redaction) -> str:
    spans = [(secret.start, secret.end) for secret in secrets]
    spans += _lone_keys(text)
    spans += _cut_secrets(text)
    if redaction:
        spans += redaction.places(text)
    return replaced(text, spans, MASK) if spans else text


def _cut_secrets(text: str) -> Iterator[Span]:
    """Find the start of a secret where a title is cut off with an ellipsis."""
    start = 0
    for part in text.split("…")[:-1]:
        end = start + len(part) + 1
        found = re.compile(_CUT_VALUE).search(text, max(start, end - 200), end)
        if found and (found[0].startswith("://") or not is_ordinary(found[1])):
            yield found.span(1)
        start = end


def _lone_keys(text: str) -> Iterator[Span]:
    """Find a key that is alone on its line or in its cell. Its label may be in a line that is not shown."""
    runs = [run for run in _LONG_RUN.finditer(text) if _AFTER_LONE_VALUE.match(text, run.end())]
    # A table that is shown with its heading has been judged by that.
    has_headings = runs and re.search(r"\|[ :]*--", text) and "\n@@ " not in text
    for run in runs:
        start, end = run.span()
        before = re.search(_BEFORE_LONE_VALUE, text[max(0, start - 40) : start])
        if not before or (before["cell"] and has_headings):
            continue
        if run[0].startswith(("+", "-")):  # the mark of a diff
            start += 1
        if looks_like_key(text[start:end]):
            yield start, end


def masked_lines(lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Mask the (mark, line) pairs of a diff as one text, since a secret may span lines."""
    pairs = list(lines)
    text = "\n".join(split_end(content)[0] for _, content in pairs)
    marks = [mark for mark, _ in pairs]
    return list(zip(marks, masked_text(text).split("\n"), strict=False))
