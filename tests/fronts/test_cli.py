"""The command line's contract: flags, JSON keys and exit codes."""

import pytest

import memtui
from support.store import Store


@pytest.mark.parametrize(
    ("verb", "keys"),
    [
        ("list", "id title layer path line status load tokens"),
        ("queue", "id title to hash blockers warnings"),
        ("budget", "profile bytes tokens limit files cut"),
        ("log", "id time actor action subjects reason"),
    ],
)
def test_reading_verbs_give_their_keys(squad, verb, keys):
    squad.do("add", "Something")
    assert set(keys.split()) <= squad.ask(verb)[0].keys()
    assert squad.run(verb).out.strip()


@pytest.mark.parametrize("name", ["api/limits", "memory/workstreams/api/limits.md", "limits", "api/l"])
def test_an_id_is_an_id_a_path_a_stem_or_a_prefix(native, name):
    native.note("workstreams/api/limits", "Limits")
    assert native.ask("show", name)["text"] == "# Limits\n\nSome text.\n"


def test_failures_have_their_codes(native):
    native.note("scratch/same-one", "One")
    native.note("scratch/same-two", "Two")
    failures = {
        ("show", "same"): (2, "ambiguous"),
        ("show", "nothing"): (1, "not-found"),
        ("promote", "same-one"): (2, "usage"),
        ("promote", "same-one", "--to", "policy", "--yes"): (1, "blocked"),
    }
    for arguments, expected in failures.items():
        result = native.run(*arguments, "--json")
        assert (result.code, result.json["error"]["code"]) == expected


def test_with_no_store_it_says_what_it_looked_for(empty):
    result = empty.run()
    assert result.code == 2
    assert all(word in result.err for word in (".squad/", ".memtui/", "memtui init", "memtui demo"))


def test_the_store_is_found_upward(squad):
    squad.write("src/deep/x.py", "")
    assert len(Store(squad.root / "src/deep").ask("queue")) == 1


def test_a_dry_run_prints_the_diff_and_writes_nothing(squad):
    before = squad.files(everything=True)
    assert "+++ b/.squad/decisions.md" in squad.run("approve", "wren-compress", "--dry-run").out
    assert squad.files(everything=True) == before


def test_off_a_terminal_a_persons_verb_needs_yes(squad):
    result = squad.run("approve", "wren-compress")
    assert result.code == 1 and "--yes" in result.err
    assert len(squad.ask("queue")) == 1


def test_a_files_text_cannot_drive_the_terminal(native):
    native.note("scratch/odd", "Odd \x1b]52;c;AAAA\x07 \u202e", author="\u200b")
    for arguments in (["list"], ["show", "odd"], ["promote", "odd", "--to", "decision", "--dry-run"]):
        result = native.run(*arguments)
        assert "⟦u001B⟧" in result.out
        assert not {"\x1b", "\x07", "\u202e", "\u200b"} & set(result.out + result.err)


@pytest.mark.parametrize("title", ["../../x", "CON", "long " * 60, "-rf", "日本語"])
def test_any_title_gives_a_safe_file_name(native, title):
    added = native.run("add", "--json", "--", title).json
    [path] = added["files"]
    assert path.startswith("memory/scratch/") and path.count("/") == 2 and len(path) < 100
    assert native.ask("show", added["id"])["title"] == title.strip()


def test_edit_replaces_one_entry_and_nothing_else(squad):
    before = squad.read(".squad/decisions.md")
    text = squad.ask("show", "ship-on-weekdays")["text"]
    squad.do("edit", "ship-on-weekdays", "--text", "-", stdin=text.replace("Thursday", "Wednesday"))
    assert squad.read(".squad/decisions.md") == before.replace("Thursday", "Wednesday")


def test_the_demo_is_dated_from_today_and_its_log_verifies(empty):
    empty.ask("demo", "shop")
    demo = Store(empty.root / "shop")
    listed = demo.run("list", "--json")
    assert listed.err == ""
    assert {memory["layer"] for memory in listed.json} == {
        "policy",
        "decision",
        "workstream",
        "scratch",
        "index",
    }
    assert max(memory["created"] or "" for memory in listed.json) == "2030-06-15"
    assert demo.run("log", "--verify").out.endswith(" 0 problems.\n")
    assert "not an empty folder" in empty.run("demo", "shop").err


def test_the_python_api_opens_a_store(squad):
    with memtui.Curator.open(squad.root) as curator:
        assert [item.proposal.title for item in curator.queue()] == ["Compress uploads"]


@pytest.mark.parametrize("config", ["budgets:\n\ttokens: 5\n", "budget:\n  tokens: 5\n"])
def test_an_answer_from_a_broken_config_comes_with_the_error(native, config):
    native.configure(config)
    assert "error: .memtui/config.yaml:" in native.run("budget").err


def test_search_matches_however_an_accent_was_typed(native):
    native.note("scratch/n", "Menu", "The cafe\u0301 is shut.")
    assert native.titles("caf\xe9") == ["Menu"]
