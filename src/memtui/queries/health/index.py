"""An index should hold pointers, each true to its topic, and nothing else."""

import re
from collections.abc import Iterator

from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, IndexLine, about
from memtui.queries.similarity.statements import lead_of, sentences, statement
from memtui.text.display import counted, quoted, shorten
from memtui.text.outline import Outline, plain

_RULE = re.compile(
    r"^[\W\d]*(?:always|never|do not|don't|avoid|use|prefer|"
    r"run|make sure|ensure)\b|\b(?:must|always|never|do not)\b",
    re.I,
)
_ABOUT_ITSELF = re.compile(
    r"\b(?:this (?:file|index)|index of|pointers?|one line|auto-?generated)\b", re.IGNORECASE
)
_NAMES_A_FILE = re.compile(r"^\W*(?:see )?`?[\w./~-]+(?:\.\w{1,5}|/)`?(?:\W|$)|https?://", re.IGNORECASE)
_FEWEST_WORDS, _LONGEST_POINTER = 4, 400
_GENERIC = frozenset(
    statement("about notes note info information memory feedback project stuff misc details file topic").stems
)


def stale_lines(survey: CheckContext) -> Iterator[Finding]:
    seen: dict[tuple[str, str], IndexLine] = {}
    for line in (line for line in survey.index_lines if len(line.links) == 1):
        path = survey.target_of(line.links[0], line.index.path)
        held = survey.snapshot.by_path.get(path, ())
        if len(held) != 1 or held[0].is_entry:
            continue
        topic, first = held[0], seen.setdefault((line.index.path, path), line)
        if first is not line and line.links[0].label == first.links[0].label:
            message = f"line {first.number} points to {line.links[0].target} too; keep the right one"
            is_same = first.text.strip() == line.text.strip()
            yield Finding(
                "merge-leftover",
                line.index.path,
                line.number,
                message,
                is_fixable=is_same or line.is_generated,
                other=line.links[0].target,
            )
        elif why := _staleness(line, topic):
            mend = (
                ""
                if _contradicts(topic.description, topic) or topic.description == line.hook
                else topic.description
            )
            message = (
                f"it says {quoted(line.hook or line.links[0].label)}, but {path.rpartition('/')[2]} {why}"
            )
            yield Finding(
                "stale-index-line",
                line.index.path,
                line.number,
                message,
                is_fixable=bool(mend and line.hook) or line.is_generated,
                other=line.hook,
                replacement=mend,
            )


def _staleness(line: IndexLine, topic: Memory) -> str:
    hook = re.sub(r"^\(.{0,20}verify first\)[ —]*", "", line.hook).removesuffix("…")
    if topic.is_archived:
        return f"is {topic.status}"
    if not hook or topic.description.startswith(hook):
        return ""
    if line.is_generated:
        return f"now says {quoted(topic.description)}"
    return _contradicts(hook, topic)


def _contradicts(hook: str, topic: Memory) -> str:
    """The topic's nearest sentence has another number or the opposite sense, or none has the hook's words."""
    own = statement(hook)
    texts = [*[topic.description] * (topic.description != hook), *(text for _, text in sentences(topic.body))]
    said = [statement(text) for text in texts if text]
    nearest = max(said, key=lambda other: len(own.stems & other.stems), default=None)
    if not nearest:
        return ""
    shared = len(own.stems & nearest.stems) / max(1, len(own.stems))
    described = (
        statement(topic.description).numbers if topic.description != hook and nearest is said[0] else ()
    )
    numbers = set(described or statement(topic.body[:8000]).numbers)
    is_renumbered = numbers and not numbers.issuperset(own.numbers) and (nearest.numbers or shared == 0)
    is_turned = (
        shared >= 0.75 and len(nearest.stems) <= len(own.stems) + 2 and own.is_negated != nearest.is_negated
    )
    everything = statement(
        f"{topic.title} {topic.description * (topic.description != hook)} {topic.body[:8000]}"
    )
    is_renamed = shared >= 0.4 and own.names - everything.stems and nearest.names - own.stems
    is_unrelated = len(own.stems) > 3 and 4 * len(own.stems & everything.stems) < len(own.stems)
    is_stale = is_renumbered or is_turned or is_renamed or (is_unrelated and topic.description)
    return f"now says {quoted(nearest.text)}" if is_stale else ""


def _kind_of(line: IndexLine) -> str:
    text = line.text.strip()
    if line.is_generated or text.startswith(("#", "---")) or _ABOUT_ITSELF.search(text):
        return ""
    if line.links or _NAMES_A_FILE.search(text):
        return "long" if len(text) > _LONGEST_POINTER else ""
    return (
        "" if len(text.split()) <= _FEWEST_WORDS else "index-rule" if _RULE.search(text) else "index-content"
    )


def misplaced_lines(survey: CheckContext) -> Iterator[Finding]:
    """Neighbouring lines of one kind are one finding, and move together."""
    runs: list[tuple[str, list[IndexLine]]] = []
    fenced = {
        index.path: Outline(index.text).fenced if "```" in index.text else set() for index in survey.indexes
    }
    for line in survey.index_lines:
        last = runs[-1][1][-1] if runs else None
        follows = last is not None and (last.index, last.number + 1) == (line.index, line.number)
        is_part = line.number - 1 in fenced[line.index.path] or (
            line.text[0] in " \t" and not line.links and line.text.strip()
        )
        kind = (
            runs[-1][0]
            if follows and is_part
            else "index-content"
            if line.number - 1 in fenced[line.index.path]
            else _kind_of(line)
        )
        if follows and kind == runs[-1][0] != "long":
            runs[-1][1].append(line)
        elif kind:
            runs.append((kind, [line]))
    for kind, (first, *rest) in runs:
        path, text = first.index.path, "".join(line.text for line in (first, *rest))
        said = quoted(first.text.strip("-* ")) + (f" and {counted(len(rest), 'more line')}" if rest else "")
        if kind == "long":
            yield Finding(
                "index-content",
                path,
                first.number,
                f"this line has {len(text):,} characters; move its detail into its topic",
            )
        else:
            what = (
                "an instruction; it belongs with the rules"
                if kind == "index-rule"
                else "knowledge; it belongs in a topic"
            )
            yield Finding(kind, path, first.number, f"{said} is {what}", is_fixable=True, other=text)


def vague_descriptions(survey: CheckContext) -> Iterator[Finding]:
    """Only where the description is all that a reader has to choose by."""
    for memory in survey.live:
        is_skill = memory.path.endswith("/SKILL.md")
        if memory.loads_at_start or not (is_skill or survey.layouts[memory.layout].index_of(memory)):
            continue
        name = memory.path.rpartition("/")[2].removesuffix(".md")
        named = statement(" ".join([name, memory.title, *memory.aliases]).replace("_", " ")).stems
        if memory.description and statement(memory.description.replace("_", " ")).stems - named - _GENERIC:
            continue
        lead = shorten(plain(lead_of(memory)), 150)
        mend = lead if len(statement(lead).stems - named) > 1 and not is_skill else ""
        problem = (
            f"its description, {quoted(memory.description)}, only repeats its name"
            if memory.description
            else "it has no description"
        )
        message = f"{problem}; say when an agent would need it"
        yield about(
            memory,
            "vague-description",
            message,
            severity=Severity.NOTE,
            is_fixable=bool(mend),
            replacement=mend,
        )
