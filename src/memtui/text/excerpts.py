"""Make an excerpt of a text: some of its passages and sentences, with the headings that they need."""

import re
from collections.abc import Collection, Mapping, Sequence

from memtui.text.blocks.tree import Kind
from memtui.text.display import one_line
from memtui.text.parts import text_start
from memtui.text.passages import Passage, Sentence
from memtui.text.regex import Regex

_TITLE_LENGTH = 100
_LONG_LEAD_IN = 240
_BOLD_LEAD = Regex(r"[^\w*`\[]*\[?\*\*(.+?)\*\*")
# A sentence with one of these words early on depends on the sentence before it.
_REFERS_BACK = Regex(
    r"\W*(?:so|then|but|and|otherwise|alternatively|instead|hence|therefore|thus|also|both|either|neither)\b"
    r"|(?:\S+\s+){0,3}\W*(?:it|its|this|that|these|those|they|them|there|such)\b",
    re.IGNORECASE,
)
_REMEDY = Regex(r"\W*(?:the )?(?:fix|solution|workaround|remedy|resolution)\W{0,2}:", re.IGNORECASE)
_COMMENT = Regex(r"(?://|#|--) ")
_IN_A_LIST = (Kind.ITEM, Kind.ENTRY, Kind.TABLE, Kind.ROW)


def lead_of(passage: Passage) -> str:
    """Return what serves as a passage's title: the bold words that it starts with, or its first sentence."""
    first = _first_sentence(passage).text
    bold = _BOLD_LEAD.match(first)
    return one_line(bold[1] if bold else first.replace("**", "")).strip(".: ")


def _first_sentence(passage: Passage) -> Sentence:
    """Pass over an emoji that stands before a bold label."""
    with_words = (sentence for sentence in passage.sentences if any(map(str.isalnum, sentence.key)))
    return next(with_words, Sentence("", ""))


def is_remedy(text: str) -> bool:
    """Tell whether a block starts with a label such as "Fix:", and so needs the problem that is above it."""
    return _REMEDY.match(text) is not None


def cut_to(passage: Passage, sentences: Collection[Sentence]) -> str:
    """Return a passage's title, with these of its sentences below it, word for word."""
    runs = _runs_with_context(passage.sentences, sentences)
    start = passage.text.replace(">", " ", 1) if passage.text.lstrip().startswith(">") else passage.text
    bullet = start[: text_start(start)] if passage.kind is Kind.ITEM else "- "
    first = _first_sentence(passage)
    if runs and first in runs[0]:
        top, runs = _joined(runs[0]), runs[1:]
    elif _BOLD_LEAD.match(first.text) or not runs or len(first.text) <= _TITLE_LENGTH:
        top = _short_title(lead_of(passage))
        top = f"**{top}**" if _BOLD_LEAD.match(first.text) else top
    else:
        return "\n".join(bullet + _joined(run) for run in runs)
    return "\n".join([bullet + top, *(f"{' ' * len(bullet)}- {_joined(run)}" for run in runs)])


def _short_title(title: str) -> str:
    """Cut a long title before a bracket or at a word, and never inside code."""
    if len(title) <= _TITLE_LENGTH:
        return title
    start = title[:_TITLE_LENGTH]
    if start.count("(") > start.count(")") and start.rindex("(") > _TITLE_LENGTH // 4:
        return start[: start.rindex("(")].rstrip()
    start = start.rsplit(" ", 1)[0]
    if start.count("`") % 2:
        start = start[: start.rindex("`")]
    return start.rstrip(" ,;:—-") + "…"


def omission_mark(passage: Passage) -> str:
    """Return the item or the row that stands in for this one, and for others that are left out."""
    if passage.kind is Kind.ROW:
        return "| … |"
    return passage.text[: text_start(passage.text)] + "…"


def comments_of(code: Passage, sentences: Collection[Sentence] = ()) -> str:
    """Return fenced code with only its comment lines and these others, or "" if it would have none."""
    opening, *lines, closing = code.text.split("\n")
    texts = {sentence.text for sentence in sentences}
    kept = [line for line in lines if line.strip() in texts or _COMMENT.match(line)]
    return "\n".join([opening, *kept, closing]) if kept else ""


def _runs_with_context(sentences: Sequence[Sentence], kept: Collection[Sentence]) -> list[list[Sentence]]:
    """Group the kept sentences that follow one another, and add each one's antecedent."""
    numbers = {number for number, sentence in enumerate(sentences) if sentence in kept}
    numbers |= {number - 1 for number in numbers if number and _REFERS_BACK.match(sentences[number].text)}
    runs: list[list[Sentence]] = []
    for number in sorted(numbers):
        if number - 1 not in numbers:
            runs.append([])
        runs[-1].append(sentences[number])
    return runs


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sentences)


def excerpt(lines: Sequence[str], passages: Sequence[Passage], kept: Mapping[int, str]) -> str:
    """Join the kept passages, with the headings and lead-ins above them.

    `kept` has a text by each passage's number, or "" for the passage as it is in `lines`.
    """
    texts = dict(kept)
    for number in kept:
        for above in context_of(passages, number):
            is_long = len(passages[above].text) > _LONG_LEAD_IN and passages[above].kind is Kind.ITEM
            texts.setdefault(above, cut_to(passages[above], ()) if is_long else "")
    parts: list[str] = []
    last: Passage | None = None
    for number in sorted(texts):
        passage = passages[number]
        if last and passage.start < last.end:  # entries that share a line
            continue
        text = texts[number] or "\n".join(lines[passage.start : passage.end])
        is_dangling = number + 1 < len(passages) and not any(
            passages[later].lead_in == passage.text for later in texts
        )
        if is_dangling and passages[number + 1].lead_in == passage.text:
            text = re.sub(r":([*_]*)\s*$", r".\1", text)
        if last:
            is_adjacent = passage.start == last.end and not texts[number]
            is_same_list = passage.kind in _IN_A_LIST and last.kind in _IN_A_LIST
            is_tight = is_adjacent or (is_same_list and bool(lines[passage.start - 1].strip()))
            parts.append("\n" if is_tight else "\n\n")
        parts.append(text)
        last = passage
    return "".join(parts)


def context_of(passages: Sequence[Passage], number: int) -> list[int]:
    """Return the numbers of the headings, lead-ins and parent items that a passage stands below."""
    found = []
    inner = passages[number]
    for above in range(number - 1, -1, -1):
        passage = passages[above]
        if passage.kind is Kind.SECTION:
            is_context = len(passage.headings) < len(inner.headings)
        elif passage.kind is Kind.TABLE:
            is_context = inner.kind is Kind.ROW
        else:
            is_context = passage.text == inner.lead_in
        if is_context:
            found.append(above)
            inner = passage
    return found
