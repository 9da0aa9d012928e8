"""Say what counts as approved in a store that release 5b53baa accepted, which watched fewer files.

The files that it did not see are taken as they were at its last approval, which git knows. Without git
they are taken as they are. A bare `memtui accept` puts them in the audit log, and then none of this runs.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from memtui.layouts.first_release import was_watched
from memtui.layouts.registry import detect_layouts
from memtui.model.approvals import Approvals, TextKind, is_wide, kind_of
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.layer import Layer
from memtui.model.memory import Memory
from memtui.model.paths import CONFIG_PATH
from memtui.model.ports import Commit
from memtui.model.proposal import Approved
from memtui.model.snapshot import StoreContext
from memtui.snapshot.governed import as_approved, governed
from memtui.snapshot.reading import read_files


class NarrowWatch:
    """It lives as long as the open store, so that a commit is read only once."""

    def __init__(self) -> None:
        self._texts_by_commit: dict[str, Sequence[Memory]] = {}

    def with_assumed(self, context: StoreContext) -> StoreContext:
        """Return the context with the texts that count as approved though the log does not have them."""
        if not context.watch.is_narrow:
            return context
        entries = list(takewhile(lambda entry: not is_wide(entry), context.audit.entries))
        approvals = Approvals(context.trust).replay(entries, context.approved_text)
        last = next((entry for entry in reversed(entries) if _is_approval(context, approvals, entry)), None)
        commit = context.history.added_in(last.path) if last else None
        texts = self._texts_at(context, commit) if commit else self._texts_now(context)
        return replace(context, assumed=tuple(_not_seen(texts, list(approvals.texts.values()))))

    def _texts_at(self, context: StoreContext, commit: Commit) -> Sequence[Memory]:
        if commit.sha not in self._texts_by_commit:
            config = replace(context.config, home_files=False)
            at_commit = replace(context, files=context.history.files_at(commit), config=config)
            shared = _tools_texts(at_commit)
            self._texts_by_commit[commit.sha] = [*shared, *_private_texts(context)]
        return self._texts_by_commit[commit.sha]

    def _texts_now(self, context: StoreContext) -> Sequence[Memory]:
        """The approval is not committed, so take each file from the last commit if that has it."""
        head = context.history.resolve("HEAD")
        committed = self._texts_at(context, head) if head else ()
        paths = {text.path for text in committed}
        return [*committed, *(text for text in _tools_texts(context) if text.path not in paths)]


def _is_approval(context: StoreContext, approvals: Approvals, entry: AuditEntry) -> bool:
    if entry.damage or entry.undoes or not entry.attestations:
        return False
    return not approvals.authority.objection(entry, Layer.POLICY, CONFIG_PATH, context.trust)


def _tools_texts(context: StoreContext) -> list[Memory]:
    """List the governed texts, without those of a primary layout. They are many, and were always watched."""
    context = replace(context, audit=AuditLog())
    layouts = [layout for layout in detect_layouts(context) if not layout.is_primary]
    paths = [path for layout in layouts for path in layout.paths()]
    return governed(read_files(context, only=paths).snapshot)


def _private_texts(context: StoreContext) -> list[Memory]:
    """List the texts that no commit has, as they are now."""
    texts = _tools_texts(context)
    private = context.private_files({text.path for text in texts})
    return [text for text in texts if text.path in private]


def _not_seen(texts: Sequence[Memory], approved: Sequence[Approved]) -> list[Approved]:
    approved_paths = {text.path for text in approved}
    approved_ids = {text.id for text in approved}
    watched = {text.path for text in texts if was_watched(text, approved_paths)}
    not_seen = []
    for text, record in zip(texts, as_approved(texts), strict=True):
        kind = kind_of(text)
        if text.id in approved_ids:
            continue
        is_only_title = kind is TextKind.REMAINDER and text.line == 1 and _is_title_or_empty(text.text)
        if text.path not in watched or is_only_title or kind is TextKind.LINK:
            not_seen.append(record)
    return not_seen


def _is_title_or_empty(text: str) -> bool:
    return text.count("\n") == 1 and text.startswith(("# ", "\n"))
