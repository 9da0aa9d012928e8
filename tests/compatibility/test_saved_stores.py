"""Stores and audit logs that a release wrote still open, verify and undo."""

import shutil

import pytest

from compatibility.saved import RELEASES, decode, describe, load, read_files, unpack

SAVED = {f"{path.parents[1].name}-{path.stem}": load(path) for path in sorted(RELEASES.glob("*/stores/*"))}
WITH_CHANGES = [name for name in SAVED if SAVED[name]["changes"]]


def open_saved(name, tmp_path):
    if name.endswith("-signed") and not shutil.which("ssh-keygen"):
        pytest.skip("signatures need ssh-keygen")
    return unpack(SAVED[name], tmp_path / "project"), SAVED[name]


def assert_verifies(store, now):
    entries = store.ask("log", "--verify", now=now)
    assert entries
    assert [problem for entry in entries for problem in entry["problems"]] == []


@pytest.mark.parametrize("name", SAVED)
def test_a_saved_store_opens_as_it_did_and_verifies(name, tmp_path):
    store, saved = open_saved(name, tmp_path)
    files = read_files(store)

    facts = describe(store, saved["now"])
    for verb, rows in saved["facts"].items():
        assert facts[verb] == rows, verb
    profiles = {row["profile"] for row in store.ask("budget", now=saved["now"])}
    assert profiles >= set(saved["profiles"])
    assert_verifies(store, saved["now"])
    assert read_files(store) == files

    shutil.rmtree(store.root / ".memtui/local")  # a clone does not have it
    assert_verifies(store, saved["now"])


@pytest.mark.parametrize("name", WITH_CHANGES)
def test_undoing_each_change_in_turn_restores_the_bytes(name, tmp_path):
    store, saved = open_saved(name, tmp_path)
    expected = read_files(store)

    for change in reversed(saved["changes"]):
        store.do("undo", change["entry"], now=saved["now"])
        for path, content in change["before"].items():
            if content is None:
                del expected[path]
            else:
                expected[path] = decode(content)
        assert read_files(store) == expected, change["arguments"]

    assert_verifies(store, saved["now"])
