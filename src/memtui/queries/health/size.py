"""Find profiles and facts that are over a size limit, and text that a tool cuts off."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from memtui.model.config import DEFAULT_CEILINGS
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import CONFIG_PATH
from memtui.model.profile import Cut, LoadedAs, Profile
from memtui.queries.budget.ceilings import Usage, is_topic, usages, word_count
from memtui.queries.budget.weights import name_of_cut
from memtui.queries.health.check_context import CheckContext, finding_about
from memtui.queries.health.health_rule import HealthRule
from memtui.text.display import counted, join_names, quoted
from memtui.text.regex import Regex

_CUTS_NAMED = 3
_REPORT_TITLE = Regex(r"\b(?:audit|report|findings|assessment|retrospective)\b(?!-)", re.IGNORECASE)
_REPORT_TOKENS = 600
_WELL_OVER = 1.25
_VERY_LONG = 4
"""A note that is this many times over its ceiling is costly even to open."""


def over_budget(check: CheckContext) -> Iterator[Finding]:
    yield from _large_profiles(check)
    yield from _long_facts(check)
    yield from _loaded_reports(check)


def _large_profiles(check: CheckContext) -> Iterator[Finding]:
    """Yield one finding for all the profiles of a layout that are over the same ceiling."""
    groups: dict[tuple[str, str, str], list[tuple[Profile, Usage]]] = {}
    for profile in check.snapshot.profiles:
        for usage in usages(check.snapshot, profile):
            if usage.name == "fact_words":
                continue  # _long_facts reports each one
            if usage.is_over or (usage.is_near and usage.name == "index_lines"):
                groups.setdefault((profile.layout, usage.name, usage.about), []).append((profile, usage))
    largest = [max(group, key=lambda pair: pair[1].amount) for group in groups.values()]
    largest.sort(key=lambda pair: (pair[1].name != "tokens", -pair[1].amount))
    reported = set()
    for profile, usage in largest:
        group = groups[profile.layout, usage.name, usage.about]
        finding = _profile_finding(profile, usage, other_profiles=len(group) - 1)
        if finding.is_default and usage.name in ("tokens", "rule_bytes"):
            # One large file takes every tool that reads it over a ceiling or two. Say that once.
            is_own_ceiling = usage.limit != getattr(DEFAULT_CEILINGS, usage.name)
            finding = replace(finding, is_default=is_own_ceiling or finding.path not in reported)
            reported.add(finding.path)
        yield finding


def _profile_finding(profile: Profile, usage: Usage, other_profiles: int) -> Finding:
    who = usage.about or profile.name
    if other_profiles and not usage.about:
        who += f" (and {counted(other_profiles, 'other profile')})"
    advice = "merge, shorten or archive some"
    if usage.name == "tokens":
        advice = f"`memtui fit --profile {profile.name}` proposes moves"
    message = (
        f"{who} has {usage.amount:,} {usage.label}, {usage.state} the ceiling of {usage.limit:,}; {advice}"
    )
    severity = Severity.WARNING if usage.is_over else Severity.NOTE
    path = _largest_file(profile, usage)
    return Finding(
        "over-budget",
        path,
        1,
        message,
        severity,
        other=profile.name,
        cause="" if usage.name == "topic_files" else f"{path} is large",
        is_default=not _is_weak(usage) and not _is_reported_as_cut(profile, usage, path),
    )


def _is_weak(usage: Usage) -> bool:
    """Tell whether passing a ceiling matters only to someone who has set it."""
    if usage.limit != getattr(DEFAULT_CEILINGS, usage.name):
        return False
    if usage.name == "rule_bytes":
        return usage.amount < _WELL_OVER * usage.limit
    return usage.name == "topic_files"  # they cost nothing at start


def _is_reported_as_cut(profile: Profile, usage: Usage, path: str) -> bool:
    """Tell whether `truncated` already says that this index has too many lines."""
    return usage.name == "index_lines" and any(cut.path == path for cut in profile.cut)


def _largest_file(profile: Profile, usage: Usage) -> str:
    """Return the path of the largest file that counts toward this ceiling."""
    files = [file for file in profile.files if file.role not in (LoadedAs.SUMMARY, LoadedAs.NOTICE)]
    if usage.name == "rule_bytes":
        files = [file for file in files if file.layer is Layer.POLICY]
    elif usage.name != "tokens":
        files = [file for file in files if file.layer is Layer.INDEX]
    if not files:
        return CONFIG_PATH
    return max(files, key=lambda file: file.tokens).path


def _long_facts(check: CheckContext) -> Iterator[Finding]:
    limits = {name: layout.ceilings.fact_words for name, layout in check.layouts.items()}
    for memory in check.in_use:
        limit = limits[memory.layout]
        # A word takes at least two characters, so most texts need no counting.
        if limit and len(memory.body) > 2 * limit and is_topic(memory) and word_count(memory) > limit:
            yield _long_fact_finding(check, memory, limit)


def _long_fact_finding(check: CheckContext, memory: Memory, limit: int) -> Finding:
    """A note that loads on demand is no warning, unless the ceiling is one that the config sets."""
    words = word_count(memory)
    is_serious = memory.ref in check.readers or limit != DEFAULT_CEILINGS.fact_words
    is_very_long = words > _VERY_LONG * limit
    passed = _VERY_LONG * limit if is_very_long else limit
    return finding_about(
        memory,
        "over-budget",
        f"it has {words:,} words, over the ceiling of {limit:,} for a fact; split or shorten it",
        severity=Severity.WARNING if is_serious else Severity.NOTE,
        cause=f"notes of more than {passed:,} words",
        # Agents seldom open a note that the index does not offer.
        is_default=is_serious or (is_very_long and memory.path in check.hooks),
    )


def _loaded_reports(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each long report that stands among the decisions which load at start."""
    for memory in check.in_use:
        is_long_entry = memory.is_entry and memory.layer is Layer.DECISION and memory.tokens > _REPORT_TOKENS
        if is_long_entry and _REPORT_TITLE.search(memory.title) and memory.ref in check.readers:
            readers = counted(len(check.readers[memory.ref]), "profile")
            message = (
                f"this report has {memory.tokens:,} tokens, and loads at every start of {readers}; "
                "condense it to what was decided, or archive it"
            )
            cause = f"reports among the decisions in {memory.path}"
            yield finding_about(memory, "over-budget", message, severity=Severity.NOTE, cause=cause)


def truncated(check: CheckContext) -> Iterator[Finding]:
    """Yield a finding for each file that a tool cuts off. A generated index is meant to shrink."""
    reported = set()
    in_subfolders = [profile for layout in check.layouts.values() for profile in layout.cut_subfolders()]
    for profile in (*check.snapshot.profiles, *in_subfolders):
        cut_from_hook = [cut for cut in profile.cut if cut.is_from_hook]
        if cut_from_hook:
            yield _hook_finding(profile, cut_from_hook)
        cut_from_files = [cut for cut in profile.cut if not cut.is_from_hook]
        for path, cuts in groupby(cut_from_files, lambda cut: cut.path):
            if path not in reported and not check.layouts[profile.layout].is_generated(path):
                reported.add(path)
                yield _cut_finding(check, profile, list(cuts))


def _cut_finding(check: CheckContext, profile: Profile, cuts: Sequence[Cut]) -> Finding:
    names = [quoted(name_of_cut(check.snapshot, cut), 60) for cut in cuts[:_CUTS_NAMED]]
    listed = ", ".join(dict.fromkeys(names))
    if len(cuts) > _CUTS_NAMED:
        listed += ", …"
    advice = "shorten the file, or move what matters up"
    if profile.start_folder:
        advice = "its cap covers the folders above too, so shorten this file or one of theirs"
    message = f"{profile.label} does not get {counted(len(cuts), 'line')} from here: {listed}; {advice}"
    return Finding("truncated", cuts[0].path, cuts[0].line, message, Severity.ERROR, other=profile.name)


def _hook_finding(profile: Profile, cuts: Sequence[Cut]) -> Finding:
    paths = list(dict.fromkeys(cut.path for cut in cuts))
    message = (
        f"{profile.name}'s start hook has no room for {join_names(paths, _CUTS_NAMED)}, so the agent is only "
        "told to ask for the rest; shorten what always loads, or move rules to a file that it reads by itself"
    )
    return Finding("truncated", cuts[0].path, cuts[0].line, message, Severity.ERROR, other=profile.name)


RULES = [
    HealthRule(
        name="truncated",
        order=100,
        why="The agent never sees this text, and is not told that it is missing.",
        finder=truncated,
    ),
    HealthRule(
        name="over-budget",
        order=230,
        why="Long text leaves less room for the work, each time that it loads.",
        finder=over_budget,
    ),
]
