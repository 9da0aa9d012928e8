"""The findings, by rule and worst first, beside the Change that would mend each."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.engine.plan import Plan
from memtui.actions.health.fix import Fix
from memtui.errors import MemtuiError
from memtui.model.finding import Finding, Severity
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Snapshot
from memtui.queries.health.rules import RULES, dismissals, finding_id, findings_of
from memtui.text.content import split_end, split_lines
from memtui.text.display import counted, shorten
from memtui.ui.backend import Backend, Coalescer
from memtui.ui.render.comparison import comparison_page
from memtui.ui.render.parts import SEVERITY_MARKS, Divider, labelled, marked
from memtui.ui.render.plan import plan_page
from memtui.ui.styles import line
from memtui.ui.views.budget import named_profile
from memtui.ui.views.listing import Listing
from memtui.ui.widgets.row_list import Group

_CHECKED_UNASKED = 2000
"""In a store with more memories, the rules run only while this tab is open."""
_WIDE_ENOUGH_FOR_TWO = 60


class HealthView(Listing[Finding]):
    label = "Health"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.shows_dismissed = False
        self._checked: tuple[Snapshot, bool] | None = None
        self._findings: list[Finding] = []
        self._previewed: tuple[Finding, Plan | str] | None = None
        self._check = Coalescer(self, self._run_rules)
        self._preview = Coalescer(self, self._plan_current)

    @property
    def badge(self) -> str:
        serious = [f for f in self._findings if f.severity is not Severity.NOTE and not self.shows_dismissed]
        return str(len(serious) or "") + "!" * any(f.severity is Severity.ERROR for f in serious)

    @property
    def memory(self) -> Memory | None:
        return self._memory_of(self.rows.current) if self.rows.current else None

    @property
    def memories(self) -> list[Memory]:
        found = filter(None, map(self._memory_of, self.rows.chosen))
        return list({memory.ref: memory for memory in found}.values())

    @property
    def subject(self) -> object:
        """None while the findings are older than the store, or the fix is not previewed yet."""
        if self._checked != (self.snapshot, self.shows_dismissed):
            return None
        finding = self.rows.current
        needs_preview = finding and finding.is_fixable and not self.shows_dismissed and not self.rows.marked
        has_preview = self._previewed and self._previewed[0] is finding
        if needs_preview and not has_preview:
            return None
        return super().subject

    def _memory_of(self, finding: Finding) -> Memory | None:
        above = [
            memory for memory in self.snapshot.by_path.get(finding.path, ()) if memory.line <= finding.line
        ]
        return self.snapshot.by_ref.get(finding.subject) or (above[-1] if above else None)

    @property
    def profile(self) -> Profile | None:
        return named_profile(self.snapshot, self.rows.current.other) if self.rows.current else None

    @property
    def shown_plan(self) -> Plan | None:
        finding, plan = self._previewed or (None, "")
        return plan if finding is self.rows.current and isinstance(plan, Plan) else None

    def names_of(self, findings: Iterable[Finding]) -> tuple[str, ...]:
        """As they were found, so that one whose text has changed since is not ruled on."""
        assert self._checked
        return tuple(finding_id(self._checked[0], finding) for finding in findings)

    def key(self, item: Finding) -> str:
        return f"{item.rule} {item.path} {item.subject or item.line} {item.other}"

    def draw(self, item: Finding) -> tuple[Text, Text]:
        memory, name = self.snapshot.by_ref.get(item.subject), item.path.rpartition("/")[2]
        where = shorten(memory.title, 200) if memory else f"{name}: {item.message[:200]}"
        return Text.assemble((f"{SEVERITY_MARKS[item.severity]} ", item.severity), line(where)), Text(
            "fix" * item.is_fixable, "met"
        )

    def opened(self) -> None:
        self.rebuild()

    def toggle_dismissed(self) -> None:
        self.shows_dismissed = not self.shows_dismissed
        self.rebuild()

    def fill(self) -> Sequence[Finding | Group]:
        is_current = self._checked == (self.snapshot, self.shows_dismissed)
        if not is_current and (self.display or len(self.snapshot.memories) <= _CHECKED_UNASKED):
            self._check.request()
        words = counted(len(self._findings), "dismissed finding" if self.shows_dismissed else "finding")
        self.rows.set_title(words if is_current else "Checking…")
        nothing = (
            "Nothing has been dismissed. f goes back."
            if self.shows_dismissed
            else "All is well: no rule finds anything."
        )
        self.rows.empty_text = nothing if is_current else ""
        rows: list[Finding | Group] = []
        for rule, members in groupby(self._findings, lambda finding: finding.rule):
            group = list(members)
            rows += [Group(f"{rule} {len(group):,}"), *group]
        return rows

    async def _run_rules(self) -> None:
        wanted = (self.snapshot, self.shows_dismissed)
        if wanted != self._checked:
            self._findings = await asyncio.to_thread(findings_of, wanted[0], (), wanted[1])
            self._checked = wanted
            self.rebuild()
            self.post_message(self.Changed())

    async def _plan_current(self) -> None:
        if finding := self.rows.current:
            intent = Fix((finding.rule,), self.names_of([finding]))
            try:
                preview: Plan | str = await self.backend.run(lambda curator: curator.plan(intent))
            except MemtuiError as error:
                preview = str(error)
            self._previewed = (finding, preview)
            self.describe()

    def page(self, item: Finding) -> tuple[str, Iterable[RenderableType]]:
        is_planned = self._previewed is not None and self._previewed[0] is item
        if item.is_fixable and self.display and not self.shows_dismissed and not is_planned:
            self._preview.request()
        return item.rule, self._page(item, self._previewed[1] if self._previewed and is_planned else "")

    def _page(self, finding: Finding, preview: Plan | str) -> Iterator[RenderableType]:
        snapshot, rule = self.snapshot, RULES[finding.rule]
        yield line(f"{finding.path}:{finding.line}", "muted")
        yield marked(SEVERITY_MARKS[finding.severity], finding.severity, finding.message)
        yield labelled("why", rule.why)
        if self.shows_dismissed and (entry := dismissals(snapshot).get(finding_id(snapshot, finding))):
            yield labelled("dismissed", f"by {entry.actor_name} on {entry.time:%Y-%m-%d}: {entry.reason}")
        memory, other = snapshot.by_ref.get(finding.subject), snapshot.by_ref.get(finding.other)
        if memory and other and finding.rule in ("duplicate", "conflict"):
            yield Divider(
                f"- {other.layer}: {shorten(other.title, 24)}  + {memory.layer}: {shorten(memory.title, 24)}"
            )
            yield from comparison_page(
                other.body, memory.body, self.detail.size.width >= _WIDE_ENOUGH_FOR_TWO, True
            )
        if isinstance(preview, Plan):
            yield Divider(f"a: {rule.fix_label}")
            yield from plan_page(preview)
        elif preview:
            yield marked("✗", "blocked", preview)
        elif not other and (reading := snapshot.parsed_files.get(finding.path)) and reading.source:
            yield Divider()
            first = max(finding.line - 2, memory.line if memory else 1)
            for number, text in enumerate(split_lines(reading.source.content)[first - 1 : first + 30], first):
                yield marked(f"{number:>4}", "key" if number == finding.line else "faint", split_end(text)[0])
