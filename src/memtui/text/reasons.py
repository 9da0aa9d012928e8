"""Find the reason that a text gives for what it says."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from memtui.text.blocks.tree import Kind
from memtui.text.labelled_sentences import Part, labelled_sentences, part_named, split_heading
from memtui.text.outline import COMMENT, Outline
from memtui.text.parts import text_start
from memtui.text.passages import without_bold
from memtui.text.regex import Regex
from memtui.text.rule_wording import plain_words

# "Why we chose it", "Reasons for the change", or "Because" alone
_STARTS_WITH_WHY = Regex(r"(?:why|rationale|reasons?|reasoning)\b|because\W*$")
# "Root cause analysis" or "Root cause of the outage"
_STARTS_WITH_CAUSE = Regex(r"root causes?\b")
# "**Why it failed:**", "- **Why**:" or "**Why it matters.**"
_BOLD_LABEL = Regex(
    r"(?:^[-*> ]{0,12}?|[.!?] {1,4})\*\*(?P<name>[^*\n]{1,120}?)(?:[:：.?]\*\*|\*\*[:：]|\*\*\s*$)"
)
# "Why:" or "_Root cause:_", at the start of a line or of a sentence
_PLAIN_LABEL = Regex(
    r"(?:^[-*> ]{0,12}|[.!?] {1,4})[*_]{0,3}(?P<name>[^\W_]+(?: [^\W_]+)?)[*_]{0,3}[:：][*_]*"
)
# What a template leaves for its user to fill in
_PLACEHOLDER = Regex(
    r"\W*(?:(?:tbd|tba|tbc|todo|n/?a|none|unknown|because|to be \w+|fill (?:this |me )?in)\W*)?"
    r"|todo\b.*|<[^<>]*>|\{[^{}]*\}+|\[[^\[\]]*\]",
    re.IGNORECASE,
)
_GIVES_REASON = Regex(
    r"(?:\b(?:because|so that|due to|or else|caused by|in order to|to (?:avoid|prevent))|[,;—] (?:so|since)"
    r"|\botherwise,?) \W*\w|なぜなら|ため[、。に]|ので、|因为|由于",
    re.IGNORECASE,
)
_BACKGROUND = (Part.CAUSE, Part.CONTEXT)


def says_something(reason: str) -> bool:
    """Tell a reason from a blank or a placeholder, such as "TBD"."""
    return not _PLACEHOLDER.fullmatch(reason.strip().strip("*_"))


def labelled_why(body: str) -> str:
    """Return the first paragraph under Why or Rationale, whether that is a label or a section, or ""."""
    return _first_in(_named_texts(body), [Part.WHY])


@lru_cache(maxsize=256)
def reason_in(body: str) -> str:
    """Return the start of the best reason that a text gives, or "".

    That is its Why, or else its cause or context, a sentence with "because", or a report's findings.
    """
    named = _named_texts(body)
    return (
        _first_in(named, [Part.WHY, *_BACKGROUND])
        or _sentence_with_reason(body)
        or _first_in(named, [Part.EVIDENCE])
    )


def _first_in(named: Mapping[Part, str], parts: Iterable[Part]) -> str:
    return next((named[part] for part in parts if part in named), "")


def _sentence_with_reason(body: str) -> str:
    if not _GIVES_REASON.search(body):  # quicker than cutting it into sentences
        return ""
    for found in labelled_sentences(body):
        is_own_view = found.is_prose and found.part not in (Part.BYLINE, Part.SET_ASIDE)
        if is_own_view and _GIVES_REASON.search(plain_words(found.text)):
            return without_bold(found.text)
    return ""


@lru_cache(maxsize=256)
def _named_texts(body: str) -> Mapping[Part, str]:
    """Return the first paragraph of each part that a label or a heading names, unless that part is empty."""
    outline = Outline(COMMENT.sub("", body))
    named: dict[Part, str] = {}
    for part, text in (*_fields(outline), *_sections(outline)):
        if says_something(text):
            named.setdefault(part, without_bold(text))
    return named


def _part_of(name: str) -> Part | None:
    words = plain_words(name)
    if _STARTS_WITH_WHY.match(words):
        return Part.WHY
    return Part.CAUSE if _STARTS_WITH_CAUSE.match(words) else part_named(name)


def _fields(outline: Outline) -> Iterator[tuple[Part, str]]:
    for index, line in enumerate(outline.lines):
        if index in outline.fenced:
            continue
        for label in (*_BOLD_LABEL.finditer(line), *_PLAIN_LABEL.finditer(line)):
            part = _part_of(label["name"])
            if part:
                yield part, _text_of_field(outline, index, label.end())


def _text_of_field(outline: Outline, index: int, column: int) -> str:
    """Return the text after a label, or else the text below it, unless that starts something else."""
    if outline.lines[index][column:].strip():
        return _paragraph_from(outline, index, column)
    below = outline.first_content(index + 1)
    if below is None:
        return ""
    label_line, line = outline.lines[index], outline.lines[below]
    is_next_field = _starts_with_label(line) and _bullet_of(line) == _bullet_of(label_line)
    if is_next_field or line.startswith("#"):
        return ""
    return _paragraph_from(outline, below)


def _paragraph_from(outline: Outline, index: int, column: int = 0) -> str:
    """Return the rest of a line, joined with the lines over which it is wrapped."""
    lines = [outline.lines[index][column:].lstrip("#->* \t")]
    for line in outline.lines[index + 1 :]:
        starts_block = _bullet_of(line).strip() or line.startswith(("#", "|", "```", "~~~", "---"))
        if not line.strip() or starts_block or _starts_with_label(line):
            break
        lines.append(line.strip())
    return " ".join(lines)


def _bullet_of(line: str) -> str:
    return line[: text_start(line)]


def _starts_with_label(line: str) -> bool:
    plain_label = _PLAIN_LABEL.match(line)
    return bool(_BOLD_LABEL.match(line) or (plain_label and _part_of(plain_label["name"])))


def _sections(outline: Outline) -> Iterator[tuple[Part, str]]:
    for section in outline.blocks_of_kind(Kind.SECTION):
        named, rest = split_heading(section.title)
        part = named or _part_of(section.title)
        if not part:
            continue
        if named and rest:
            yield part, rest
        for index in range(section.body_start, section.end):
            line = outline.lines[index]
            if not outline.is_filler(index) and not line.startswith(("#", "```", "~~~")):
                yield part, _paragraph_from(outline, index)
                break
