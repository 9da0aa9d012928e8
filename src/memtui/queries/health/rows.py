"""Put the findings that share a cause into one row, and rank the rows by the harm that they do."""

from collections.abc import Iterable
from enum import Enum
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.finding import Finding, Severity
from memtui.model.layer import Layer
from memtui.model.memory import is_feedback
from memtui.model.profile import LoadedAs
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rules import RULES, memory_of_finding
from memtui.queries.reach.routes import reach_of


class Harm(Enum):
    """How much a finding matters, the worst first. The value is its heading in a list."""

    UNDONE = "Reviews that were undone"
    ERROR = "Errors"
    SETUP = "Setup"
    START = "Loads at start"
    SCOPED = "Loads for some work"
    LINKED = "Read on demand"
    NONE = "Found only by a search"


_HARM_RANKS = {harm: rank for rank, harm in enumerate(Harm)}
_SEVERITY_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


@frozen
class FindingRow:
    """One finding, or all the findings of one rule that have the same cause and do the same harm."""

    harm: Harm
    findings: tuple[Finding, ...]
    """The worst comes first, and gives the row its place in the list."""

    @property
    def worst(self) -> Finding:
        return self.findings[0]

    @property
    def is_group(self) -> bool:
        return len(self.findings) > 1


def ranked_rows(snapshot: Snapshot, findings: Iterable[Finding]) -> list[FindingRow]:
    """Return the rows for these findings, the most harmful first."""
    ranking = _Ranking(snapshot)
    groups: dict[object, list[Finding]] = {}
    for position, finding in enumerate(sorted(findings, key=ranking.key)):
        group_key = (ranking.harm_of(finding), finding.rule, finding.cause) if finding.cause else position
        groups.setdefault(group_key, []).append(finding)
    # The rows of one rule stay together, at the place of the worst of them.
    runs: dict[tuple[Harm, Severity, str], list[FindingRow]] = {}
    for group in groups.values():
        row = FindingRow(ranking.harm_of(group[0]), tuple(group))
        runs.setdefault((row.harm, row.worst.severity, row.worst.rule), []).append(row)
    return [row for run in runs.values() for row in run]


class _Ranking:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def key(self, finding: Finding) -> tuple[int, int, bool, int, str, int]:
        return (
            _HARM_RANKS[self.harm_of(finding)],
            _SEVERITY_RANKS[finding.severity],
            not self._is_in_rule(finding),
            RULES[finding.rule].order,
            finding.path,
            finding.line,
        )

    def harm_of(self, finding: Finding) -> Harm:
        if RULES[finding.rule].is_about_review:
            return Harm.UNDONE
        if finding.severity is Severity.ERROR:
            return Harm.ERROR
        if RULES[finding.rule].is_about_setup:
            return Harm.SETUP
        if finding.rule == "orphan":
            return Harm.NONE
        if finding.path in self._paths_at_start:
            return Harm.START
        return self._harm_on_demand.get(finding.path, Harm.NONE)

    def _is_in_rule(self, finding: Finding) -> bool:
        """Tell whether it is in text that agents obey, and do not only read."""
        memory = memory_of_finding(self._snapshot, finding)
        if not memory:
            return False
        return memory.layer is Layer.POLICY or memory.is_directive or is_feedback(memory)

    @cached_property
    def _paths_at_start(self) -> set[str]:
        listed = (file for profile in self._snapshot.profiles for file in profile.files)
        # Only the summary of a skill loads at start.
        files = [file for file in listed if file.role is LoadedAs.FILE or file.layer is Layer.INDEX]
        return {file.path for file in files} | {file.real for file in files}

    @cached_property
    def _harm_on_demand(self) -> dict[str, Harm]:
        """The highest reach of each file that does not load at start. This follows every link."""
        all_routes = reach_of(self._snapshot).routes.values()
        linked = {path: Harm.LINKED for routes in all_routes for path in routes.linked}
        scoped = {path: Harm.SCOPED for routes in all_routes for path in routes.scoped}
        return linked | scoped
