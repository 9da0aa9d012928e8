"""Files that do not load as their authors meant, and their fixes."""

import pytest

BODY = "Run gofmt before you commit.\n"
SKILL = "---\nname: ship\ndescription: Use it to release.\n---\nTag the commit.\n"


def found(store, rule="misloaded"):
    return store.run("check", "--rule", rule, "--json").json


def rule(*keys):
    return "\n".join(["---", *keys, "---", BODY])


@pytest.mark.parametrize(
    ("path", "foreign", "added"),
    [
        (
            ".claude/rules/go.md",
            'applyTo: "**/*.{go,mod}, cmd/**"',
            'paths:\n  - "**/*.{go,mod}"\n  - "cmd/**"',
        ),
        ("api/.claude/rules/go.md", "globs: cmd/**", 'paths:\n  - "cmd/**"'),
        (".claude/rules/go.md", 'applyTo: "{cmd,pkg/{a,b}}/**"', 'paths:\n  - "{cmd,pkg/{a,b}}/**"'),
        (".clinerules/go.md", "fileMatchPattern: cmd/**", 'paths:\n  - "cmd/**"'),
        (".github/instructions/go.instructions.md", "globs: [a/**, b/**]", 'applyTo: "a/**,b/**"'),
        (".cursor/rules/go.mdc", "paths:\n  - cmd/**", "globs: cmd/**"),
        (".cursor/rules/go.mdc", 'applyTo: "**"', "alwaysApply: true"),
    ],
)
def test_another_tools_scope_key_gets_the_tools_own_beside_it(empty, path, foreign, added):
    empty.write("CLAUDE.md", "Use tabs.\n")
    empty.write(path, rule(foreign).replace("\n", "\r\n"))
    empty.do("fix", "--rule", "misloaded")
    assert empty.read(path) == rule(foreign, added).replace("\n", "\r\n")
    assert not found(empty)


def test_a_fix_that_narrows_a_rule_waits_to_be_asked_for_and_can_be_undone(empty):
    empty.write(".claude/rules/go.md", "\ufeff" + rule("Paths: cmd/**"))
    before = empty.files()
    [finding] = found(empty)
    assert "ignores `Paths`, and loads this rule in every session" in finding["message"]
    assert [left["id"] for left in empty.do("fix")["needs_person"]] == [finding["id"]]
    assert empty.files() == before
    empty.do("fix", finding["id"])
    assert empty.read(".claude/rules/go.md") == "\ufeff" + rule('paths:\n  - "cmd/**"')
    empty.do("undo")
    assert empty.files() == before


def test_files_that_load_as_meant_are_left_alone(empty):
    files = {
        ".claude/rules/both.md": rule("applyTo: cmd/**", "paths: cmd/**"),
        ".claude/rules/all.md": rule('applyTo: "**"'),
        ".claude/rules/always.md": rule("globs: cmd/**", "alwaysApply: true"),
        ".claude/rules/bom.md": "\ufeff" + rule("paths: cmd/**"),
        ".claude/rules/divider.md": "# Go\n\n---\nNote: it is short.\n---\n",
        ".claude/rules/word.md": "tabs",
        ".claude/skills/ship/SKILL.md": "\ufeff" + SKILL,
        ".cursor/rules/go.mdc": rule("globs: cmd/**") + "See @table.md.\n",
        ".cursor/rules/table.md": "A table.\n",
        ".cursor/rules/README.md": "These are rules.\n",
        "CLAUDE.md": "@AGENTS.md",
        "AGENTS.md": "Use tabs.\n",
    }
    for path, text in files.items():
        empty.write(path, text)
    assert not found(empty)


@pytest.mark.parametrize(("above", "below"), [("<!-- By Ada -->\n", "<!-- By Ada -->\n"), ("\n\n", "")])
def test_a_header_is_moved_above_what_hides_it(empty, above, below):
    empty.write(".claude/rules/go.md", above + rule("paths: cmd/**"))
    empty.write(".claude/skills/ship/SKILL.md", above + SKILL)
    empty.do("fix")
    assert [finding["path"] for finding in found(empty)] == [".claude/rules/go.md"]
    empty.do("fix", ".claude/rules/go.md")
    assert empty.read(".claude/rules/go.md") == f"---\npaths: cmd/**\n---\n{below}{BODY}"


def test_a_byte_order_mark_is_dropped_where_the_client_minds_it(empty):
    empty.write("AGENTS.md", "Use tabs.\n")
    empty.write(".agents/skills/ship/SKILL.md", "\ufeff" + SKILL)
    empty.do("fix")
    assert empty.read(".agents/skills/ship/SKILL.md") == SKILL
    empty.do("undo")
    assert empty.read(".agents/skills/ship/SKILL.md") == "\ufeff" + SKILL
    empty.do("redo")
    assert empty.read(".agents/skills/ship/SKILL.md") == SKILL


def test_a_rule_with_the_wrong_ending_is_renamed(empty):
    empty.write(".cursor/rules/go.md", rule("alwaysApply: true"))
    empty.write(".cursor/rules/bare.md", "Use tabs.\n")
    empty.do("fix")
    assert empty.read(".cursor/rules/go.mdc") == rule("alwaysApply: true")
    assert not empty.has(".cursor/rules/go.md")
    [guess] = found(empty)
    empty.do("fix", guess["id"])
    assert empty.read(".cursor/rules/bare.mdc") == "---\nalwaysApply: true\n---\nUse tabs.\n"


def test_a_link_that_became_a_file_is_made_an_import_or_a_copy(empty):
    empty.write("AGENTS.md", BODY)
    empty.write(".claude/CLAUDE.md", "../AGENTS.md")
    empty.write(".cursorrules", "AGENTS.md\n")
    empty.do("fix")
    assert (empty.read(".claude/CLAUDE.md"), empty.read(".cursorrules")) == ("@../AGENTS.md\n", "AGENTS.md\n")
    empty.do("fix", ".cursorrules")
    assert empty.read(".cursorrules") == BODY


def test_a_link_that_git_checked_out_as_text_is_never_edited(empty, tmp_path):
    empty.write("AGENTS.md", BODY)
    empty.write(".agents/skills/ship/SKILL.md", SKILL)
    (empty.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (empty.root / ".claude").mkdir()
    (empty.root / ".claude/skills").symlink_to("../.agents/skills")
    empty.commit_all()
    assert not found(empty)
    clone = empty.clone(tmp_path / "clone", "--config", "core.symlinks=false")
    findings = found(clone)
    assert [finding["path"] for finding in findings] == ["CLAUDE.md", ".claude/skills"]
    assert all("core.symlinks true" in finding["message"] and not finding["fixable"] for finding in findings)
