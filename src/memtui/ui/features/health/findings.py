"""The findings, the most harmful first, beside the change that would fix each."""

import time
from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text
from textual.timer import Timer

from memtui.actions.engine.plan import Plan
from memtui.actions.health.fix import Fix
from memtui.errors import MemtuiError
from memtui.frozen import frozen
from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rows import FindingRow, ranked_rows
from memtui.queries.health.rules import (
    ALL_RULES,
    RULES,
    dismissals,
    finding_id,
    findings_of,
    memory_of_finding,
)
from memtui.text.display import counted
from memtui.ui.backend import Backend, Coalescer, Loaded
from memtui.ui.background import in_background
from memtui.ui.filtering import FilterOption, field_options, filter_option
from memtui.ui.key_hints import key_for
from memtui.ui.render.finding import (
    comparison_lines,
    finding_title,
    key_lines,
    member_lines,
    place_line,
    quoted_line,
    source_around,
)
from memtui.ui.render.parts import SEVERITY_MARKS, Divider, labelled, marked
from memtui.ui.render.plan import plan_page
from memtui.ui.styles import line
from memtui.ui.view import Listing, with_headings
from memtui.ui.view_names import HEALTH, UNDONE
from memtui.ui.widgets.row_list import Group

_BACKGROUND_CHECK_LIMIT = 2000
"""In a store with more memories than this, the rules run only while this tab is open."""
_SLOW_CHECK_SECONDS = 1.0
_QUIET_SECONDS = 10
_SIDE_BY_SIDE_WIDTH = 60


@frozen
class _Member(FindingRow):
    """One finding of a group that is open."""


@frozen
class _Filter:
    """Which findings the tab lists."""

    all_rules: bool = False
    dismissed: bool = False
    rule: str = ""

    def rows_of(self, snapshot: Snapshot) -> list[FindingRow]:
        rules = ALL_RULES if self.all_rules or self.dismissed else ()
        return ranked_rows(snapshot, findings_of(snapshot, rules, self.dismissed))


def _group_key(row: FindingRow) -> str:
    return f"{row.harm.name} {row.worst.rule}: {row.worst.cause}"


def _is_undone_review(row: FindingRow) -> bool:
    return RULES[row.worst.rule].is_about_review


class HealthView(Listing[FindingRow]):
    label = HEALTH
    legend = "✗ error  ⚠ warning  · note  ×3 three findings with one cause"

    def __init__(self, backend: Backend, loaded: Loaded) -> None:
        super().__init__(backend, loaded)
        self.filter = _Filter()
        self._found: list[FindingRow] = []
        self._checked_snapshot = loaded.snapshot
        """The snapshot that `_found` comes from."""
        self._checked_filter: _Filter | None = None
        """The filter that `_found` comes from. It is None until the first check ends."""
        self._open_groups: set[str] = set()
        self._undone_keys: set[str] = set()
        """The keys of the rows that say that a review was undone."""
        self._previewed: Finding | None = None
        self._preview: Plan | str = ""
        """The plan for fixing `_previewed`, or the error that planning gave."""
        self._is_check_slow = False
        self._check_timer: Timer | None = None
        self._checker = Coalescer(self, self._run_rules)
        self._planner = Coalescer(self, self._plan_fix)

    @property
    def context(self) -> str:
        keys = self.rows.chosen_keys
        return UNDONE if keys and keys <= self._undone_keys else HEALTH

    @property
    def badge(self) -> str:
        serious = [
            row for row in self._found if any(each.severity is not Severity.NOTE for each in row.findings)
        ]
        if self.filter.dismissed or not serious:
            return ""
        if any(row.worst.severity is Severity.ERROR for row in serious):
            return f"{len(serious)}!"
        return str(len(serious))

    @property
    def finding(self) -> Finding | None:
        """The finding under the cursor. It is None on a group."""
        row = self.rows.current
        return row.worst if row and not row.is_group else None

    @property
    def _chosen_rows(self) -> list[FindingRow]:
        """The rows that a key acts on. An undone review is left out if other findings are selected too."""
        others = [row for row in self.rows.chosen if not _is_undone_review(row)]
        return others or self.rows.chosen

    @property
    def chosen_findings(self) -> list[Finding]:
        return list(dict.fromkeys(finding for row in self._chosen_rows for finding in row.findings))

    @property
    def memory(self) -> Memory | None:
        return memory_of_finding(self.snapshot, self.rows.current.worst) if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        by_ref = {}
        for finding in self.chosen_findings:
            memory = memory_of_finding(self.snapshot, finding)
            if memory:
                by_ref[memory.ref] = memory
        return list(by_ref.values())

    @property
    def line_to_edit(self) -> int:
        row, memory = self.rows.current, self.memory
        if row and memory and row.worst.path == memory.path:
            return max(1, row.worst.line - memory.line + 1)
        return 1

    @property
    def row_path(self) -> str:
        return self.rows.current.worst.path if self.rows.current else ""

    @property
    def profile(self) -> Profile | None:
        """The profile that the row is about, as a finding on the budget is."""
        name = self.rows.current.worst.other if self.rows.current else ""
        return next((profile for profile in self.snapshot.profiles if profile.name == name), None)

    @property
    def _is_up_to_date(self) -> bool:
        return self._checked_snapshot is self.snapshot and self._checked_filter == self.filter

    @property
    def _needs_preview(self) -> bool:
        finding = self.finding
        if finding is None or finding is self._previewed:
            return False
        return finding.is_fixable and not self.filter.dismissed

    @property
    def subject(self) -> object:
        if not self._is_up_to_date or (self._needs_preview and not self.rows.marked):
            return None
        return super().subject

    @property
    def shown_plan(self) -> Plan | None:
        """The plan that is on screen, if it is for the finding under the cursor."""
        if self._previewed is self.finding and isinstance(self._preview, Plan):
            return self._preview
        return None

    @property
    def chosen_rules(self) -> tuple[str, ...]:
        return tuple(sorted({row.worst.rule for row in self._chosen_rows}))

    @property
    def chosen_ids(self) -> tuple[str, ...]:
        return self._ids_of(self.chosen_findings)

    @property
    def ids_of_chosen_rules(self) -> tuple[str, ...]:
        """The ids of every listed finding that has the rule of a chosen one."""
        rules = self.chosen_rules
        return self._ids_of([each for row in self._found if row.worst.rule in rules for each in row.findings])

    def _ids_of(self, findings: Sequence[Finding]) -> tuple[str, ...]:
        """Return the ids as at the check, so that a finding whose text has changed is left alone."""
        return tuple(finding_id(self._checked_snapshot, finding) for finding in findings)

    @property
    def can_fold(self) -> bool:
        return self.rows.current is not None and self.rows.current.is_group

    @property
    def is_on_member(self) -> bool:
        return isinstance(self.rows.current, _Member)

    def toggle_fold(self) -> None:
        """Open or close the group that the cursor is on, or in."""
        assert self.rows.current
        key = _group_key(self.rows.current)
        self.rows.select(key)
        self._open_groups ^= {key}
        self.rebuild()

    def row_key(self, item: FindingRow) -> str:
        finding = item.worst
        if item.is_group:
            return _group_key(item)
        return f"{finding.rule} {finding.path} {finding.subject or finding.line} {finding.other}"

    def draw_row(self, item: FindingRow) -> tuple[Text, Text]:
        finding = item.worst
        mark = (f"{SEVERITY_MARKS[finding.severity]} ", finding.severity)
        if item.is_group:
            # The cause says more than the rule's name, which a narrow list may cut off.
            left = Text.assemble(mark, line(finding.cause), (f" {finding.rule}", "muted"))
        elif isinstance(item, _Member):
            left = Text.assemble(("  ↳ ", "faint"), line(finding_title(self.snapshot, finding)))
        else:
            title = line(finding_title(self.snapshot, finding))
            left = Text.assemble(mark, (f"{finding.rule} ", "muted"), title)
        tags = []
        if any(each.is_fixable for each in item.findings):
            tags.append(Text("fix", "met"))
        if item.is_group:
            tags.append(Text(f"×{len(item.findings):,}", "key"))
        return left, Text(" ").join(tags)

    def filter_options(self) -> list[FilterOption]:
        return [
            filter_option(self.filter, "the weaker rules too", all_rules=True),
            filter_option(self.filter, "dismissed findings", dismissed=True),
            *field_options(self.filter, "rule", (each.rule for row in self._found for each in row.findings)),
        ]

    def show_only(self, rule: str) -> None:
        self._open_groups.clear()
        self.rows.set_rows([])  # so that the cursor starts at the top
        self.set_filter(_Filter(rule=rule))

    @property
    def _listed(self) -> list[FindingRow]:
        return [row for row in self._found if self.filter.rule in ("", row.worst.rule)]

    def opened(self) -> None:
        self.rebuild()

    def build_rows(self) -> Sequence[FindingRow | Group]:
        count = sum(len(row.findings) for row in self._listed)
        if not self._is_up_to_date:
            self._request_check()
            self.rows.set_title("Checking…")
            self.rows.empty_text = ""
        elif self.filter.rule:
            self.rows.set_title(f"{counted(count, 'finding')} · only {self.filter.rule}")
            self.rows.empty_text = f"None of this kind is left. {key_for('back')} shows the others."
        elif self.filter.dismissed:
            self.rows.set_title(counted(count, "dismissed finding"))
            self.rows.empty_text = f"Nothing has been dismissed. {key_for('back')} goes back."
        elif self.filter.all_rules:
            self.rows.set_title(f"{counted(count, 'finding')}, all rules")
            self.rows.empty_text = "All is well: no rule has a finding."
        else:
            self.rows.set_title(counted(count, "finding"))
            self.rows.empty_text = f"All is well. Press {key_for('filter')} to run the weaker rules too."
        rows = list(self._with_open_groups())
        self._undone_keys = {self.row_key(row) for row in rows if _is_undone_review(row)}
        return with_headings(rows, lambda row: row.harm.value)

    def _with_open_groups(self) -> Iterator[FindingRow]:
        for row in self._listed:
            yield row
            # With only one rule listed, its groups start open.
            is_open = (_group_key(row) in self._open_groups) != bool(self.filter.rule)
            if row.is_group and is_open:
                yield from (_Member(row.harm, (finding,)) for finding in row.findings)

    def _request_check(self) -> None:
        """Have the rules run. While the tab is hidden, a slow check waits for a pause in the changes."""
        if self._check_timer:
            self._check_timer.stop()
        if not self.display and len(self.snapshot.memories) > _BACKGROUND_CHECK_LIMIT:
            return
        if self.display or not self._is_check_slow:
            self._checker.request()
        else:
            self._check_timer = self.set_timer(_QUIET_SECONDS, self._checker.request)

    async def _run_rules(self) -> None:
        if self._is_up_to_date:
            return
        snapshot, wanted = self.snapshot, self.filter
        started = time.process_time()
        if not self.display:  # nobody is waiting, so the default rules run as a chore
            await self.backend.findings(snapshot)
        self._found = await in_background(lambda: wanted.rows_of(snapshot))
        self._is_check_slow = time.process_time() - started > _SLOW_CHECK_SECONDS
        self._checked_snapshot = snapshot
        self._checked_filter = wanted
        self.rebuild()
        self.post_message(self.Changed())

    async def _plan_fix(self) -> None:
        finding = self.finding
        if finding is None:
            return
        intent = Fix((finding.rule,), self._ids_of([finding]))
        try:
            self._preview = await self.backend.run(lambda curator: curator.plan(intent))
        except MemtuiError as error:
            self._preview = str(error)
        self._previewed = finding
        self.show_detail()

    def show_detail(self) -> None:
        if self.display and self._needs_preview:
            self._planner.request()
        super().show_detail()

    def detail_title(self, item: FindingRow) -> str:
        return item.worst.rule

    def detail_page(self, item: FindingRow) -> Iterator[RenderableType]:
        """Yield what is wrong, the evidence and what the keys do. The rest may be below a small screen."""
        finding = item.worst
        mark = SEVERITY_MARKS[finding.severity]
        if item.is_group:
            yield marked(mark, finding.severity, f"{counted(len(item.findings), 'finding')}: {finding.cause}")
            yield from member_lines(item.findings[:1])
        else:
            yield place_line(finding)
            yield marked(mark, finding.severity, finding.message)
            yield from quoted_line(self.snapshot, finding)
        if self.filter.dismissed:
            yield from self._dismissal_lines(finding)
        else:
            yield from key_lines(item.findings)
        yield labelled("why", RULES[finding.rule].why)
        if item.is_group:
            yield Divider("The others")
            yield from member_lines(item.findings[1:])
        else:
            yield from self._details_of(finding)

    def _dismissal_lines(self, finding: Finding) -> Iterator[RenderableType]:
        entry = dismissals(self.snapshot).get(finding_id(self.snapshot, finding))
        if entry:
            yield labelled("dismissed", f"by {entry.actor_name} on {entry.time:%Y-%m-%d}: {entry.reason}")

    def _details_of(self, finding: Finding) -> Iterator[RenderableType]:
        yield from comparison_lines(self.snapshot, finding, self.detail.size.width >= _SIDE_BY_SIDE_WIDTH)
        preview = self._preview if finding is self._previewed else ""
        if isinstance(preview, Plan):
            yield Divider("The fix")
            yield from plan_page(preview)
        elif preview:
            yield marked("✗", "blocked", preview)
        elif finding.other not in self.snapshot.by_ref:
            yield from source_around(self.snapshot, finding)
