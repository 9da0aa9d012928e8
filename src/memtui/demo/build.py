"""Build the sample store. Its past is played through the real actions, so its audit log is a true one."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from memtui.actions.engine.plan import Intent
from memtui.actions.governance.accept import Accept
from memtui.actions.health.fix import Fix
from memtui.actions.lifecycle.add import AddNote
from memtui.actions.lifecycle.review import MarkReviewed
from memtui.actions.queue.approve import Approve
from memtui.curator import environment
from memtui.curator.curator import Curator
from memtui.demo.code import CODE_AFTER, CODE_BEFORE, PULL_REQUEST_SUBJECT
from memtui.demo.history import ADA, DANA, past_events
from memtui.demo.sample import FILES, LATE_EDITS, LATE_FILES
from memtui.errors import GitFailed, MemtuiError, Refused, WriteFailed
from memtui.model.change import Actor
from memtui.store.git.repository import Git
from memtui.text.regex import Regex

_DAYS_AGO = Regex(r"\{d(\d+)\}")
_BEFORE_EACH_ENTRY = Regex(r"(?m)^(?=### )")
_NOTE_FOLDERS = ("memory/scratch/", "memory/workstreams/")
"""A file in these appears on its own date. All others are there before the first event."""


def build_demo(folder: Path | None) -> Path:
    """Build the sample store in a new or empty folder, or else in a temporary one. Return its root."""
    now = environment.now()
    if folder is None:
        folder = Path(tempfile.mkdtemp(prefix="memtui-demo-"), "sample-shop")
    root = folder.resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise Refused(f"{root} is not an empty folder; name a new one for the demo")
    _commit_early_files(root, now)
    _play_past_events(root, now)
    _add_unreviewed_changes(root, now)
    note = AddNote("HEAD", "Reconciliation must wait for the stock import", "They lock the same table.")
    with suppress(MemtuiError):  # a note on a commit needs git
        _apply(root, ADA, note, now)
    return root


def _commit_early_files(root: Path, now: datetime) -> None:
    """Make a few commits from before the team used memtui, so that the growth chart has a past."""
    _write(root, CODE_BEFORE, now.date())
    for days_ago in (36, 29, 26):
        _write(root, _files_as_of(days_ago), now.date())
        _commit(root, DANA, now - timedelta(days=days_ago), "Add to the sample shop's memory")
    for path in CODE_BEFORE:
        (root / path).unlink()
    (root / "tools").rmdir()
    _write(root, CODE_AFTER, now.date())
    _commit(root, DANA, now - timedelta(days=26), PULL_REQUEST_SUBJECT)


def _play_past_events(root: Path, now: datetime) -> None:
    """Apply each event after writing the files that existed by then, and then write the other files."""
    unwritten = {path: text for path, text in FILES.items() if path not in LATE_FILES}
    for position, (days_ago, actor, intent) in enumerate(past_events()):
        existing = _files_as_of(days_ago)
        due = [path for path in unwritten if path in existing or not path.startswith(_NOTE_FOLDERS)]
        _write(root, {path: unwritten.pop(path) for path in due}, now.date())
        # The minutes keep the events of one day in order.
        when = now - timedelta(days=days_ago, minutes=300 - 7 * position)
        _apply(root, actor, intent, when)
        if isinstance(intent, Accept | Approve | MarkReviewed):
            _commit(root, actor, when, "Curate the sample shop's memory")
    _write(root, unwritten, now.date())
    yesterday = now - timedelta(hours=25)
    _apply(root, DANA, Fix(("orphan",)), yesterday)
    _commit(root, DANA, yesterday, "Add the sample shop's memory")


def _add_unreviewed_changes(root: Path, now: datetime) -> None:
    """Commit what an agent changed outside memtui."""
    files = {path: FILES[path].replace(old, new) for path, (old, new) in LATE_EDITS.items()}
    files |= {path: FILES[path] for path in LATE_FILES}
    _write(root, files, now.date())
    _commit(root, Actor("ada", "ada@example.com"), now - timedelta(hours=1), "Update billing's notes")


def _files_as_of(days_ago: int) -> dict[str, str]:
    """Return the files that existed by then, without the entries that were added later."""
    files = {}
    for path, text in FILES.items():
        parts = _BEFORE_EACH_ENTRY.split(text)
        if _existed(path + parts[0], days_ago):
            files[path] = "".join(part for part in parts if _existed(part, days_ago))
    return files


def _existed(text: str, days_ago: int) -> bool:
    """Return whether the first date in a text is at least that old. A text with no date always existed."""
    match = _DAYS_AGO.search(text)
    return match is None or int(match[1]) >= days_ago


def _commit(root: Path, author: Actor, when: datetime, message: str) -> None:
    with suppress(GitFailed):  # the demo works without git, as any store does
        Git(root).commit_sample(author, when, message)


def _write(root: Path, files: Mapping[str, str], today: date) -> None:
    try:
        for path, text in files.items():
            file = root / _fill_in_dates(path, today)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_fill_in_dates(text, today).encode())
    except OSError as error:
        raise WriteFailed(f"cannot write the demo in {root}: {error.strerror}") from None


def _apply(root: Path, actor: Actor, intent: Intent, when: datetime) -> None:
    curator = Curator(root, actor, lambda: when)
    curator.apply(curator.plan(intent))


def _fill_in_dates(template: str, today: date) -> str:
    return _DAYS_AGO.sub(lambda match: str(today - timedelta(days=int(match[1]))), template)
