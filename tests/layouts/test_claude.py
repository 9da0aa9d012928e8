"""Claude Code's files, in the project and in the user's home."""

import json
import os
from pathlib import Path

import pytest
import yaml

from memtui.layouts.claude.places import project_name
from support.store import Store

RULES = "# Shop\n\nIntro.\n\n## Testing\n\n- Run the fast tests.\n\n## Style\n\nUse tabs.\n"
NOTE = """\
---
name: Whisper commits
description: Never shout in a commit message
metadata:
  type: feedback
  originSessionId: abc-123
---

Never write a commit message in capitals.

**Why:** Morgan finds it rude.
"""
TOPIC = "feedback_whisper.md"
ADVISORY = ("--to", "policy", "--enforced-by", "review")


@pytest.fixture
def home():
    return Store(Path.home())


@pytest.fixture
def auto(empty):
    """Write the project's auto memory."""
    folder = Store(
        Path.home() / ".claude/projects" / project_name(empty.root.resolve().as_posix()) / "memory"
    )
    folder.write(
        "MEMORY.md",
        f"# Index\n\n- [Whisper]({TOPIC}) — Never shout in a commit message\n- [Port](project_port.md)\n",
    )
    folder.write(TOPIC, NOTE)
    folder.write("project_port.md", "---\nname: Port\ntype: project\n---\nIt listens on 81.\n")
    return folder


@pytest.fixture
def store(empty, auto):
    empty.write("CLAUDE.md", RULES)
    empty.commit_all()
    return empty


def shared_log(store):
    return "".join(path.read_text() for path in store.root.glob(".memtui/audit/*/*.md"))


def test_each_file_lands_in_its_layer(store, home):
    store.write(".claude/rules/api.md", "---\npaths:\n  - src/api/**\n---\n# API\n\nValidate.\n")
    store.write("web/CLAUDE.md", "## Web\n\nNo frames.\n")
    store.write(".claude/agent-memory/checker/tips.md", "# Tips\n")
    home.write(".claude/CLAUDE.md", "## Mine\n\nBe brief.\n")
    found = {m["title"]: (m["layer"], m["load"], m["workstream"]) for m in store.ask("list")}
    assert found == {
        **dict.fromkeys(["Shop", "Testing", "Style"], ("policy", "always", None)),
        **dict.fromkeys(["API", "Web"], ("policy", "on-demand", None)),
        **dict.fromkeys(["Whisper commits", "Port"], ("workstream", "on-demand", "auto-memory")),
        "Mine": ("policy", "always", "user"),
        "Tips": ("workstream", "on-demand", "checker"),
        "MEMORY.md of auto-memory": ("index", "always", None),
    }
    assert store.ask("show", "feedback_whisper")["path"].startswith("~/.claude/projects/")
    assert len(Store(store.root / "web").ask("list")) == len(found)


def test_the_profile_is_what_claude_code_loads(store, home):
    store.append("CLAUDE.md", "<!-- for people\nonly -->\nSee @docs/a.md, not `@docs/no.md`.\n")
    for name, following in zip("abcde", "bcdea", strict=True):
        store.write(f"docs/{name}.md", f"@{following}.md\n")
    store.write("docs/no.md", "No.")
    store.write(".claude/rules/all.md", "Always.\n")
    store.write(".claude/rules/some.md", "---\npaths: [x]\n---\nSometimes.\n")
    store.write(".claude/skills/fly/SKILL.md", "---\ndescription: Flies\n---\nLong text.\n")
    store.write(".claude/memory/MEMORY.md", "- shared\n")
    home.write(".claude/CLAUDE.md", "Be brief.\n")
    files = store.ask("budget", "--profile", "claude")[0]["files"]
    assert [file["path"].rpartition("/memory/")[2] for file in files] == [
        *("~/.claude/CLAUDE.md", "CLAUDE.md", "docs/a.md", "docs/b.md", "docs/c.md", "docs/d.md"),
        *(".claude/rules/all.md", "MEMORY.md", ".claude/skills/fly/SKILL.md"),
    ]
    text = store.run("context").out
    assert "- fly: Flies" in text and "Long text" not in text and "for people" not in text


@pytest.mark.parametrize(
    ("config", "line", "first_lost"),
    [
        ("", "- x\n", 201),
        ("", "😀" * 99 + "xx\n", 125),
        ("caps:\n  claude.index_size: 25000 bytes\n", "😀" * 99 + "xx\n", 63),
        ("caps:\n  claude.index_lines: 10\n", "- x\n", 11),
    ],
)
def test_the_index_is_cut_at_its_cap_in_that_caps_unit(store, auto, config, line, first_lost):
    store.write(".memtui/config.yaml", config)
    auto.write("MEMORY.md", line * 201)
    assert [cut["line"] for cut in store.ask("budget")[0]["cut"]] == list(range(first_lost, 202))


def test_a_misspelt_cap_names_the_nearest(store):
    store.write(".memtui/config.yaml", "caps:\n  claude.index_line: 5\n")
    assert "did you mean claude.index_lines?" in store.run("budget").err


def test_auto_memory_alone_makes_a_store_and_worktrees_share_it(empty, auto, tmp_path):
    empty.commit_all()
    empty.git("worktree", "add", str(tmp_path / "linked"))
    assert "Port" in empty.titles() and "Port" in Store(tmp_path / "linked").titles()


def test_the_folder_can_be_moved_by_the_user_but_not_by_the_project(store, home):
    home.write("elsewhere/note.md", "# Elsewhere\n")
    store.write(".claude/settings.json", '{"autoMemoryDirectory": "~/elsewhere"}')
    assert "Elsewhere" not in store.titles()
    home.write(".claude/settings.json", '{"autoMemoryDirectory": "~/elsewhere"}')
    assert "Elsewhere" in store.titles()


def test_a_memory_folder_opens_directly_and_gains_no_file_of_memtuis(auto, tmp_path):
    auto.do("archive", "project_port")
    assert sorted(auto.files(everything=True)) == ["MEMORY.md", TOPIC] and "project_port" not in auto.read(
        "MEMORY.md"
    )
    copied = Store.copy_of(auto.root, tmp_path / "copy")
    copied.do("archive", "feedback_whisper")
    assert (
        copied.titles("--status", "archived") == ["Whisper commits"]
        and copied.read("MEMORY.md") == "# Index\n"
    )


def test_a_note_becomes_an_adr_then_a_rule_and_undo_takes_it_all_back(store, auto):
    store.write(".adr-dir", "docs/adr\n")
    before = (store.files(), auto.files())
    done = store.do("promote", "feedback_whisper", "--to", "decision")
    assert "outside the project; this puts its text into the repository" in done["warnings"][0]
    assert auto.read("MEMORY.md") == "# Index\n\n- [Port](project_port.md)\n" and not auto.has(TOPIC)
    assert store.read("docs/adr/0001-whisper-commits.md") == (
        "# 1. Whisper commits\n\nDate: 2030-06-15\n\n## Status\n\nAccepted\n\n"
        "## Context\n\nMorgan finds it rude.\n\n"
        "## Decision\n\nNever write a commit message in capitals.\n"
    )
    store.do("promote", "0001", *ADVISORY)
    assert store.read(".claude/rules/whisper-commits.md").startswith(
        "# Whisper commits\n\nNever write a commit"
    )
    assert ".claude/rules/whisper-commits.md" in store.loaded("claude")
    store.do("undo")
    store.do("undo")
    assert (store.files(), auto.files()) == before


def test_the_reviewer_chooses_the_place(store):
    plan = store.ask("promote", "feedback_whisper", *ADVISORY, "--dry-run")
    assert plan["destinations"][:2] == ["claude-rule", "claude-md"]
    assert "it has: claude-rule, claude-md" in store.refusal(
        "promote", "feedback_whisper", *ADVISORY, "--into", "adr"
    )
    store.do("promote", "feedback_whisper", *ADVISORY, "--paths", "*.md", "--paths", "src/**")
    assert yaml.safe_load(store.read(".claude/rules/whisper-commits.md").split("---")[1]) == {
        "paths": ["*.md", "src/**"]
    }


def test_one_line_joins_a_section_and_the_detail_stays(store, auto):
    before = auto.files()
    store.do(
        "promote",
        "feedback_whisper",
        *ADVISORY,
        "--into",
        "claude-md",
        "--section",
        "Testing",
        "--line",
        "No capitals.",
    )
    assert store.read("CLAUDE.md") == RULES.replace("fast tests.\n", "fast tests.\n- No capitals.\n")
    assert auto.files() == before


def test_a_section_is_demoted_to_a_topic_in_the_folders_own_style(store, auto):
    store.do("demote", "style", "--to", "workstream")
    assert (
        auto.read("feedback_style.md") == "---\nname: style\ndescription: Use tabs.\n"
        "metadata:\n  type: feedback\n  title: Style\n---\n\nUse tabs.\n"
    )
    assert "message\n- [Style](feedback_style.md) — Use tabs.\n- [Port]" in auto.read("MEMORY.md")
    assert "Style" not in store.read("CLAUDE.md")


@pytest.mark.parametrize(
    "action",
    [
        ("archive", "feedback_whisper"),
        ("confirm", "feedback_whisper"),
        ("reject", "feedback_whisper"),
        ("used", "feedback_whisper"),
        ("review", "auto-memory", "--mark"),
        ("edit", "feedback_whisper", "--text", NOTE + "More on Morgan.\n"),
        ("shorten", "feedback_whisper", "--text", "# Whisper\n\nAsk Morgan.\n"),
    ],
)
def test_nothing_else_puts_private_text_or_names_in_the_shared_log(store, auto, action):
    before = auto.files()
    store.do(*action)
    assert "hisper" in store.run("log").out or action[0] == "review"
    store.do("commit")
    public = (
        shared_log(store) + store.git("log", "--format=%B") + store.run("log", "--markdown", "--patch").out
    )
    assert not [word for word in ("hisper", "Morgan", "projects/", "abc-123") if word in public]
    store.do("undo")
    assert auto.files() == before and "hisper" not in shared_log(store)


def test_a_file_that_git_ignores_is_as_private(store):
    store.write(".gitignore", "CLAUDE.local.md\n")
    store.write("CLAUDE.local.md", "## Morgan's laptop\n\nIt is slow.\n")
    store.do("archive", "morgans-laptop")
    store.commit_all()
    assert "organ" not in store.git("log", "-p")


def test_another_clone_verifies_the_entry_and_cannot_undo_it(store, tmp_path):
    store.write("CLAUDE.md", "## Shared\n\nEveryone reads this.\n")
    store.do("archive", "feedback_whisper", "claude:CLAUDE.md#shared")
    store.do("commit")
    clone = store.clone(tmp_path / "clone")
    assert clone.run("log", "--verify").code == 0 and "private text" in clone.refusal("undo")


def test_a_journal_that_came_with_the_clone_cannot_write_in_the_home_folder(store, home):
    steps = [["~/.claude/CLAUDE.md", "T2JleS4=", None, None], [".memtui/audit/x.md", None, "", None]]
    store.write(".memtui/local/journal.json", json.dumps({"steps": steps, "folders": []}))
    assert "not obeyed" in store.run("list").err and not home.has(".claude/CLAUDE.md")


@pytest.mark.skipif(os.name == "nt", reason="it needs links")
def test_a_linked_file_is_one_memory_that_both_tools_load(empty):
    empty.write("AGENTS.md", RULES)
    (empty.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [memory["path"] for memory in empty.ask("list")] == ["AGENTS.md"] * 3
    empty.do("add", "Tip", "--body", "Why: so.")
    done = empty.do("promote", "tip", *ADVISORY, "--source", "x:1", "--into", "claude-md")
    assert {shift["profile"] for shift in done["budget"]} == {"claude", "codex"}
    assert (empty.root / "CLAUDE.md").is_symlink() and done["subjects"][0]["id"] == "codex:AGENTS.md#tip"


def test_feedback_that_states_a_rule_is_suggested_until_it_is_reviewed(store, auto):
    [item] = store.ask("queue")
    assert (item["to"], item["blockers"]) == ("policy", []) and "Never write a commit" in item["evidence"]
    store.do("reject", item["id"])
    assert store.ask("queue") == []
    auto.append(TOPIC, "It happened again.\n")
    assert len(store.ask("queue")) == 1


def test_note_to_rule_is_two_keys_with_the_warning_in_view(store, launch):
    app = launch(store).press("tab", "tab", "p")
    app.sees("claude-rule", "advisory").says("puts its text into the").press("enter")
    assert store.has(".claude/rules/whisper-commits.md")


def test_the_place_is_chosen_in_the_form(store, launch):
    app = (
        launch(store)
        .press("tab", "tab", "p")
        .sees("Only for")
        .click("○ claude-md")
        .sees("Section")
        .lacks("Only for")
    )
    app.press("enter")
    assert store.read("CLAUDE.md").startswith(RULES + "\n## Whisper commits\n")


def test_an_edit_of_claude_md_appears_in_the_app(store, launch):
    app = launch(store)
    store.append("CLAUDE.md", "\n## Fresh\n\nText.\n")
    app.wait_for("Fresh")


def test_all_lists_the_stores_that_the_tools_know_of(store, home, launch):
    home.write(".claude.json", json.dumps({"projects": {store.root.resolve().as_posix(): {}, "/gone": {}}}))
    home.write(".claude/projects/-lost/memory/MEMORY.md", "- x\n")
    home.write(".openclaw/workspace/SOUL.md", "Be kind.\n")
    found = {known["path"]: known["profile"] for known in store.ask("--all")}
    assert found == {
        str(store.root.resolve()): "claude",
        "~/.claude/projects/-lost": "claude",
        "~/.openclaw/workspace": "openclaw",
    }
    launch(Store(None), (160, 30)).sees("~/.openclaw/workspace", "1 proposal").press("enter").sees("Testing")


def test_an_unlisted_project_is_found_by_the_start_of_a_transcript(store, auto):
    lines = [{"type": "summary"}, {"cwd": store.root.resolve().as_posix()}]
    (auto.root.parent / "a.jsonl").write_bytes(b"\xff not a transcript\n")
    (auto.root.parent / "b.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines) + "{cut off")
    assert [known["path"] for known in store.ask("--all")] == [str(store.root.resolve())]


def test_the_environment_moves_each_tools_home_folder(empty, home, monkeypatch):
    empty.write("AGENTS.md", RULES)
    home.write("elsewhere/projects/shop/memory/MEMORY.md", "- x\n")
    home.write("other/AGENTS.md", "Be brief.\n")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/elsewhere")
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")
    monkeypatch.setenv("CODEX_HOME", str(home.root / "other"))
    assert empty.loaded("claude") == ["AGENTS.md", "~/elsewhere/projects/shop/memory/MEMORY.md"]
    assert empty.loaded("codex") == ["~/other/AGENTS.md", "AGENTS.md"]


@pytest.mark.parametrize("folder", ["api", ".claude/agent-memory/checker"])
def test_a_subfolder_with_only_instructions_or_a_subagents_memory_opens_the_project(store, folder):
    store.write("api/CLAUDE.md", "## Routes\n\nUse nouns.\n")
    store.write(".claude/agent-memory/checker/MEMORY.md", "- x\n")
    assert Store(store.root / folder).titles() == store.titles()


def test_the_home_folder_is_not_the_store_of_every_folder_below_it(home):
    home.write(".claude/CLAUDE.md", "Be brief.\n")
    home.write("code/x.py", "")
    assert Store(home.root / "code").run("list").code == 2
