"""A long audit log is read from a cache, which never changes a result."""

import os
from pathlib import Path

import pytest

from memtui import Curator
from memtui.actions.lifecycle.archive import Archive
from memtui.model.audit import AuditLog
from memtui.store import audit_reader, signature
from memtui.store.audit import parsing


@pytest.fixture
def logged(squad, monkeypatch):
    """A store whose three entries are in the cache."""
    monkeypatch.setattr(audit_reader, "_MOST_UNSAVED", 1)
    monkeypatch.setattr(signature, "_FINE_TICK_NS", 0)
    squad.do("accept")
    squad.do("supersede", "ship-on", "--text", "# Ship daily\n\n**Why:** Speed.")
    squad.do("reject", "wren-compress", "--reason", "Too early")
    [cache] = Path.home().rglob("*.audit")
    cache.unlink()
    squad.run("list")
    return squad


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the entries that have been parsed."""
    paths = []
    parse_entry = parsing.parse_entry

    def counting(path, *texts):
        paths.append(path)
        return parse_entry(path, *texts)

    monkeypatch.setattr(parsing, "parse_entry", counting)
    return paths


def last_entry(store):
    return store.root / Curator(store.root).snapshot.context.audit.entries[-1].path


def test_cached_entries_are_not_parsed_and_still_show_and_undo(logged, parsed):
    from_cache = logged.ask("log", "--patch")
    assert parsed == []
    [cache] = Path.home().rglob("*.audit")
    cache.write_bytes(cache.read_bytes()[:-9] + b"different")
    assert logged.ask("log", "--patch") == from_cache
    assert len(parsed) == 3

    logged.do("undo")
    assert logged.has(".squad/decisions/inbox/wren-compress.md")
    assert len(parsed) == 4


def test_an_edit_that_keeps_the_size_and_the_time_is_noticed(logged):
    assert logged.run("check", "--rule", "audit-edited").code == 0
    path = last_entry(logged)
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Too early", b"Too risky"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "its reason was edited" in logged.run("check", "--rule", "audit-edited").out
    path.unlink()
    assert len(logged.ask("log")) == 2


def test_verify_reads_every_entry_again(logged, parsed):
    assert logged.run("log", "--verify").out == "3 entries checked, 0 problems.\n"
    assert len(parsed) == 3


def test_a_plan_leaves_the_records_as_they_were_and_an_added_entry_follows_a_successor(logged):
    def successors(log):
        return [new.subject.path for record in log.records.values() for new in record.successors]

    curator = Curator(logged.root)
    before = curator.snapshot.context.audit
    plan = curator.plan(Archive(("ship-daily",)))
    assert successors(before) == [".squad/decisions.md"]
    curator.apply(plan)
    after = curator.snapshot.context.audit
    assert successors(after) == successors(AuditLog(after.entries)) == [".squad/decisions-archive.md"]
    assert successors(before) == [".squad/decisions.md"]


def test_the_open_app_notices_that_a_cached_entry_is_deleted(logged):
    curator = Curator(logged.root)
    path = curator.snapshot.context.audit.entries[-1].path
    assert curator.knows([path])
    (logged.root / path).unlink()
    assert not curator.knows([path])
    assert len(curator.refresh(changed=[path]).context.audit.entries) == 2


def test_text_that_is_taken_out_of_an_entry_leaves_the_cache(logged):
    [cache] = Path.home().rglob("*.audit")
    assert b"Too early" in cache.read_bytes()
    path = last_entry(logged)
    path.write_bytes(path.read_bytes().replace(b"Too early", b""))
    logged.run("list")
    assert b"Too early" not in cache.read_bytes()
