"""Check the indexes. An index should have only pointers, and each should agree with its topic."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, IndexLine, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.similarity.statements import Statement, first_sentence_of, parse_statement, sentences
from memtui.text.display import counted, quoted, shorten
from memtui.text.outline import Outline, plain

_INSTRUCTION = re.compile(
    r"^[\W\d]*(?:always|never|do not|don't|avoid|use|prefer|"
    r"run|make sure|ensure)\b|\b(?:must|always|never|do not)\b",
    re.I,
)
_ABOUT_THE_INDEX = re.compile(
    r"\b(?:this (?:file|index)|index of|pointers?|one line|auto-?generated)\b", re.IGNORECASE
)
_NAMES_A_FILE = re.compile(r"^\W*(?:see )?`?[\w./~-]+(?:\.\w{1,5}|/)`?(?:\W|$)|https?://", re.IGNORECASE)
_VERIFY_FIRST_PREFIX = re.compile(r"^\(.{0,20}verify first\)[ —]*")
_MAX_LABEL_WORDS = 4
_MAX_POINTER_CHARACTERS = 400
_COMPARED_CHARACTERS = 8000
_GENERIC_STEMS = parse_statement(
    "about notes note info information memory feedback project stuff misc details file topic"
).stems
_LONG_POINTER = "long pointer"


def stale_lines(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each index line that repeats an earlier one, or disagrees with its topic."""
    first_lines: dict[tuple[str, str], IndexLine] = {}
    for line in check.index_lines:
        if len(line.links) != 1:
            continue
        path = check.target_of(line.links[0], line.index.path)
        memories = check.snapshot.by_path.get(path, ())
        if len(memories) != 1 or memories[0].is_entry:
            continue
        topic = memories[0]
        first = first_lines.setdefault((line.index.path, path), line)
        if first is not line and line.links[0].label == first.links[0].label:
            yield _repeated_line_finding(line, first)
        elif disagreement := _disagreement(line, topic):
            yield _stale_line_finding(line, topic, disagreement)


def _repeated_line_finding(line: IndexLine, first: IndexLine) -> Finding:
    target = line.links[0].target
    message = f"line {first.number} points to {target} too; keep the right one"
    is_fixable = line.is_generated or first.text.strip() == line.text.strip()
    return Finding(
        "merge-leftover", line.index.path, line.number, message, is_fixable=is_fixable, other=target
    )


def _stale_line_finding(line: IndexLine, topic: Memory, disagreement: str) -> Finding:
    replacement = topic.description
    if replacement == line.summary or _contradiction_in(topic, replacement):
        replacement = ""  # the description is out of date too
    file_name = topic.path.rpartition("/")[2]
    return Finding(
        "stale-index-line",
        line.index.path,
        line.number,
        f"it says {quoted(line.summary or line.links[0].label)}, but {file_name} {disagreement}",
        is_fixable=bool(replacement and line.summary) or line.is_generated,
        other=line.summary,
        replacement=replacement,
    )


def _disagreement(line: IndexLine, topic: Memory) -> str:
    """Say how the topic differs from its index line, or return ""."""
    if topic.is_archived:
        return f"is {topic.status}"
    summary = _VERIFY_FIRST_PREFIX.sub("", line.summary).removesuffix("…")
    if not summary or topic.description.startswith(summary):
        return ""
    if line.is_generated:
        return f"now says {quoted(topic.description)}"
    contradiction = _contradiction_in(topic, summary)
    if contradiction:
        return f"now says {quoted(contradiction.text)}"
    return ""


def _contradiction_in(topic: Memory, summary: str) -> Statement | None:
    """Return the topic's sentence that is nearest to the summary, if the two disagree.

    They disagree in a number, a negation or a name, or if the topic has hardly any of the summary's words.
    """
    claim = parse_statement(summary)
    description = topic.description if topic.description != summary else ""
    body = topic.body[:_COMPARED_CHARACTERS]
    texts = [description, *(text for _, text in sentences(topic.body))]
    candidates = [parse_statement(text) for text in texts if text]
    if not candidates:
        return None
    nearest = max(candidates, key=lambda candidate: len(claim.stems & candidate.stems))
    shared = len(claim.stems & nearest.stems) / max(1, len(claim.stems))

    numbers = set(parse_statement(body).numbers)
    if nearest.text == description and nearest.numbers:
        numbers = set(nearest.numbers)
    if numbers and not numbers.issuperset(claim.numbers) and (nearest.numbers or shared == 0):
        return nearest

    is_same_sentence = shared >= 0.75 and len(nearest.stems) <= len(claim.stems) + 2
    if is_same_sentence and claim.is_negated != nearest.is_negated:
        return nearest

    topic_stems = parse_statement(f"{topic.title} {description} {body}").stems
    has_other_name = claim.names - topic_stems and nearest.names - claim.stems
    if shared >= 0.4 and has_other_name:
        return nearest

    is_unrelated = len(claim.stems) > 3 and len(claim.stems & topic_stems) < len(claim.stems) / 4
    if is_unrelated and topic.description:
        return nearest
    return None


@dataclass
class _MisplacedBlock:
    """Neighbouring index lines of one kind. They make one finding, and move together."""

    kind: str
    """The name of a rule, or `_LONG_POINTER`."""
    lines: list[IndexLine]

    def ends_before(self, line: IndexLine) -> bool:
        last = self.lines[-1]
        return last.number + 1 == line.number and last.index.path == line.index.path


def misplaced_lines(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each block of index lines that is knowledge or an instruction."""
    fenced_lines = {index.path: Outline(index.text).fenced for index in check.indexes if "```" in index.text}
    blocks: list[_MisplacedBlock] = []
    for line in check.index_lines:
        previous = blocks[-1] if blocks and blocks[-1].ends_before(line) else None
        is_code = line.number - 1 in fenced_lines.get(line.index.path, ())
        if previous and (is_code or _is_continuation(line)):
            kind = previous.kind
        elif is_code:
            kind = "index-content"
        else:
            kind = _kind_of(line)
        if previous and kind == previous.kind and kind != _LONG_POINTER:
            previous.lines.append(line)
        elif kind:
            blocks.append(_MisplacedBlock(kind, [line]))
    return map(_misplaced_finding, blocks)


def _is_continuation(line: IndexLine) -> bool:
    return line.text.startswith((" ", "\t")) and not line.links and bool(line.text.strip())


def _kind_of(line: IndexLine) -> str:
    """Return the kind of misplaced text that the line is, or "" if it belongs in an index."""
    text = line.text.strip()
    if line.is_generated or text.startswith(("#", "---")) or _ABOUT_THE_INDEX.search(text):
        return ""
    if line.links or _NAMES_A_FILE.search(text):
        return _LONG_POINTER if len(text) > _MAX_POINTER_CHARACTERS else ""
    if len(text.split()) <= _MAX_LABEL_WORDS:
        return ""
    if _INSTRUCTION.search(text):
        return "index-rule"
    return "index-content"


def _misplaced_finding(block: _MisplacedBlock) -> Finding:
    first, *rest = block.lines
    text = "".join(line.text for line in block.lines)
    if block.kind == _LONG_POINTER:
        message = f"this line has {len(text):,} characters; move its detail into its topic"
        return Finding("index-content", first.index.path, first.number, message)
    message = quoted(first.text.strip("-* "))
    if rest:
        message += f" and {counted(len(rest), 'more line')}"
    if block.kind == "index-rule":
        message += " is an instruction; it belongs with the rules"
    else:
        message += " is knowledge; it belongs in a topic"
    return Finding(block.kind, first.index.path, first.number, message, is_fixable=True, other=text)


def vague_descriptions(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each topic or skill whose description does not help an agent to choose it."""
    for memory in check.in_use:
        is_skill = memory.path.endswith("/SKILL.md")
        if memory.loads_at_start or not (is_skill or check.layouts[memory.layout].index_of(memory)):
            continue
        file_name = memory.path.rpartition("/")[2].removesuffix(".md")
        name_stems = _stems_of(" ".join([file_name, memory.title, *memory.aliases]))
        if _stems_of(memory.description) - name_stems - _GENERIC_STEMS:
            continue
        problem = "it has no description"
        if memory.description:
            problem = f"its description, {quoted(memory.description)}, only repeats its name"
        first_sentence = shorten(plain(first_sentence_of(memory)), 150)
        is_fixable = not is_skill and len(parse_statement(first_sentence).stems - name_stems) > 1
        yield finding_about(
            memory,
            "vague-description",
            f"{problem}; say when an agent would need it",
            severity=Severity.NOTE,
            is_fixable=is_fixable,
            replacement=first_sentence if is_fixable else "",
        )


def _stems_of(text: str) -> frozenset[str]:
    return parse_statement(text.replace("_", " ")).stems


RULES = [
    HealthRule(
        name="merge-leftover",
        order=110,
        why="The agent reads both sides of the merge.",
        finder=stale_lines,
        fix_label="Generate the index again, or remove the exact repeat",
    ),
    HealthRule(
        name="stale-index-line",
        order=180,
        why="The agent trusts the index line, and never opens the corrected topic.",
        finder=stale_lines,
        fix_label="Put the topic's description in the line",
    ),
    HealthRule(
        name="index-rule",
        order=250,
        why="An index is rewritten and cut off without review, so a rule in it can be lost.",
        finder=misplaced_lines,
        fix_label="Make it an advisory policy",
    ),
    HealthRule(
        name="index-content",
        order=260,
        why="It loads every time, and can push other lines past the index's size limit.",
        finder=misplaced_lines,
        fix_label="Move it to a topic, and leave a pointer",
    ),
    HealthRule(
        name="vague-description",
        order=320,
        why="The agent chooses what to open by the description alone.",
        finder=vague_descriptions,
        fix_label="Use its first sentence",
    ),
]
