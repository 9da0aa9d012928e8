"""Ceilings that are passed, and text that a loader cuts."""

from collections.abc import Iterator
from itertools import groupby

from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.profile import LoadedAs, Profile
from memtui.queries.budget.ceilings import Usage, is_topic, usages, word_count
from memtui.queries.budget.weights import name_of_cut
from memtui.queries.health.check_context import CheckContext, about
from memtui.text.display import counted, quoted


def over_budget(survey: CheckContext) -> Iterator[Finding]:
    """Profiles that share their weight share one finding."""
    passed: dict[tuple[str, str, str], list[tuple[Profile, Usage]]] = {}
    for profile in survey.snapshot.profiles:
        for usage in usages(survey.snapshot, profile):
            if usage.name != "fact_words" and (
                usage.is_over or (usage.is_near and usage.name == "index_lines")
            ):
                passed.setdefault((profile.layout, usage.name, usage.about), []).append((profile, usage))
    for group in passed.values():
        (profile, usage), *others = sorted(group, key=lambda pair: -pair[1].amount)
        layers = {"tokens": tuple(Layer), "rule_bytes": (Layer.POLICY,)}.get(usage.name, (Layer.INDEX,))
        files = [file for file in profile.files if file.layer in layers and file.role is not LoadedAs.SUMMARY]
        path = max(files, key=lambda file: file.tokens).path if files else CONFIG_PATH
        who = usage.about or profile.name + (
            f" (and {counted(len(others), 'other profile')})" if others else ""
        )
        mend = (
            f"`memtui fit --profile {profile.name}` proposes moves"
            if usage.name == "tokens"
            else "merge, shorten or archive some"
        )
        message = (
            f"{who} has {usage.amount:,} {usage.label}, {usage.state} the ceiling of {usage.limit:,}; {mend}"
        )
        severity = Severity.WARNING if usage.is_over else Severity.NOTE
        yield Finding("over-budget", path, 1, message, severity, other=profile.name)
    limits = {name: layout.ceilings.fact_words for name, layout in survey.layouts.items()}
    for memory in survey.live:
        limit = limits[memory.layout]
        if limit and len(memory.body) > 2 * limit and is_topic(memory) and word_count(memory) > limit:
            message = (
                f"it has {word_count(memory):,} words, over the "
                f"ceiling of {limit:,} for a fact; split or shorten it"
            )
            yield about(memory, "over-budget", message)


def truncated(survey: CheckContext) -> Iterator[Finding]:
    """A generated index shrinks by design, and loses nothing."""
    seen = set()
    for profile in survey.snapshot.profiles:
        for path, group in groupby(profile.cut, lambda cut: cut.path):
            if path not in seen and not survey.layouts[profile.layout].is_generated(path):
                seen.add(path)
                cuts = list(group)
                names = dict.fromkeys(quoted(name_of_cut(survey.snapshot, cut), 60) for cut in cuts[:3])
                message = (
                    f"{profile.name} does not get {counted(len(cuts), 'line')} from here: {', '.join(names)}"
                )
                mend = "; shorten the file, or move what matters up"
                yield Finding(
                    "truncated",
                    path,
                    cuts[0].line,
                    message + ", …" * (len(cuts) > 3) + mend,
                    Severity.ERROR,
                    other=profile.name,
                )
