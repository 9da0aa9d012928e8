"""Take the draft out of a model's answer, or say why there is none."""

import json
import re

from memtui.errors import DraftFailed
from memtui.model.drafting import DraftKind, DraftRequest
from memtui.text.content import SURROGATE, with_lf
from memtui.text.display import INVISIBLE, quoted
from memtui.text.frontmatter import read_header

_ALWAYS_ALLOWED = 20_000
"""An answer may have this many characters, or twice as many as its request."""

# A terminal's sequences: colours and cursor moves, titles and links, and those of two characters
_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])")
_HIDDEN = re.compile(f"[{INVISIBLE}]")
_THOUGHTS = re.compile(r"\A\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_LEAD_IN = re.compile(
    r"(?:(?:sure|certainly|of course|okay|ok)\b.{0,80})?\bhere(?:['’]s| is)\b.{0,120}:", re.IGNORECASE
)
_SIGN_OFF = re.compile(r"(?:let me know if|i hope th(?:is|at) helps|would you like me to)\b.*", re.IGNORECASE)
_OPENING_FENCE = re.compile(r"(?P<fence>`{3,}|~{3,}) ?(?P<language>markdown|md|text|txt)?", re.IGNORECASE)


def without_controls(text: str) -> str:
    """Remove what could drive a terminal, or hide words from the person who reviews them."""
    return _HIDDEN.sub("", _SEQUENCE.sub("", with_lf(text).replace("\r", "\n")))


def read_answer(request: DraftRequest, answer: str) -> str:
    if len(answer) > max(_ALWAYS_ALLOWED, 2 * len(request.text)):
        raise DraftFailed(f"the answer is too large: {len(answer):,} characters, far more than was sent")
    if "\0" in answer or SURROGATE.search(answer):
        raise DraftFailed("the answer is malformed: it is not UTF-8 text")
    text = _THOUGHTS.sub("", without_controls(answer))
    if request.kind is not DraftKind.REVIEW:
        text = _unwrapped(text, "\n".join(request.originals))
    if not text.strip():
        raise DraftFailed("the answer is empty; try again")
    return text


def _unwrapped(text: str, original: str) -> str:
    """Remove a chat's first and last line, and a fence around all the rest, unless the original has them."""
    lines = _trimmed(text.split("\n"))
    if lines and _LEAD_IN.fullmatch(lines[0].strip()) and not _LEAD_IN.search(original):
        lines = _trimmed(lines[1:])
    if lines and _SIGN_OFF.fullmatch(lines[-1].strip()) and not _SIGN_OFF.search(original):
        lines = _trimmed(lines[:-1])
    if not original.lstrip().startswith(("```", "~~~")) and _is_one_fence(lines):
        lines = _trimmed(lines[1:-1])
    if lines[:1] == ["<text>"] and lines[-1] == "</text>":  # as the request has them
        lines = _trimmed(lines[1:-1])
    text = "\n".join(lines)
    if _is_json_object(text) and not original.lstrip().startswith("{"):
        raise DraftFailed(f"the answer is malformed: it is JSON, and not a text: {quoted(text)}")
    if not read_header(original).body_start:
        # A header could set a description or a source, which no check of the text would read.
        text = text[read_header(text).body_start :].lstrip("\n")
    return text + "\n"


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _is_one_fence(lines: list[str]) -> bool:
    opening = _OPENING_FENCE.fullmatch(lines[0].strip()) if len(lines) > 1 else None
    if not opening or lines[-1].strip() != opening["fence"]:
        return False
    # With more fences and no "markdown", it may be two blocks of code with a text between them.
    is_markdown = (opening["language"] or "").lower() in ("markdown", "md")
    return is_markdown or not any(line.startswith(opening["fence"]) for line in lines[1:-1])


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
