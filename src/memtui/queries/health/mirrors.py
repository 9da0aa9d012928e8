"""Report where the copies of one text, kept for different tools, have drifted apart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from memtui.layouts.misloads.scopes import meant_scope
from memtui.layouts.misloads.tools import OWN_NAMES, import_line
from memtui.model.finding import MIRROR_DRIFT, Finding, Repair
from memtui.model.machine import is_outside
from memtui.model.snapshot import Snapshot
from memtui.queries.health.check_context import CheckContext, finding_about, location_of
from memtui.queries.health.health_rule import HealthRule
from memtui.queries.health.mirror_pairs import (
    Mirror,
    are_for_two_tools,
    are_mirrors,
    mirrors_in,
    text_of,
    tool_paths,
)
from memtui.queries.similarity.duplicates import find_duplicates
from memtui.text.copy_diff import CopyDiff, Piece, diff_copies
from memtui.text.copy_to_import import as_import
from memtui.text.display import counted, quoted
from memtui.text.frontmatter import read_header
from memtui.text.links import links_in, resolve_link
from memtui.text.passages import without_markup
from memtui.text.regex import Regex

_GENERATED = Regex(r"(?i)\b(?:auto-?generated|generated (?:by|from)|do not edit)\b")
_OPENING_CHARACTERS = 400
_QUOTE_LENGTH = 50
_MAX_POINTER_WORDS = 200


def drifted_mirrors(check: CheckContext) -> Iterator[Finding]:
    for mirror in mirrors_in(check.snapshot):
        if not mirror.diff.is_equal:
            is_default = not _both_point_elsewhere(check.snapshot, mirror)
            yield replace(_finding(check.snapshot, mirror), is_default=is_default)
    yield from _drifted_sections(check)


def _both_point_elsewhere(snapshot: Snapshot, mirror: Mirror) -> bool:
    """Tell whether both are short, and send their readers to the same third file for the rules."""
    targets = set(tool_paths(snapshot)) - {mirror.copy, mirror.source}
    for path in (mirror.copy, mirror.source):
        text = text_of(snapshot, path)
        if len(text.split()) > _MAX_POINTER_WORDS:
            return False
        targets &= {resolve_link(link.target, path) for link in links_in(text)}
    return bool(targets)


def drift_of(snapshot: Snapshot, finding: Finding) -> Mirror:
    """Return the two sides of a mirror-drift finding, which are two files or two memories."""
    copy, source = snapshot.by_ref.get(finding.subject), snapshot.by_ref.get(finding.other)
    if copy and source:
        return Mirror(copy.path, source.path, diff_copies(copy.body, source.body, OWN_NAMES))
    diff = diff_copies(text_of(snapshot, finding.path), text_of(snapshot, finding.other), OWN_NAMES)
    return Mirror(finding.path, finding.other, diff)


def rules_first(pieces: Sequence[Piece]) -> list[Piece]:
    return sorted(pieces, key=lambda piece: not piece.is_rule)


def _finding(snapshot: Snapshot, mirror: Mirror) -> Finding:
    own_pieces = [*(piece for piece, _ in mirror.diff.reworded), *mirror.diff.only_in_copy]
    line = min((piece.passage.start + 1 for piece in own_pieces), default=1)
    message = f"it has drifted from its copy {mirror.source}. {_summary(mirror.diff, mirror.source)}"
    repair = _repair(snapshot, mirror)
    if not repair:
        return Finding(
            MIRROR_DRIFT, mirror.copy, line, f"{message} Make them alike by hand", other=mirror.source
        )
    advice = f"The fix makes this file import {mirror.source}, and keeps what is only here"
    if mirror.diff.reworded:
        advice += ". It drops this file's wording; if the other is right, accept the loss (`--anyway`)"
    return replace(
        repair.finding(MIRROR_DRIFT, mirror.copy, line, f"{message} {advice}"), other=mirror.source
    )


def _repair(snapshot: Snapshot, mirror: Mirror) -> Repair | None:
    content = text_of(snapshot, mirror.copy)
    line = import_line(mirror.source, mirror.copy)
    if not line or is_outside(mirror.copy) or _GENERATED.search(content[:_OPENING_CHARACTERS]):
        return None
    # What a rule imports loads always, whatever the scope of either file.
    scopes = [meant_scope(read_header(text)) for text in (content, text_of(snapshot, mirror.source))]
    if any(scope and not scope.is_always for scope in scopes):
        return None
    private = snapshot.context.private_files([mirror.copy, mirror.source])
    if mirror.source in private and mirror.copy not in private:
        return None
    return Repair(
        label=f"Import {mirror.source}",
        texts={mirror.copy: as_import(content, mirror.diff, line)},
        needs_person=True,
    )


def _drifted_sections(check: CheckContext) -> Iterator[Finding]:
    """Report a section or a rule that was copied into another tool's file, if the files are no mirrors."""
    snapshot = check.snapshot
    memories = [memory for path in tool_paths(snapshot) for memory in snapshot.by_path[path]]
    memories = [memory for memory in memories if not check.is_generated_line(memory.path, memory.line)]
    for source, copy, _ in find_duplicates(memories):
        if not are_for_two_tools(snapshot, copy.path, source.path):
            continue
        diff = diff_copies(copy.body, source.body, OWN_NAMES)
        if not diff.is_equal and not are_mirrors(snapshot, copy.path, source.path):
            place = location_of(source)
            message = f"it has drifted from its copy at {place}. {_summary(diff, source.path)}"
            cause = f"sections of {copy.path} that differ from {source.path}"
            message += " Make them alike by hand"
            yield finding_about(copy, MIRROR_DRIFT, message, other=source.ref, cause=cause)


def _summary(diff: CopyDiff, source: str) -> str:
    sentences = []
    if diff.reworded:
        here, there = min(diff.reworded, key=lambda pair: not pair[0].is_rule)
        count = _count([piece for piece, _ in diff.reworded])
        sentences.append(f"Worded differently: {count}, as in {_first_change(here.text, there.text)}.")
    for place, pieces in (("here", diff.only_in_copy), (f"in {source}", diff.only_in_source)):
        if pieces:
            example = _quote(without_markup(rules_first(pieces)[0].text))
            sentences.append(f"Only {place}: {_count(pieces)}, as in {example}.")
    return " ".join(sentences)


def _count(pieces: Sequence[Piece]) -> str:
    """Count the blocks that hold these pieces: "2 rules and 1 other block"."""
    rules = {piece.passage.start for piece in pieces if piece.is_rule}
    others = {piece.passage.start for piece in pieces} - rules
    if rules and others:
        return f"{counted(len(rules), 'rule')} and {counted(len(others), 'other block')}"
    return counted(len(rules), "rule") if rules else counted(len(others), "block")


def _first_change(here: str, there: str) -> str:
    """Quote the first words in which two sentences differ, with a word or two around them."""
    here_words, there_words = without_markup(here).split(), without_markup(there).split()
    changes = SequenceMatcher(None, here_words, there_words, autojunk=False).get_grouped_opcodes(2)
    group = next(iter(changes), [("equal", 0, len(here_words), 0, len(there_words))])
    here_part = " ".join(here_words[group[0][1] : group[-1][2]])
    there_part = " ".join(there_words[group[0][3] : group[-1][4]])
    return f"{_quote(here_part)} here and {_quote(there_part)} there"


def _quote(text: str) -> str:
    return quoted(text.removesuffix("."), _QUOTE_LENGTH)


RULES = [
    HealthRule(
        name=MIRROR_DRIFT,
        order=155,
        why="Each tool reads its own copy, so agents work by different rules.",
        finder=drifted_mirrors,
        is_cacheable=False,
    ),
]
