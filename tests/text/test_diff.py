"""Comparing two texts, and a memory's own past."""

import textwrap

import pytest

PROSE = (
    "The importer reads every row, checks the totals against the header and only then writes to the ledger."
)


def diff(store, old, new, *options):
    store.write("memory/scratch/a.md", old)
    store.write("memory/scratch/b.md", new)
    return store.run("diff", "a", "b", *options).out.split("\n")[2:-1]


def test_changed_words_are_marked(native):
    assert diff(native, "Wait 30 seconds, then stop.\n", "Wait 45 seconds, then give up.\n") == [
        "- Wait [-30-] seconds, then [-stop-].",
        "+ Wait {+45+} seconds, then {+give up+}.",
    ]


@pytest.mark.parametrize("prefix", ["", "- ", "> "])
def test_rewrapped_prose_is_not_a_change(native, prefix):
    indent = {"- ": "  "}.get(prefix, prefix)
    old, new = (textwrap.fill(PROSE, n, initial_indent=prefix, subsequent_indent=indent) for n in (30, 70))
    assert diff(native, old, new.replace("\n", "\r\n"))[0].startswith("They differ only in wrapping")


def test_in_code_and_in_chinese_small_changes_show(native):
    assert diff(native, "```\nif a:\n  b\n```\n", "```\nif a:\nb\n```\n")[-3].startswith("-")
    assert (
        diff(native, "部署前必须运行测试。\n", "部署后必须\n运行测试。\n")[0] == "- 部署[-前-]必须运行测试。"
    )


def test_long_equal_runs_are_folded(native):
    items = "".join(f"- item {number}\n" for number in range(20))
    new = items.replace("item 10", "item ten")
    lines = diff(native, items, new)
    assert (lines[0], lines[1], lines[-1]) == (
        "  ⋯ 9 paragraphs the same",
        "  - item 9",
        "  ⋯ 8 paragraphs the same",
    )
    assert len(diff(native, items, new, "--full")) == 21


def test_metadata_is_apart(native):
    old, new = "---\nload: never\n---\n# T\n**By:** Kim\n\nText\n", "# T\n**By:** Lee\n\nText\n"
    assert diff(native, old, new) == ["~ load: never → (none)", "~ by: Kim → Lee", "The text is the same."]


def test_side_by_side(native):
    [line] = diff(native, "Wait 30 s\n", "Wait 45 s\n", "--side-by-side")
    assert line.split() == ["Wait", "[-30-]", "s", "|", "Wait", "{+45+}", "s"]


def test_a_memorys_versions_come_from_the_audit_log_without_git(squad):
    for old, new in (("Thursday", "Wednesday"), ("Monday", "Tuesday")):
        text = squad.ask("show", "ship-on")["text"].replace(old, new)
        squad.do("edit", "ship-on", "--text", text, "--reason", f"To {new}")
        squad.append(".squad/decisions.md", f"\n### 2030-06-01: About {new}\n**By:** Otto\n")
    squad.do("archive", "ship-on")
    versions = squad.ask("history", "ship-on")["versions"]
    assert [(v["who"], v["why"]) for v in versions] == [
        ("Wren", None),
        ("Pat Tester", "To Wednesday"),
        ("Pat Tester", "To Tuesday"),
    ]
    assert "from {+Tuesday+} to {+Wednesday+}" in squad.run("diff", "ship-on@1", "ship-on@3").out


def test_a_memorys_versions_come_from_git_too(native):
    for count in ("one", "two"):
        native.note("decisions/d", "Workers", f"Run {count}.")
        native.commit_all(f"Say {count}")
    native.note("decisions/d", "Workers", "Run three.")
    assert [v["why"] for v in native.ask("history", "d")["versions"]] == ["Say one", "Say two", None]
    assert "+ Run {+three+}." in native.run("diff", "d").out
    assert "has no version 9" in native.run("diff", "d@9", "d").err
