"""Check that each entry of an index agrees with its topic, and that each topic says what it is about."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memtui.layouts.native.index import generated_lines
from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.claims.mentions import is_skill
from memtui.queries.health.entries import IndexEntry
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.index_lines import Disagreement, disagreement
from memtui.text.display import quoted, quoted_apart
from memtui.text.frontmatter import read_header
from memtui.text.links import links_in
from memtui.text.outline import plain
from memtui.text.regex import Regex
from memtui.text.terms import stems_of
from memtui.text.work_status import OBSOLETE_LABEL, is_finished, is_open

_VERIFY_FIRST_PREFIX = Regex(r"^\(.{0,20}verify first\)[ —]*")
# YAML reads what follows " #" as a comment, so such a description says more than memtui sees.
_DESCRIPTION_WITH_COMMENT = Regex(r"^description:.* #", re.MULTILINE)
# "MERGED #12" or "2030-01-31": such a hook says how things stand, and will soon be out of date.
_STATUS_REPORT = Regex(r"#\d|\d{4}-\d\d|\b(?:MERGED|DONE|FIXED|UNFIXED|OPEN|WIP|TODO)\b")
_HAS_OWN_STATUS = "a status that only the generated index has"
_QUOTE_LENGTH = 80
_MIN_DESCRIPTION_STEMS = 3
_GENERIC_STEMS = stems_of(
    "about notes note info information memory feedback project stuff misc details file topic"
)


def stale_lines(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each index entry that repeats an earlier one, or disagrees with its topic."""
    for index in check.indexes:
        findings = list(_stale_entries_in(check, index))
        # The fix writes the whole index anew, so a status in one line holds it back for all.
        if any(finding.cause == _HAS_OWN_STATUS for finding in findings):
            findings = [_left_to_a_person(finding) for finding in findings]
        yield from findings


def _left_to_a_person(finding: Finding) -> Finding:
    return replace(finding, is_fixable=False) if finding.rule == "stale-index-line" else finding


def _stale_entries_in(check: CheckContext, index: Memory) -> Iterator[Finding]:
    generated = generated_lines(index.text)
    first_entries: dict[str, IndexEntry] = {}
    for entry in check.entries_in(index):
        if len(entry.links) != 1:
            continue
        path = check.target_of(entry.links[0], index.path)
        memories = check.snapshot.by_path.get(path, ())
        if len(memories) != 1 or memories[0].is_entry:
            continue
        is_generated = entry.number in generated
        first = entry if entry.shares_line else first_entries.setdefault(path, entry)
        if first is not entry and entry.links[0].label == first.links[0].label:
            target = entry.links[0].target
            message = f"line {first.number} points to {target} too; keep the right one"
            is_fixable = is_generated or _is_exact_repeat(check, index, entry, first)
            yield Finding(
                "merge-leftover",
                index.path,
                entry.number,
                message,
                is_fixable=is_fixable,
                other=target,
                fix_label="" if is_generated else "Remove the repeated line",
                cause=f"repeated lines in {index.path}",
                is_default=is_generated or entry.headings == first.headings,
            )
        else:
            yield from _stale_entry(index, entry, memories[0], is_generated)


def _is_exact_repeat(check: CheckContext, index: Memory, entry: IndexEntry, first: IndexEntry) -> bool:
    """Tell whether an entry adds nothing. A topic may be listed under two headings on purpose."""
    is_alone = len(list(links_in(entry.paragraph))) == 1
    if not is_alone or entry.has_children or entry.headings != first.headings:
        return False
    is_same_text = entry.hook == first.hook and entry.lead_in == first.lead_in
    return is_same_text and not check.is_generated_line(index.path, entry.number)


def _stale_entry(index: Memory, entry: IndexEntry, topic: Memory, is_generated: bool) -> Iterator[Finding]:
    """Yield a finding if the entry disagrees with its topic."""
    hook = _VERIFY_FIRST_PREFIX.sub("", entry.hook).removesuffix("…")
    said = quoted(entry.hook or entry.links[0].label)
    # Only a person can tell whether a hook that someone wrote is wrong, or the topic is.
    is_fixable = is_generated
    is_default = True
    cause = f"{index.path} is out of date" if is_generated else ""
    if topic.is_archived:
        cause = cause or f"{index.path} lists what is archived"
        difference = f"is {topic.status}"
    elif not hook or (is_generated and topic.description.startswith(hook)):
        return
    elif is_generated:
        said, described = quoted_apart(entry.hook, topic.description, _QUOTE_LENGTH)
        difference = f"now says {described}"
        if _would_lose_status(hook, topic.description):
            is_fixable, cause = False, _HAS_OWN_STATUS
            difference += "; put the status in its description, since this index is generated"
    else:
        found = disagreement(hook, topic)
        if not found:
            return
        said, note_says = quoted_apart(found.hook_says, found.note_says, _QUOTE_LENGTH)
        difference = _in_words(found, note_says)
        # marked-obsolete reports a line that retires its topic in capitals.
        is_default = bool(found.note_says) or topic.pinned or not OBSOLETE_LABEL.search(hook)
    message = f"it says {said}, but {topic.path.rpartition('/')[2]} {difference}"
    yield Finding(
        "stale-index-line",
        index.path,
        entry.number,
        message,
        is_fixable=is_fixable,
        other=entry.hook,
        cause=cause,
        is_default=is_default,
    )


def _would_lose_status(hook: str, description: str) -> bool:
    """Work goes from open to finished, so only a description that is further on may replace a status."""
    if is_finished(hook):
        return not is_finished(description)
    return is_open(hook) and not is_open(description) and not is_finished(description)


def _in_words(found: Disagreement, note_says: str) -> str:
    if not found.note_says:
        return "does not say so, and reads as current; supersede it, or correct this line"
    place = f" on its line {found.line}" if found.line else ""
    return f"now says {note_says}{place}; edit the one that is behind"


def missing_descriptions(check: CheckContext) -> Iterator[Finding]:
    for memory in check.in_use:
        if not memory.description and _is_chosen_by_description(check, memory):
            finding = _description_finding(check, memory, "it has no description", cause="no description")
            yield replace(finding, is_default=not is_skill(memory) and _has_name_in_header(memory))


def vague_descriptions(check: CheckContext) -> Iterator[Finding]:
    for memory in check.in_use:
        if not memory.description or not _is_chosen_by_description(check, memory):
            continue
        if not _own_stems(memory.description, memory):
            problem = f"its description, {quoted(memory.description)}, only repeats its name"
            yield _description_finding(check, memory, problem, cause="descriptions that only repeat the name")


def _is_chosen_by_description(check: CheckContext, memory: Memory) -> bool:
    """Tell whether it is a topic or a skill, which an agent opens only if it seems to be of use."""
    if memory.loads_at_start:
        return False
    return is_skill(memory) or bool(check.layouts[memory.layout].index_of(memory))


def _description_finding(check: CheckContext, memory: Memory, problem: str, cause: str) -> Finding:
    hook = plain(check.hooks.get(memory.path, ""))
    is_fixable = _describes_topic(hook, memory) and not _DESCRIPTION_WITH_COMMENT.search(memory.text)
    return finding_about(
        memory,
        "vague-description",
        f"{problem}; say when an agent would need it",
        severity=Severity.NOTE,
        is_fixable=is_fixable,
        replacement=hook if is_fixable else "",
        cause=cause,
        is_default=False,
    )


def _has_name_in_header(memory: Memory) -> bool:
    """The tools that write a `name` also write a `description`, so this one has been lost."""
    return bool(read_header(memory.text).values.get("name"))


def _describes_topic(hook: str, topic: Memory) -> bool:
    """Tell whether the hook that someone wrote for a topic can be its description."""
    if any(links_in(hook)) or _STATUS_REPORT.search(hook):
        return False
    return len(_own_stems(hook, topic)) >= _MIN_DESCRIPTION_STEMS


def _own_stems(description: str, memory: Memory) -> frozenset[str]:
    """Return the stems by which a description says more than the memory's names do."""
    file_name = memory.path.rpartition("/")[2].removesuffix(".md")
    names = " ".join([file_name, memory.own_title, *memory.aliases])
    return stems_of(description.replace("_", " ")) - stems_of(names.replace("_", " ")) - _GENERIC_STEMS


RULES = [
    HealthRule(
        name="merge-leftover",
        order=110,
        why="The agent reads the same text twice, or both sides of a merge.",
        finder=stale_lines,
        fix_label="Generate the index again",
    ),
    HealthRule(
        name="stale-index-line",
        order=180,
        why="The agent trusts the index line, and never opens the corrected topic.",
        finder=stale_lines,
        fix_label="Generate the index again",
    ),
    HealthRule(
        name="vague-description",
        order=320,
        why="The agent chooses what to open by the description alone.",
        finder=missing_descriptions,
        extra_finder=vague_descriptions,
        fix_label="Use what the index says about it",
    ),
]
