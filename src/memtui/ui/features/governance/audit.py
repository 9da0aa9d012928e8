"""The Audit tab, which lists the changes newest first, and undo, redo and commit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from rich.console import RenderableType
from rich.text import Text

from memtui.actions.governance.undo import Redo, Undo
from memtui.curator.editor import save_export
from memtui.model.audit import AuditEntry
from memtui.queries.governance.audit_log import AuditFilter, audit_entries
from memtui.queries.inbox.markdown_export import log_markdown
from memtui.text.display import counted
from memtui.ui.action import AppScreen
from memtui.ui.clipboard import copy
from memtui.ui.dialogs.dialog import TextDialog
from memtui.ui.features.changes.deciding import take_back_keep
from memtui.ui.filtering import FilterOption, field_options
from memtui.ui.forms import REASON
from memtui.ui.key_hints import key_for
from memtui.ui.render.audit import entry_page, entry_row
from memtui.ui.render.parts import Divider, source_lines
from memtui.ui.terminal import with_terminal
from memtui.ui.view import Listing
from memtui.ui.view_names import AUDIT
from memtui.ui.widgets.row_list import Group
from memtui.ui.widgets.table import BY_TIME, Column

_WIDE_ROW = 54
_DAYS_IN_PERIOD = {"the last day": 1, "the last week": 7, "the last 30 days": 30}


class AuditView(Listing[AuditEntry]):
    label = AUDIT
    rebuilds_while_hidden = False
    filter = AuditFilter()

    @property
    def row_id(self) -> str:
        return self.rows.current.id if self.rows.current else ""

    @property
    def row_path(self) -> str:
        return self.rows.current.path if self.rows.current else ""

    def row_key(self, item: AuditEntry) -> str:
        return item.id

    def draw_row(self, item: AuditEntry) -> tuple[Text, Text]:
        return entry_row(self.snapshot.context.audit, item, self.rows.size.width >= _WIDE_ROW)

    def columns(self) -> Sequence[Column[AuditEntry]]:
        return [
            Column("time", lambda entry: entry.time, is_numeric=True, is_drawn=False, orders=BY_TIME),
            Column("action", lambda entry: entry.action, is_drawn=False),
            Column("files", lambda entry: len(entry.files), is_numeric=True, is_drawn=False),
            Column("person", lambda entry: entry.actor_name, width=10),
        ]

    def build_rows(self) -> Sequence[AuditEntry | Group]:
        entries = audit_entries(self.snapshot.context.audit, self.filter)
        filter_text = self.filter.describe()
        if filter_text:
            self.rows.set_title(f"Audit · {len(entries):,} · only {filter_text}")
            self.rows.empty_text = f"No entry matches. {key_for('back')} clears the filter."
        else:
            self.rows.set_title(f"Audit · {len(entries):,}")
            self.rows.empty_text = (
                "No changes yet. Each one that you make is recorded here, and can be undone."
            )
        return entries

    def detail_title(self, item: AuditEntry) -> str:
        return item.action

    def detail_page(self, item: AuditEntry) -> Iterable[RenderableType]:
        return entry_page(self.snapshot.context.audit, item)

    def opened(self) -> None:
        self.rows.set_rows([])  # so that the cursor starts on the newest entry
        self.rebuild()

    def filter_options(self) -> list[FilterOption]:
        now = self.snapshot.context.now
        entries = self.snapshot.context.audit.entries
        periods = [
            FilterOption(f"period: {period}", replace(self.filter, since=now - timedelta(days)))
            for period, days in _DAYS_IN_PERIOD.items()
        ]
        memory_ids = [subject.id for entry in entries for subject in entry.subjects]
        return [
            *periods,
            *field_options(self.filter, "actor", (entry.actor for entry in entries), label="person"),
            *field_options(self.filter, "action", (entry.action for entry in entries)),
            *field_options(self.filter, "memory", memory_ids),
        ]


def show_memory_entries(screen: AppScreen) -> None:
    assert screen.view.memory
    view = screen.get_view(AuditView)
    view.set_filter(AuditFilter(memory=screen.view.memory.id))
    screen.open_view(view)


def export_entries(screen: AppScreen) -> None:
    view = screen.get_view(AuditView)
    entries = view.rows.items
    report = log_markdown(screen.snapshot.context.audit, entries, view.filter, with_diffs=True)
    path = save_export(report, "audit")
    copy(screen.app, path)
    screen.tell(f"Exported {counted(len(entries), 'entry', 'entries')} to {path}")


def _entry_at_cursor(screen: AppScreen) -> AuditEntry | None:
    return screen.view.rows.current if isinstance(screen.view, AuditView) else None


async def undo(screen: AppScreen) -> None:
    """Undo the audit entry under the cursor. In any other view, undo the person's latest change."""
    if await take_back_keep(screen):
        return
    entry = _entry_at_cursor(screen)
    entry_id = entry.id if entry else ""
    await screen.review("undo", lambda values: Undo(entry_id, values["reason"]), [REASON])


async def redo(screen: AppScreen) -> None:
    """Redo the audit entry under the cursor if it is undone, or else the change that was undone last."""
    entry = _entry_at_cursor(screen)
    log = screen.snapshot.context.audit
    entry_id = entry.id if entry and log.is_undone(log.origin(entry)) else ""
    await screen.review("redo", lambda values: Redo(entry_id, values["reason"]), [REASON])


async def commit(screen: AppScreen) -> None:
    plan = await screen.backend.run(lambda curator: curator.plan_commit())
    if not plan.files:
        screen.tell("Nothing to commit: every audited change is in git.")
        return

    def page() -> Iterator[RenderableType]:
        yield from source_lines(plan.message)
        yield Divider(counted(len(plan.files), "file"))
        yield from source_lines("\n".join(plan.real_paths))

    def run_git() -> str:
        return screen.backend.run_blocking(lambda curator: curator.commit(plan))

    if await screen.ask(TextDialog("Commit to git", page, "commit")):
        sha = with_terminal(screen.app, run_git)  # a hook or a signing key may ask for input
        screen.tell(f"Committed {counted(len(plan.entries), 'change')} as {sha[:7]}.")
        await screen.reload(by_others=False)
