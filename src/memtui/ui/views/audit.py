"""The audit log, newest first, beside each entry's diffs."""

from rich.text import Text
from textual.app import ComposeResult

from memtui.model.audit import AuditEntry
from memtui.queries.governance.audit_log import AuditFilter, audit_entries
from memtui.ui.backend import Backend, Loaded
from memtui.ui.render.audit import entry_page, entry_row
from memtui.ui.views.view import View
from memtui.ui.widgets.row_list import RowList

_WIDE = 54


class AuditView(View):
    label = "Audit"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._list: RowList[AuditEntry] = RowList(lambda entry: entry.id, self._draw, id="entries")
        self.filter = AuditFilter()

    def compose(self) -> ComposeResult:
        yield self._list.add_class("lists")
        yield self.detail

    @property
    def rows(self) -> RowList[AuditEntry]:
        return self._list

    def _draw(self, entry: AuditEntry) -> tuple[Text, Text]:
        assert self.loaded
        return entry_row(self.loaded.snapshot.context.audit, entry, self._list.size.width >= _WIDE)

    def show(self, loaded: Loaded, by_others: bool) -> None:
        self.loaded = loaded
        if self.display:
            self.rebuild()

    def opened(self) -> None:
        """The cursor starts on the newest entry, which is what one comes here to see."""
        self._list.set_rows([])
        self.rebuild()

    def set_filter(self, wanted: AuditFilter) -> None:
        self.filter = wanted
        self.rebuild()

    def clear_filters(self) -> None:
        self.set_filter(AuditFilter())

    def rebuild(self) -> None:
        if not self.loaded:
            return
        entries = audit_entries(self.loaded.snapshot.context.audit, self.filter)
        chosen = self.filter.describe()
        self._list.empty_text = "No entry matches. Esc clears the filter."
        if not chosen:
            self._list.empty_text = (
                "No changes yet. Each one that you make is recorded here, and can be undone."
            )
        self._list.set_rows(entries)
        self._list.set_title(f"Audit {len(entries)}" + (chosen and f" · only {chosen}"))
        self.describe()

    def describe(self) -> None:
        entry = self._list.current
        if entry is None or not self.loaded:
            self.detail.show("", tuple)
        else:
            log = self.loaded.snapshot.context.audit
            self.detail.show(entry.action, lambda: entry_page(log, entry), entry.id)
