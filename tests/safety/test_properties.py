"""What must hold for any text and any sequence of actions. Seeded; `make safety` tries many more."""

import os
import tempfile
from datetime import date
from pathlib import Path

from hypothesis import HealthCheck, example, given, settings, strategies as st

from memtui.layouts.inbox.incidents import read_incident
from memtui.layouts.inbox.messages import read_inbox_file
from memtui.layouts.native.memories import read_memory
from memtui.layouts.squad.reader import read_file
from memtui.layouts.squad.roles import role_of
from memtui.store.audit.diffs import parse_diffs, render_diffs
from memtui.store.audit.short_diffs import parse_body, render_body
from memtui.text.content import Text, split_lines
from memtui.text.diff import diff_file, with_short_hunks
from memtui.text.frontmatter import UnsafeEdit, read_header, set_keys
from memtui.text.header_repair import repair_header
from memtui.text.patch.apply import apply_diff
from memtui.text.short_diff.filling import filled
from memtui.text.short_diff.shortening import Sources, shortened
from memtui.text.spans import Haystack, Place
from support.effort import THOROUGH
from support.store import Store

EFFORT = int(os.environ.get("THOROUGH") or 0) * 30 or 1
TODAY = date(2030, 6, 15)


def tries(number):
    return settings(
        max_examples=number * EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


PIECES = [
    *(
        "---",
        "...",
        "",
        "",
        "  ",
        "text",
        "```",
        "~~~md",
        "> quote",
        "\t- tab",
        "  indented",
        "<!-- c -->",
        "⟦lf⟧",
    ),
    *("# Decisions", "# Decision: A", "## Context", "## Governance", "## Learnings", "### B", "#### C", "#"),
    *(
        "### 2030-05-01: D",
        "## 2030-13-40 E",
        "### F *(superseded by D)*",
        "## Root cause",
        "📌 Team update: G",
    ),
    *(
        "**By:** Kim",
        "**Date:** 2030-05-02",
        "- **Why**: so",
        '**Supersedes:** "B"',
        "**Status:** Superseded",
    ),
    *(
        "id: 007",
        "title: a: b",
        "globs: *.py",
        "tags:",
        "- x",
        "created: 0001-01-01",
        "expires: 9999-12-31",
        "k: [",
        "? :",
    ),
    *(
        "- 02:14Z [critical] kim: hi",
        "[low] 25:61 x:",
        "  need: more",
        "from: kim",
        "time: 9999-12-31T23:59-23:59",
    ),
]
lines = st.sampled_from(PIECES) | st.text(max_size=8)
documents = st.builds(
    lambda parts, last: "".join(line + end for line, end in parts) + last,
    st.lists(st.tuples(lines, st.sampled_from(["\n", "\n", "\n", "\r\n"])), max_size=25),
    st.sampled_from(["", "", "end"]),
)
headed = st.builds("---\n{}---\n{}".format, documents, documents) | documents
files = st.builds(lambda text, junk: text.encode("utf-8", "replace") + junk, headed, st.binary(max_size=3))


@tries(200)
@given(st.binary() | files | headed.map(lambda text: text.encode("utf-16", "replace")))
def test_decoding_loses_no_byte(data):
    assert Text.decode(data).encode() == data


@tries(300)
@given(documents, st.sampled_from(["decisions.md", "agents/kim/history.md", "agents/kim/charter.md"]))
def test_entries_are_exact_spans_and_no_line_is_in_two(content, path):
    memories = read_file(path, Text(content), *role_of(path), TODAY).memories
    source, pieces, done = split_lines(content), [], 0
    for memory in memories:
        start, count = memory.line - 1, len(source) if memory.line_count is None else memory.line_count
        own = "".join(source[start : start + count])
        assert start >= done and memory.text in (own, own + "\n")
        pieces += [*source[done:start], own]
        done = start + count
    assert "".join(pieces + source[done:]) == content
    assert len({memory.id for memory in memories}) == len(memories)


@tries(300)
@given(documents)
def test_each_line_of_a_day_file_is_in_exactly_one_message(content):
    messages = read_inbox_file("d.md", "2030-06-14.md", Text("first\n" + content)).work_items
    in_messages = [line for message in messages for line in split_lines(message.text)]
    assert in_messages == [line for line in split_lines("first\n" + content) if line.strip()]
    assert len({message.id for message in messages}) == len(messages)


@tries(300)
@given(files)
def test_no_file_makes_a_reader_fail_and_a_header_and_body_are_the_whole(data):
    text = Text.decode(data)
    [memory] = read_memory("memory", "memory/scratch/n.md", text, TODAY, 7).memories
    assert text.content[: read_header(text.content).body_start] + memory.body == memory.text == text.content
    assert read_incident("i.md", text).work_items[0].text == text.content
    assert all(message.id for message in read_inbox_file("m.md", "2030-06-14/m.md", text).work_items)


@tries(300)
@given(headed, st.text(min_size=1).map(str.strip).filter(lambda value: value not in ("", "~", "null")))
@example("---\nk: [\n---\n", "x")
@example("---\ncreated: 0001-01-01\n\r---\n\n...\n", "x")
@example("---\n\n  need: more\n---\n", "x")
@example("---\n  need: more\n  indented\n---\n", "x")
def test_setting_a_key_changes_no_other_key_and_no_byte_of_the_body(content, value):
    before = read_header(content)
    try:
        changed = set_keys(content, {"fresh": value})
    except UnsafeEdit:
        assert before.errors
        return
    after = read_header(changed)
    assert after.text("fresh") == value
    assert changed[after.body_start :] == content[before.body_start :]
    assert {**after.values, "fresh": ""} == {**before.values, "fresh": ""}


@tries(200)
@given(headed)
def test_a_repair_keeps_every_value(content):
    assert read_header(repair_header(content)).values == read_header(content).values


@tries(200)
@given(files, files)
def test_a_stored_diff_gives_back_the_bytes(old, new):
    before, after = Text(old.decode("utf-8", "surrogateescape")), Text(new.decode("utf-8", "surrogateescape"))
    diff = diff_file("f", before, after)
    assert parse_diffs(render_diffs([diff]), [diff.line_end]) == [diff.hunks]
    assert (apply_diff(diff, before), apply_diff(diff.inverted(), after)) == (after, before)


@tries(100)
@given(files, files, documents)
def test_a_short_diff_of_a_move_gives_back_the_bytes(old, new, moved):
    moved += "## Links\n[a](../b/c.md) [d](e.md) [f](https://g/h)\nA line that is long enough to be named.\n"
    elsewhere = split_lines(moved.replace("## ", "### ").replace("../b/", "").replace("\r\n", "\n"))
    before = Text(moved + old.decode("utf-8", "surrogateescape"))
    after = Text(new.decode("utf-8", "surrogateescape"))
    diff = diff_file("f", before, after)
    short = shortened(diff, [Sources([(Place("to: a; b", 1), elsewhere)])], [])
    [hunks] = parse_body(render_body([short]), [diff.line_end])
    file = Haystack(split_lines(after.content))
    assert filled(with_short_hunks(diff, hunks), lambda _: [Haystack(elsewhere)], file) == diff


def fresh_store():
    store = Store(Path(tempfile.mkdtemp()))
    store.write_squad()
    store.configure("")
    return store


@tries(20)
@given(documents, st.integers(0, 99))
def test_an_edit_changes_no_byte_outside_its_span(content, pick):
    store, path = fresh_store(), ".squad/decisions.md"
    store.write(path, (content + "\n### 2030-06-01: Last\nText.").encode("utf-8", "replace"))
    entries = [memory for memory in store.ask("list") if memory["path"] == path]
    if entries:
        shown, before = store.ask("show", entries[pick % len(entries)]["id"]), split_lines(store.read(path))
        store.do("edit", shown["id"], "--text", "-", stdin=shown["text"] + "Added.\n")
        start = shown["line"] - 1
        after, end = store.read(path), start + shown["text"].count("\n")
        assert after.startswith("".join(before[:end])) and after.endswith("".join(before[end:]))
        assert len(split_lines(after)) == len(before) + 1


JUSTIFICATION = ("--workstream", "wren", "--override", "--reason", "So")
ACTIONS = [
    *(
        ("promote", "{0}", "--to", layer, *JUSTIFICATION)
        for layer in ("scratch", "workstream", "decision", "policy")
    ),
    *((verb, "{0}") for verb in ("archive", "restore", "confirm", "extend", "pin", "used")),
    ("supersede", "{0}", "{1}", *JUSTIFICATION),
    ("shorten", "{0}", "--text", "# Short\n\n# Shorter\n", *JUSTIFICATION),
    ("edit", "{0}", "--text", "### 2030-06-01: Edited\nNew.\n"),
    ("propose", "{0}", "--to", "policy"),
    ("approve", "--all", *JUSTIFICATION),
    ("reject", "wren-compress", "--tell-author"),
    ("hold", "wren-compress"),
    ("incident", "open", "--from", "{0}"),
    ("close", "wren"),
    ("tidy",),
    ("fix",),
]


@tries(25 if THOROUGH else 6)
@given(
    files,
    documents,
    st.lists(
        st.tuples(st.sampled_from(ACTIONS), st.integers(0, 99), st.integers(0, 99)), min_size=2, max_size=6
    ),
)
@example(b"", "", [(("close", "wren"), 0, 0)] * 2)
def test_any_sequence_of_actions_undone_restores_the_bytes(note, entries, steps):
    store = fresh_store()
    store.write("memory/scratch/note.md", note)
    store.write(
        ".squad/decisions.md", (store.read(".squad/decisions.md") + entries).encode("utf-8", "replace")
    )
    store.note("workstreams/wren/2030-01-01", "Log")
    states = [store.files()]
    for action, *picks in steps:
        names = [memory["id"] for memory in store.ask("list")]
        result = store.run(
            *(word.format(*(names[pick % len(names)] for pick in picks)) for word in action),
            "--yes",
            "--json",
        )
        if result.code == 0 and result.json["entry"]:
            states.append(store.files())
        assert store.files() == states[-1]
    for earlier in reversed(states[:-1]):
        store.do("undo")
        assert store.files() == earlier
    assert store.run("log", "--verify").code == 0
