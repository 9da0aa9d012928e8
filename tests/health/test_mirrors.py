"""Copies of one text for different tools, and where they drift apart."""

TEXT = """\
## Tests

Run the unit tests with `make test` before every commit. The suite needs the local database.

## Style

Never:

- Indent with spaces in the Go code
- Write a line of more than 100 columns

| Folder | Holds |
|---|---|
| cmd | The programs that we ship to customers |
"""


def found(store):
    return store.ask("check", "--rule", "mirror-drift", "--rule", "duplicate", "--rule", "conflict")


def test_copies_that_differ_only_in_wrapping_and_in_their_own_names_give_no_finding(empty):
    opening = "# {}\n\nThis file provides guidance to {}.\n\n{} must not push to main.\n\n"
    empty.write("AGENTS.md", opening.format("AGENTS.md", "whoever works here", "Codex") + TEXT)
    rewrapped = (
        TEXT.replace("before every", "before\nevery").replace(". The", ".\n\nThe").replace("---", ":--")
    )
    claude = opening.format("CLAUDE.md", "Claude Code (claude.ai/code)", "Claude Code") + rewrapped
    empty.write("CLAUDE.md", claude.replace("\n", "\r\n"))
    empty.write(".cursorrules", "Cursor must not push to main.\n\n" + TEXT)
    assert not found(empty)


def test_the_fix_imports_the_source_and_keeps_what_only_the_copy_has(empty):
    empty.write("api/AGENTS.md", TEXT + "\n## Data\n\nNever drop a column.\n")
    copy = TEXT.replace("columns\n", "columns\n- Commit a secret\n") + "| web | The shop front |\n"
    empty.write("api/CLAUDE.md", "# Shop\n\n" + copy)
    empty.write("AGENTS.md", "Ask first.\n")
    empty.write("CLAUDE.md", "@AGENTS.md\n")
    [finding] = found(empty)
    assert (finding["rule"], finding["path"], finding["other"]) == (
        "mirror-drift",
        "api/CLAUDE.md",
        "api/AGENTS.md",
    )
    assert '"Commit a secret"' in finding["message"] and '"Never drop a column"' in finding["message"]
    before = empty.files()
    empty.do("fix")
    assert empty.files() == before

    empty.do("fix", "--rule", "mirror-drift")
    assert empty.read("api/CLAUDE.md") == (
        "# Shop\n\n@AGENTS.md\n\n## Style\n\nNever:\n\n- Commit a secret\n\n"
        "| Folder | Holds |\n|---|---|\n| web | The shop front |\n"
    )
    assert not found(empty)
    empty.do("undo")
    assert empty.files() == before


def test_a_rule_in_two_wordings_needs_a_person_to_accept_the_loss(empty, launch):
    empty.write("AGENTS.md", TEXT)
    empty.write("CLAUDE.md", TEXT.replace("100", "120"))
    [finding] = found(empty)
    assert '"more than 120 columns" here and "more than 100 columns" there' in finding["message"]
    assert "would lose" in empty.refusal("fix", finding["id"])
    launch(empty, (140, 40)).press(":problems").sees("- CLAUDE.md + AGENTS.md", "a: Import AGENTS.md")
    empty.do("fix", finding["id"], "--anyway")
    assert empty.read("CLAUDE.md") == "@AGENTS.md\n"


def test_there_is_no_fix_where_an_import_would_not_do_the_same(empty):
    empty.write(".cursor/rules/go.mdc", "---\nglobs: cmd/**\n---\n" + TEXT)
    empty.write(".claude/rules/go.md", "---\npaths: cmd/**\n---\n" + TEXT + "\nNever drop a column.\n")
    assert [(finding["rule"], finding["fixable"]) for finding in found(empty)] == [("mirror-drift", False)]


def test_a_copied_section_is_reported_only_once_it_differs(empty):
    tests = TEXT.partition("## Style")[0]
    empty.write(
        "AGENTS.md", TEXT + "\n## Data\n\n" + "".join(f"- Keep table t{n} narrow\n" for n in range(9))
    )
    empty.write("CLAUDE.md", tests + "## Plans\n\n" + "".join(f"- Ask before step {n}\n" for n in range(9)))
    assert not found(empty)
    empty.write("CLAUDE.md", empty.read("CLAUDE.md").replace("local", "shared"))
    assert [finding["rule"] for finding in found(empty)] == ["mirror-drift"]


def test_text_that_is_both_imported_and_repeated_is_still_a_duplicate(empty):
    empty.write("AGENTS.md", TEXT)
    empty.write("CLAUDE.md", "@AGENTS.md\n\n" + TEXT)
    assert {finding["rule"] for finding in found(empty)} == {"duplicate"}
