"""What Claude Code loads, and what memtui does so that it goes on loading."""

import json
import os
from pathlib import Path

import pytest

from memtui.layouts.claude.header import client_header, scope_globs
from memtui.layouts.claude.import_syntax import imported_names
from memtui.layouts.claude.loading import INDEX_LINES, INDEX_SIZE, capped_index, loaded_text
from memtui.layouts.claude.places import project_name
from support.store import Store

AGENTS = "## Tests\n\nRun make test.\n"
TO_CLAUDE_MD = ("--to", "policy", "--into", "claude-md", "--enforced-by", "review")
needs_links = pytest.mark.skipif(os.name == "nt", reason="it needs links")


@pytest.fixture
def home():
    return Store(Path.home())


def auto_memory(folder):
    return Store(Path.home() / ".claude/projects" / project_name(folder.resolve().as_posix()) / "memory")


def context(store, *options, profile="claude"):
    return store.ask("context", "--profile", profile, *options)["text"]


def with_note(store):
    auto = auto_memory(store.root)
    auto.write("MEMORY.md", "- [Tabs](tabs.md) — in Go\n")
    auto.write("tabs.md", "---\nname: Tabs\ntype: project\n---\nIndent Go with tabs.\n\n**Why:** gofmt.\n")
    return auto


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("**@a.md** and [@b.md](x)", ["a.md", "b.md"]),
        ("(see @a.md), @b.txt, @c\\ d.md#top", ["a.md", "b.txt,", "c d.md"]),
        ("`` @a.md `` x@b.md (@c.md) \\@d.md @日本.md <!-- @e.md -->", []),
        ("x\n\n    @a.md\n\n```\n@b.md\n```\n<div>\n@c.md\n</div>", []),
        ("- `run @a.md now`", ["a.md"]),
    ],
)
def test_imports_are_found_as_the_client_finds_them(text, names):
    assert [written.name for written in imported_names(text)] == names


def test_an_import_has_the_line_that_it_is_written_on():
    text = "---\r\na: b\r\n---\r\n<!-- x\r\ny -->\r\nOne\r\ntwo @a.md"
    assert imported_names(text) == ((7, "a.md"),)


@pytest.mark.parametrize(
    ("keys", "globs"),
    [
        ("paths: **/*.{ts,tsx}, a/*", ("**/*.{ts,tsx}", "a/*")),
        ("description: Use when: ever\r\npaths:\r\n\t- a/*", ("a/*",)),
        ('paths: ["**"]', ()),
        ("Paths: a/*", ()),
        ("paths:\n  - **/*.ts", ()),
    ],
)
def test_a_rule_is_scoped_only_if_the_client_can_read_its_paths(keys, globs):
    assert scope_globs(f"---\n{keys}\n---\nText.\n") == globs


def test_a_header_below_a_blank_line_is_text():
    text = "\n---\nname: a\n---\n"
    assert not client_header(text).values and loaded_text(text) == text


def test_a_comment_in_a_list_item_or_in_html_is_sent():
    kept = "- a\n  <!-- b -->\n\n<div>\n<!-- c -->\n</div>\n\n"
    assert loaded_text(kept + "<!-- d --> e\n<!-- open\nf\n") == kept + " e\n<!-- open\nf\n"


def test_the_edges_of_the_index_cap():
    caps = (INDEX_LINES, INDEX_SIZE)
    assert capped_index("<!-- c -->\n\n- entry\n\n" * 150, "M", caps).text.count("entry") == 100
    one_line = capped_index("x" * 26_000, "M", caps)
    assert len(one_line.text) == 25_000 and [cut.line for cut in one_line.cut] == [1]


def test_agents_md_loads_until_a_claude_md_has_text(empty, home):
    empty.write("AGENTS.md", AGENTS)
    empty.write("CLAUDE.md", "<!-- nothing yet -->\n")
    assert "make test" in context(empty)
    empty.write("CLAUDE.local.md", "Mine.\n")
    assert "make test" not in context(empty)
    options = {"options": {"instructionFiles": "claude-md-and-agents-md"}}
    home.write(".claude/settings.json", json.dumps({"pluginConfigs": {"agents-md@builtin": options}}))
    assert "make test" in context(empty)


def test_a_new_claude_md_keeps_every_agents_md_loading(empty):
    empty.write("AGENTS.md", AGENTS)
    empty.write("api/AGENTS.md", "## Routes\n\nAlways use nouns.\n")
    with_note(empty)
    empty.do("accept")
    before = empty.files()
    done = empty.do("promote", "tabs", *TO_CLAUDE_MD)
    assert empty.read("CLAUDE.md").startswith("@AGENTS.md\n\n## Tabs\n")
    assert empty.read("api/CLAUDE.md") == "@AGENTS.md\n"
    [effect] = [effect for effect in done["effect"] if effect["profile"] == "claude"]
    assert not [shift for shift in effect["lost"] + effect["deferred"] if "AGENTS" in shift["path"]]
    assert empty.ask("queue") == []
    empty.do("undo")
    assert empty.files() == before


@pytest.mark.parametrize(
    ("path", "first_line"),
    [
        ("CLAUDE.local.md", "@AGENTS.md"),
        (".claude/CLAUDE.md", "@../AGENTS.md"),
        ("api/CLAUDE.md", "@AGENTS.md"),
    ],
)
def test_so_does_a_file_that_a_move_makes(empty, path, first_line):
    empty.write("AGENTS.md", AGENTS)
    empty.write("api/AGENTS.md", "## Routes\n\nAlways use nouns.\n")
    empty.write(".claude/rules/tabs.md", "# Tabs\n\nUse tabs.\n")
    empty.do("move", "tabs", "--file", path, "--when", "you indent")
    assert empty.read(path).splitlines()[0] == first_line and "Use tabs." in empty.read(path)


def test_a_new_policy_goes_to_the_agents_md_that_both_tools_load(empty):
    empty.write("AGENTS.md", AGENTS)
    with_note(empty)
    empty.do("promote", "tabs", "--to", "policy", "--enforced-by", "review")
    assert "Indent Go" in empty.read("AGENTS.md") and not empty.has(".claude")


def test_a_subfolders_files_are_found_from_the_root_and_load_from_there(empty):
    empty.write("CLAUDE.md", "Root.\n\n@more.md\n")
    empty.write("more.md", "Imported.\n")
    empty.write("apps/shop/.claude/CLAUDE.md", "## Shop\n\nShop.\n")
    empty.write("apps/shop/.claude/rules/css.md", "---\npaths: ui/**\n---\nGrid.\n")
    empty.write("apps/shop/.claude/skills/pay/SKILL.md", "---\ndescription: Pays\n---\n")
    empty.write("apps/shop/.claude/memory/MEMORY.md", "- [Cart](cart.md)\n")
    empty.write("apps/shop/.claude/memory/cart.md", "It is a cookie.\n")
    assert "claude: only for apps/shop/ui/**" in empty.run("show", "css.md").out
    assert empty.ask("show", "cart")["workstream"] == "apps-shop-memory"
    assert context(empty).split() == ["Root.", "@more.md", "Imported."]
    from_shop = context(empty, "--from", "apps/shop")
    assert from_shop.split() == ["Root.", "@more.md", "##", "Shop", "Shop.", "-", "pay:", "Pays"]
    assert "[Cart]" in context(empty, profile="claude:apps-shop-memory")


@needs_links
def test_a_committed_memory_folder_loads_only_as_the_auto_memory(empty):
    empty.write(".claude/memory/MEMORY.md", "- [Cart](cart.md)\n")
    assert "Cart" not in context(empty) and "Cart" in context(empty, profile="claude:project-memory")
    link = auto_memory(empty.root).root
    link.parent.mkdir(parents=True)
    link.symlink_to(empty.root / ".claude/memory")
    [profile] = empty.ask("budget")
    assert (profile["profile"], empty.loaded("claude")) == ("claude", [".claude/memory/MEMORY.md"])


def test_a_shared_setting_that_moves_the_memory_shows_no_index_until_it_is_allowed(empty, home):
    with_note(empty)
    home.write("notes/MEMORY.md", "- Moved\n")
    empty.write(".claude/settings.json", '{"autoMemoryDirectory": "~/notes"}')
    assert empty.loaded("claude") == []
    empty.run("allow", "--yes")
    assert empty.loaded("claude") == ["~/notes/MEMORY.md"]


def test_a_subagent_gets_the_index_that_its_definition_names(empty):
    with_note(empty)
    empty.write(".claude/agents/a.md", "---\nname: rev\ndescription: Reviews\nmemory: local\n---\nBe fair.\n")
    empty.write(".claude/agents/b.md", "---\nname: plain\ndescription: Reads\ntools: Read\n---\nRead.\n")
    empty.write(".claude/commands/git/push.md", "Push it\n")
    for folder in ("agent-memory", "agent-memory-local"):
        empty.write(f".claude/{folder}/rev/MEMORY.md", f"In {folder}.\n")
    index = "- [Tabs](tabs.md) — in Go\n"
    assert context(empty, profile="claude:rev") == (
        f"Be fair.\n\nIn agent-memory-local.\n\n{index}\n- git:push: Push it\n"
    )
    assert context(empty, profile="claude:plain") == f"Read.\n\n{index}"


def test_a_full_list_names_every_skill_and_describes_those_that_fit(empty):
    empty.configure("caps:\n  claude.skill_list: 50\n")
    for name, size in (("a", 30), ("b", 30), ("c", 3)):
        empty.write(f".claude/skills/{name}/SKILL.md", f"---\ndescription: {name * size}\n---\n")
    assert context(empty).split("\n\n") == [f"- a: {'a' * 30}", "- b", "- c: ccc\n"]


def test_a_worktree_inside_the_checkout_gets_only_its_local_file(empty):
    empty.write("CLAUDE.md", "Main.\n")
    empty.commit_all()
    empty.git("worktree", "add", ".claude/worktrees/in")
    empty.write("CLAUDE.local.md", "Local.\n")
    worktree = Store(empty.root / ".claude/worktrees/in")
    worktree.write("CLAUDE.md", "Branch.\n")
    assert context(worktree).split() == ["Local.", "Branch."]
    assert context(empty).split() == ["Main.", "Local."]


def test_a_new_topic_has_a_slug_for_its_name_and_keeps_its_title(empty):
    auto = with_note(empty)
    empty.write("CLAUDE.md", "## User IDs: v2\n\nThey are UUIDs.\n")
    done = empty.do("demote", "CLAUDE.md:1", "--to", "workstream")
    assert "name: user-ids-v2\n" in auto.read(done["subjects"][0]["path"].rpartition("/")[2])
    assert "User IDs: v2" in empty.titles()


def test_a_person_who_uses_claude_sees_it_read_a_projects_agents_md(empty, home):
    empty.write("AGENTS.md", AGENTS)
    assert [profile["profile"] for profile in empty.ask("budget")] == ["codex"]
    home.write(".claude/CLAUDE.md", "## Mine\n\nBe brief.\n")
    assert empty.loaded("claude") == ["~/.claude/CLAUDE.md", "AGENTS.md"]
    plan = empty.run("move", "AGENTS.md:1", "--into", "user-claude-md", "--dry-run").out
    assert "~/.claude/CLAUDE.md" in plan and "no agent reads" not in plan
