"""What one person has seen of a project's memory. It is kept in their state folder, never in the store."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import msgspec

from memtui.errors import WriteFailed
from memtui.store.git.checkouts import checkout_of, project_of
from memtui.store.state_folder import state_folder
from memtui.text.content import Text
from memtui.text.secrets.redaction import Redaction

_SECONDS_TO_WAIT = 15
_SET_UP = """
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS state (json BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS texts (version TEXT PRIMARY KEY, data BLOB NOT NULL);
"""


class Damaged(Exception):
    """The baseline could not be read, and has been deleted."""


@dataclass
class Look:
    """What was seen on one branch."""

    time: datetime
    """When nothing new was left."""
    commit: str = ""
    """The commit that was checked out then."""
    head: str = ""
    """The commit that was checked out when the list was last made."""
    versions: dict[str, str] = field(default_factory=dict)
    """The version of each file, by which its text is found."""
    touched: set[str] = field(default_factory=set)
    kept: set[str] = field(default_factory=set)
    gap: str = ""
    is_assumed: bool = False
    """The person has not gone through the list yet, so `time` is memtui's choice."""


@dataclass
class Step:
    """One update of a Look, so that it can be taken back."""

    name: str
    branch: str
    before: Look
    """It has only the versions that the step replaced. That of a file that was not there is empty."""
    after: dict[str, str]
    time: datetime | None = None
    """The time of the Look afterwards. An older baseline does not have it."""
    kept: set[str] = field(default_factory=set)
    """The keys that the step added."""


@dataclass
class State:
    looks: dict[str, Look] = field(default_factory=dict)
    """By branch. The one that was used last comes last."""
    latest: dict[str, str] = field(default_factory=dict)
    """For each file that was kept or edited, the version that was seen last on any branch."""
    steps: list[Step] = field(default_factory=list)


class Baseline:
    """An open baseline. Nobody else can use it until it is closed."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        row = database.execute("SELECT json FROM state").fetchone()
        self._saved: bytes = row[0] if row else b""
        self.state = msgspec.json.decode(self._saved, type=State) if row else State()

    def text(self, version: str) -> Text | None:
        if not version:
            return None
        row = self._database.execute("SELECT data FROM texts WHERE version = ?", (version,)).fetchone()
        if not row:
            raise sqlite3.DatabaseError("a text is missing")
        return Text.decode(row[0])

    def add_texts(self, texts: Mapping[str, Text]) -> None:
        rows = ((version, text.encode()) for version, text in texts.items())
        self._database.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", rows)

    def save(self) -> None:
        """Write the state if it has changed, and delete the texts that it no longer names."""
        data = msgspec.json.encode(self.state)
        if data == self._saved:
            return
        self._database.execute("DELETE FROM state")
        self._database.execute("INSERT INTO state VALUES (?)", (data,))
        used = set(self.state.latest.values())
        for look in (*self.state.looks.values(), *(step.before for step in self.state.steps)):
            used.update(look.versions.values())
        stored = self._database.execute("SELECT version FROM texts").fetchall()
        unused = [row for row in stored if row[0] not in used]
        self._database.executemany("DELETE FROM texts WHERE version = ?", unused)


def baseline_path(root: Path, person: str) -> Path:
    return _folder(root) / f"{_digest(person)}.sqlite"


@contextmanager
def open_baseline(path: Path) -> Iterator[Baseline]:
    """Open or create a baseline. What is done to it is saved as a whole, or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.touch(mode=0o600)
        with _transaction(path) as database:
            baseline = Baseline(database)
            yield baseline
            baseline.save()
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        raise WriteFailed(f"cannot keep your last look in {path.parent}: {reason}") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError):
        path.unlink(missing_ok=True)
        raise Damaged from None


def purge_baselines(root: Path, redaction: Redaction) -> None:
    """Take a secret out of every baseline of a store. One that cannot be rewritten is deleted."""
    for path in _folder(root).glob("*.sqlite"):
        try:
            with _transaction(path) as database:
                for version, data in database.execute("SELECT version, data FROM texts").fetchall():
                    text = Text.decode(data)
                    if redaction.is_in(text.content):
                        cleared = replace(text, content=redaction.apply(text.content)).encode()
                        database.execute("UPDATE texts SET data = ? WHERE version = ?", (cleared, version))
        except sqlite3.Error:
            with suppress(OSError):
                path.unlink()


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)) as database:
        database.executescript(_SET_UP)
        database.execute("BEGIN IMMEDIATE")
        yield database
        database.execute("COMMIT")


def _folder(root: Path) -> Path:
    """Return the folder of a store's baselines. The worktrees of a clone share it."""
    store = project_of(root) / root.relative_to(checkout_of(root) or root)
    return state_folder() / "seen" / _digest(str(store))


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:24]
