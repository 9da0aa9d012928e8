"""OpenClaw, tiered folders, AGENTS.md, Cursor, Cline, and folders that the config describes."""

from pathlib import Path

import pytest

from support.store import Store

MEMORY = (
    "# Memory\n\n## People\n\n- Sam likes tea.\n- Lee is in Oslo.\n  Since May.\n\n## The boat\n\nIt leaks.\n"
)
ADVISORY = ("--to", "policy", "--enforced-by", "review", "--source", "x:1", "--why", "So")


def layers(store):
    return {memory["title"]: (memory["layer"], memory["load"]) for memory in store.ask("list")}


@pytest.fixture
def claw(empty):
    for name in ("AGENTS", "SOUL", "IDENTITY"):
        empty.write(f"{name}.md", f"# {name.title()}\n\nText.\n")
    empty.write("MEMORY.md", MEMORY)
    empty.write("memory/2030-06-14.md", "# Friday\n\n- Rain.\n")
    empty.write("memory/dreaming/deep/2030-06-14.md", "# Not ours\n")
    return empty


def test_openclaw_has_its_layers_and_agents_md_is_one_memory(claw):
    assert len(claw.ask("list")) == 7
    assert layers(claw) == {
        **dict.fromkeys(["Agents", "Soul", "Identity"], ("policy", "always")),
        **dict.fromkeys(["Sam likes tea.", "Lee is in Oslo.", "The boat"], ("decision", "always")),
        "Friday": ("scratch", "on-demand"),
    }
    assert claw.loaded("openclaw") == ["AGENTS.md", "SOUL.md", "IDENTITY.md", "MEMORY.md"]
    assert "holds another tool's memory" in claw.refusal("init")


def test_an_item_leaves_its_list_and_goes_back_to_it(claw):
    claw.do("archive", "lee-is")
    assert claw.read("MEMORY.md") == MEMORY.replace("- Lee is in Oslo.\n  Since May.\n", "")
    claw.do("restore", "lee-is")
    assert claw.read("MEMORY.md") == MEMORY


def test_openclaw_cuts_the_middle_of_a_file_and_then_whole_files(claw):
    claw.write("SOUL.md", "".join(f"line {number:04}\n" for number in range(3000)))
    cut = [line["line"] for line in claw.ask("budget", "--profile", "openclaw")[0]["cut"]]
    assert 1490 < cut[0] <= 1500 and 2500 <= cut[-1] < 2510 and len(cut) == cut[-1] - cut[0] + 1
    Store(Path.home()).write(
        ".openclaw/openclaw.json", "{agents: {defaults: {\n bootstrapTotalMaxChars: 20020, // low\n}}}"
    )
    assert "Sam likes tea" not in claw.run("context", "--profile", "openclaw").out
    assert {cap["name"]: cap["basis"] for cap in claw.ask("caps")}[
        "openclaw.total_size"
    ] == "the tool's own setting"


def test_a_fact_noted_on_three_days_is_suggested_once(claw):
    days = {
        10: "- 09:10 The staging server restarts at midnight.",
        11: "- staging server restarts at midnight",
        13: "* The staging server restarts at midnight",
    }
    for day, line in days.items():
        assert claw.ask("queue") == []
        claw.write(f"memory/2030-06-{day}.md", f"# Day\n\n{line}\n- Lunch.\n")
    [item] = claw.ask("queue")
    assert item["evidence"] == "noted on 3 days, from 2030-06-10 to 2030-06-13"
    claw.do("approve", item["id"])
    assert claw.read("MEMORY.md").startswith(MEMORY + "\n## The staging server restarts at midnight\n")
    assert claw.ask("queue") == [] and "midnight" in claw.read("memory/2030-06-13.md")


def test_openclaws_old_notes_are_rolled_up_where_it_can_still_search_them(claw):
    claw.do("tidy", now="2030-09-01T00:00Z")
    assert "- Rain." in claw.read("memory/archive/2030-06.md")


def test_tiered_folders(empty):
    for day in (13, 14, 15):
        empty.write(f"memory/daily/2030-06-{day}.md", f"# Day {day}\n")
    for path in ("memory/facts/tea", "memory/projects/boat", "memory/feedback/tone", "SOUL"):
        empty.write(f"{path}.md", f"# {path.rpartition('/')[2]}\n\nAlways keep the answers short.\n")
    empty.write("MEMORY.md", MEMORY)
    found = layers(empty)
    assert [found[title] for title in ("Day 13", "tea", "boat", "tone", "The boat")] == [
        *[("scratch", "on-demand"), ("workstream", "on-demand"), ("workstream", "on-demand")],
        *[("workstream", "always"), ("decision", "always")],
    ]
    cron = ["memory/daily/2030-06-14.md", "memory/daily/2030-06-15.md", "memory/feedback/tone.md", "SOUL.md"]
    assert (empty.loaded("tiered:cron"), empty.loaded("tiered:main")) == (cron, [*cron, "MEMORY.md"])
    empty.do("demote", "the-boat", "--to", "workstream", "--workstream", "boat")
    empty.do("add", "A hunch", agent="kim")
    assert empty.has("memory/projects/boat/the-boat.md") and "A hunch" in empty.read(
        "memory/daily/2030-06-15.md"
    )
    assert [item["title"] for item in empty.ask("queue")] == ["tone"]


def test_an_editors_backup_of_todays_log_does_not_load(empty):
    empty.write("memory/daily/2030-06-15.md", "# Today\n\nThe boat is red.\n")
    empty.write("memory/daily/2030-06-15.md~", "# Today\n\nThe boat is blue.\n")
    assert empty.loaded("tiered:main") == ["memory/daily/2030-06-15.md"]


def test_codex_has_one_cap_for_every_file_from_the_repositorys_root_down(empty):
    empty.write("AGENTS.md", "x" * 32_759 + "\n")
    empty.write("app/AGENTS.md", "Unread.\n")
    empty.write("app/AGENTS.override.md", "First.\nSecond.\nThird.\n")
    empty.write("app/.memtui/config.yaml", "")
    empty.commit_all()
    [profile] = Store(empty.root / "app").ask("budget")
    assert (profile["bytes"], [cut["text"] for cut in profile["cut"]]) == (32_768, ["Second.", "Third."])


def test_a_cursor_rule_is_read_and_written_as_cursor_has_it(empty):
    empty.write(".cursor/rules/rust.mdc", "---\nglobs: *.rs\nalwaysApply: false\n---\n# Rust\n\nNo unwrap.\n")
    empty.write(".cursor/rules/all.mdc", "---\nalwaysApply: true\n---\n# All\n\nBe kind.\n")
    assert layers(empty) == {"All": ("policy", "always"), "Rust": ("policy", "on-demand")}
    assert empty.loaded("cursor") == [".cursor/rules/all.mdc"] and empty.run("list").err == ""
    empty.do("add", "Types", "--body", "Annotate.")
    empty.do("promote", "types", *ADVISORY, "--paths", "*.py", "--paths", "*.pyi")
    assert empty.read(".cursor/rules/types.mdc").startswith(
        "---\ndescription: Types\nglobs: *.py,*.pyi\nalwaysApply: false\n---\n"
    )
    empty.do("shorten", "rust", "--text", "# Rust\n\nNone.\n", "--enforced-by", "review")
    assert "globs: *.rs\nalwaysApply: false" in empty.read(".cursor/rules/rust-2.mdc")


def test_cline_loads_its_whole_bank_and_takes_a_rule(empty):
    empty.write("memory-bank/progress.md", "# Progress\n\n## Done\n\nLogin.\n\n## Naming\n\nUse nouns.\n")
    assert layers(empty) == dict.fromkeys(["Done", "Naming"], ("workstream", "always"))
    empty.do("promote", "naming", *ADVISORY)
    assert empty.loaded("cline") == [".clinerules/naming.md", "memory-bank/progress.md"]


def test_globs_make_a_layout_of_any_folder(empty):
    empty.write(
        ".memtui/config.yaml",
        "globs:\n  RULES.md: {layer: policy, entries: sections, profile: bot}\n"
        '  "wiki/**/*.md": workstream\n',
    )
    empty.write("RULES.md", "## One\n\nText.\n")
    empty.write("wiki/deep/page.md", "# Page\n\nText.\n")
    empty.write("wiki/skip.txt", "No")
    assert layers(empty) == {"One": ("policy", "always"), "Page": ("workstream", "on-demand")}
    empty.do("used", "files:wiki/deep/page.md", agent="kim")
    empty.do("promote", "page", *ADVISORY)
    assert "## Page" in empty.run("context", "--profile", "bot").out


@pytest.mark.parametrize(
    ("glob", "words"),
    [
        ("../*.md: policy", "inside the store"),
        ("a.md: rule", "must be one of"),
        ("a.md: {layer: policy, lode: x}", "did you mean load?"),
    ],
)
def test_a_bad_glob_names_its_line(native, glob, words):
    native.configure(f"globs:\n  {glob}\n")
    assert any("config.yaml:4:" in line and words in line for line in native.run("list").err.splitlines())


def test_in_a_native_store_another_tools_file_takes_nothing_unasked(native):
    native.write("CLAUDE.md", "## One\n\nText.\n")
    native.do("add", "Tip")
    assert native.do("promote", "tip", *ADVISORY)["subjects"][0]["path"] == "memory/policies/tip.md"
