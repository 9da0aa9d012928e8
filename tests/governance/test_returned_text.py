"""Text that a person retired is recognised when it comes back, and only then."""

import shutil

import pytest

from memtui import Curator
from memtui.actions.engine.moving import MoveOptions
from memtui.actions.queue.approve_condensed import ApproveCondensed
from memtui.text.same_words import is_rewording
from support.store import LEDGER, PROPOSAL

RULE = "- Always squash the commits before you merge a branch.\n"
OTHER_RULE = "- Never commit generated thumbnails.\n"
RULES = f"# Shop\n\n## Git\n\n{RULE}{OTHER_RULE}\n## Tests\n\n- Run the linter on changed files.\n"
DECISIONS = ".squad/decisions.md"
SUBMISSION = ".squad/decisions/inbox/wren-compress.md"
BODY = "The kiln needs two hours to cool before its door is opened. A warm shelf cracks the glaze."


def found(store):
    return store.ask("check", "--rule", "retired-returned", "--rule", "conflicting-reviews")


def places(store):
    return [f"{finding['path']}:{finding['line']}" for finding in found(store)]


def fix(store):
    return store.do("fix", "--rule", "retired-returned")


@pytest.fixture
def rules(empty):
    """A CLAUDE.md from which RULE has been archived."""
    empty.write("CLAUDE.md", RULES)
    empty.do("archive", "CLAUDE.md:5", "--reason", "We keep every commit")
    return empty


def test_a_rule_that_is_back_leads_the_check_and_goes_with_no_second_copy(rules):
    curated = rules.files()
    assert found(rules) == []
    rules.write("CLAUDE.md", RULES)
    rules.write("AGENTS.md", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    first = rules.run("check", "--json").json[0]
    assert (first["rule"], first["line"]) == ("retired-returned", 5)
    assert "archived it on 2030-" in first["message"]
    assert "We keep every commit" in first["message"]

    (rules.root / "AGENTS.md").unlink()
    rules.do("fix")
    assert rules.files() == curated
    rules.do("undo")
    assert places(rules) == ["CLAUDE.md:5"]


@pytest.mark.parametrize(
    ("path", "returned", "rest"),
    [
        ("CLAUDE.md", "* Always **squash** the commits\r\n  before you merge a branch\r\n", ""),
        (
            "CLAUDE.md",
            "- Tag each release. Always squash the commits before you merge a branch.\n",
            "Tag each",
        ),
        (
            ".claude/rules/merging.md",
            "# Merging\n\nAlways squash the commits before you merge a branch.\n",
            "",
        ),
    ],
)
def test_it_is_known_in_another_shape_and_place(rules, path, returned, rest):
    if not rules.has(path):
        rules.write(path, "")
    rules.append(path, returned)
    assert [finding["path"] for finding in found(rules)] == [path]
    rules.do("fix")
    live = b"".join(text for name, text in rules.files().items() if "archive" not in name).decode()
    assert "squash" not in live
    assert rest in live
    assert "Run the linter" in live


def test_a_rewording_waits_for_a_person_and_is_then_archived(rules):
    rules.append("CLAUDE.md", "- Before merging a branch, squash all commits.\n")
    [finding] = found(rules)
    assert "with some changes" in finding["message"]
    rules.do("fix")
    assert "Before merging" in rules.read("CLAUDE.md")
    rules.do("fix", finding["id"])
    [holder] = [name for name, text in rules.files().items() if b"Before merging" in text]
    assert holder.startswith(".memtui/archive/")
    assert found(rules) == []


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Never force-push to the main branch.", "Do not force-push to main branch", True),
        ("Never force-push to the main branch.", "Force-push to the main branch.", False),
        ("The cache keeps an image for 7 days.", "The cache keeps an image for 30 days.", False),
        ("Install the packages with npm.", "Install the packages with pnpm.", False),
        ("Indent with tabs, not spaces.", "Indent with spaces, not tabs.", False),
    ],
)
def test_what_counts_as_a_rewording(old, new, is_same):
    assert is_rewording(old, new) == is_same


def test_a_person_who_brings_it_back_has_kept_it(rules):
    rules.do("undo")
    assert found(rules) == []
    rules.do("redo")
    edit = rules.do("edit", "CLAUDE.md:3", "--text", f"## Git\n\n{RULE}{OTHER_RULE}")
    assert "We keep every commit" in str(edit)
    rules.append("CLAUDE.md", "- Sign each tag.\n")
    assert found(rules) == []


def test_keeping_it_outlasts_later_edits_until_it_is_retired_anew(rules):
    rules.write("CLAUDE.md", RULES)
    rules.do("dismiss", "--rule", "retired-returned", "--reason", "We squash again")
    rules.write("CLAUDE.md", RULES.replace("## Git", "## Merging").replace("- Always", "* Always"))
    assert found(rules) == []
    rules.do("archive", "CLAUDE.md:5")
    rules.write("CLAUDE.md", RULES)
    assert places(rules) == ["CLAUDE.md:5"]


def test_a_copy_that_stayed_has_not_come_back(empty):
    empty.write("CLAUDE.md", RULES + OTHER_RULE)
    empty.write("AGENTS.md", RULES)
    empty.do("archive", "CLAUDE.md:5", "CLAUDE.md:11")
    empty.append("CLAUDE.md", "- Sign each tag.\n")
    assert found(empty) == []
    empty.append("CLAUDE.md", RULE)
    assert [finding["path"] for finding in found(empty)] == ["CLAUDE.md"]


def test_boilerplate_and_moved_text_are_not_reported(empty):
    text = RULES + "\n## Open work\n\nNothing yet.\n"
    empty.write("CLAUDE.md", text)
    empty.do("archive", "CLAUDE.md:12")
    empty.do("move", "CLAUDE.md:3", "--paths", "src/**")
    empty.write("CLAUDE.md", text)
    assert found(empty) == []


def test_a_condensed_original_is_not_retired(squad):
    squad.do("approve", "wren-compress", "--condense")
    squad.write(SUBMISSION, PROPOSAL)
    assert found(squad) == []


def test_only_what_the_successor_dropped_is_retired(empty):
    empty.write("CLAUDE.md", RULES)
    text = f"# Git\n\n{OTHER_RULE}- Rebase before you merge.\n"
    empty.do("supersede", "CLAUDE.md:3", "--text", text, "--enforced-by", "review")
    assert found(empty) == []
    empty.write("CLAUDE.md", RULES)
    [finding] = found(empty)
    assert (finding["line"], "superseded it" in finding["message"]) == (5, True)
    fix(empty)
    assert empty.read("CLAUDE.md") == RULES.replace(RULE, "")


def test_a_union_merge_brings_back_a_superseded_entry(squad):
    squad.write("base", LEDGER)
    squad.write(
        "theirs", LEDGER.replace("**By:** Otto", "**By:**  Otto") + "\n### 2030-06-02: Lint first\nDo.\n"
    )
    squad.do("supersede", "cache-thumbnails-for-a-week", "--text", "# No cache\n\n**Why:** It is fast now.")
    archive = squad.read(".squad/decisions-archive.md")
    squad.git("merge-file", "--union", DECISIONS, "base", "theirs")

    assert len(found(squad)) == 1
    squad.do("fix")
    assert "seven days" not in squad.read(DECISIONS)
    assert "Lint first" in squad.read(DECISIONS)
    assert squad.read(".squad/decisions-archive.md") == archive


def test_an_entry_is_known_though_its_archive_is_lost(squad):
    squad.do("archive", "cache-thumbnails-for-a-week")
    (squad.root / ".squad/decisions-archive.md").unlink()
    squad.write(DECISIONS, LEDGER.replace("\n", "\r\n"))
    fix(squad)
    assert "seven days" not in squad.read(DECISIONS)
    assert "seven days" in squad.read(".squad/decisions-archive.md")


def test_a_restored_entry_is_in_use(squad):
    squad.do("archive", "cache-thumbnails-for-a-week")
    archive = squad.read(".squad/decisions-archive.md")
    squad.do("restore", "cache-thumbnails-for-a-week")
    squad.write(".squad/decisions-archive.md", archive)
    assert found(squad) == []


def test_a_rejected_submission_in_the_inbox_and_in_the_ledger(squad):
    text = PROPOSAL.replace("Uploads fill the disk.", "Uploads fill the disk of the small server each month.")
    text += "\nThe old files stay as they are.\n"  # it is now too long to be copied into the log
    squad.write(SUBMISSION, text)
    squad.commit_all()
    squad.do("reject", "wren-compress", "--reason", "Disks are cheap")
    squad.write(".squad/decisions/inbox/otto-zip.md", text)
    squad.append(DECISIONS, "\n" + text.replace("## ", "#### ").replace("# Decision:", "### 2030-06-01:"))
    assert places(squad) == [f"{DECISIONS}:13", ".squad/decisions/inbox/otto-zip.md:1"]
    squad.do("fix")
    assert squad.read(DECISIONS) == LEDGER
    assert squad.ask("queue") == []

    squad.write(SUBMISSION, text)
    assert "Disks are cheap" in str(squad.do("approve", "wren-compress"))
    assert found(squad) == []


def test_a_rejected_request_is_back_only_on_the_same_grounds(native):
    native.note("scratch/kiln", "Kiln", BODY)
    propose = ("propose", "kiln", "--to", "workstream", "--workstream", "firing")
    native.do(*propose, agent="ada")
    native.do("reject", "kiln", "--reason", "Give a source")
    assert found(native) == []
    native.do(*propose, agent="ada")
    assert "in the queue" in found(native)[0]["message"]
    native.do("fix")
    assert native.ask("queue") == []
    assert native.has("memory/scratch/kiln.md")
    native.do(*propose, "--source", "ticket:4", agent="ada")
    assert found(native) == []


def test_a_note_and_its_index_line(empty):
    folder = ".claude/agent-memory/potter"
    index = "- [Kiln](kiln.md) — let it cool\n- [Clay](clay.md) — keep it wet\n"
    empty.write(f"{folder}/MEMORY.md", index)
    empty.write(f"{folder}/clay.md", "# Clay\n\nKeep it wet.\n")
    empty.write(f"{folder}/kiln.md", f"# Kiln\n\n{BODY}\n")
    empty.do("archive", f"{folder}/kiln.md")
    curated = empty.files()

    empty.write(f"{folder}/MEMORY.md", index)
    assert places(empty) == [f"{folder}/MEMORY.md:1"]
    empty.do("fix")
    assert empty.files() == curated

    empty.write(f"{folder}/MEMORY.md", index.replace("kiln.md", "oven.md"))
    empty.write(f"{folder}/oven.md", "# Oven\n\nA warm shelf cracks the glaze.\n" + BODY.partition(" A ")[0])
    assert places(empty) == [f"{folder}/oven.md:1"]
    empty.do("fix")
    assert empty.files() == curated


def test_the_fix_loses_nothing_but_the_returned_text(empty):
    line = "- Always read `docs/merging.md` before you merge a branch.\n"
    empty.write("CLAUDE.md", RULES + line)
    empty.do("archive", "CLAUDE.md:11")
    empty.write("CLAUDE.md", RULES + line)
    empty.write("docs/merging.md", "# Merging\n\nNever merge on a Friday.\n")
    empty.do("fix")
    assert line in empty.read("CLAUDE.md")
    empty.do("fix", "CLAUDE.md:11", "--anyway")
    assert empty.read("CLAUDE.md") == RULES


def test_a_record_that_is_accepted_again(empty):
    record = "# {0}. {1}\n\nDate: 2030-01-0{0}\n\n## Status\n\nAccepted\n\n## Context\n\n{2}\n"
    old = record.format(1, "Fire with gas", BODY)
    empty.write("docs/adr/0001-gas.md", old)
    empty.write("docs/adr/0002-wood.md", record.format(2, "Fire with wood", "Gas costs too much."))
    empty.do("supersede", "docs/adr/0001-gas.md", "docs/adr/0002-wood.md")
    curated = empty.files()
    empty.write("docs/adr/0001-gas.md", old)
    assert places(empty) == ["docs/adr/0001-gas.md:1"]
    fix(empty)
    assert empty.files() == curated


def test_a_rejected_edit_that_is_made_again(empty):
    empty.write("CLAUDE.md", RULES.replace(RULE, ""))
    empty.do("accept")
    empty.write("CLAUDE.md", RULES)
    empty.do("reject", empty.ask("queue")[0]["id"], "--reason", "No")
    empty.write("CLAUDE.md", RULES)
    assert places(empty) == ["CLAUDE.md:5"]
    fix(empty)
    assert empty.read("CLAUDE.md") == RULES.replace(RULE, "")
    assert empty.ask("queue") == []


def test_opposite_verdicts_are_settled_either_way(squad, tmp_path):
    other = type(squad).copy_of(squad.root, tmp_path / "other")
    other.do("reject", "wren-compress", "--reason", "Disks are cheap")
    squad.do("approve", "wren-compress")
    shutil.copytree(other.root / ".memtui/audit", squad.root / ".memtui/audit", dirs_exist_ok=True)

    [finding] = found(squad)
    assert finding["rule"] == "conflicting-reviews"
    assert "approved it on" in finding["message"]
    assert "(Disks are cheap)" in finding["message"]
    squad.do("fix")
    assert found(squad) == [finding]
    squad.do("dismiss", finding["id"], "--reason", "We talked")
    assert found(squad) == []
    squad.do("undo")
    squad.do("fix", finding["id"])
    assert found(squad) == []
    assert squad.read(DECISIONS) == LEDGER


@pytest.mark.parametrize("drafted_by", ["", "a-model"])
def test_settling_opposite_verdicts_takes_out_the_short_form(squad, tmp_path, drafted_by):
    other = type(squad).copy_of(squad.root, tmp_path / "other")
    other.do("reject", "wren-compress", "--reason", "Disks are cheap")
    with Curator(squad.root) as curator:
        curator.apply(curator.plan(ApproveCondensed(("wren-compress",), MoveOptions(drafted_by=drafted_by))))
    shutil.copytree(other.root / ".memtui/audit", squad.root / ".memtui/audit", dirs_exist_ok=True)

    [finding] = found(squad)
    squad.do("fix", finding["id"])
    assert squad.read(DECISIONS) == LEDGER


def test_the_health_tab_shows_opposite_verdicts_on_an_edit(native, tmp_path, launch):
    native.note("scratch/kiln", "Cool the kiln", BODY)
    native.do("propose", "kiln", "--text", f"# Cool the kiln\n\n{BODY} Set a timer.\n", agent="wren")
    proposal_id = native.ask("queue")[0]["id"]
    other = type(native).copy_of(native.root, tmp_path / "other")
    other.do("reject", proposal_id, "--reason", "It has one")
    native.do("approve", proposal_id)
    shutil.copytree(other.root / ".memtui/audit", native.root / ".memtui/audit", dirs_exist_ok=True)
    launch(native, (160, 30)).press("5").sees("e: Edit it, to take the approved change out")


@pytest.mark.parametrize("tab", ["4", "5"])
def test_the_same_keys_retire_it_and_keep_it_in_changes_and_in_health(rules, launch, tab):
    rules.write("CLAUDE.md", RULES)
    app = launch(rules).press(tab).sees("a keep", "retire again").press("r")
    assert RULE not in rules.read("CLAUDE.md")
    app.press("z", "enter", "a")
    if tab == "5":
        app.sees("Reason").press("enter")
    assert RULE in rules.read("CLAUDE.md")
    assert found(rules) == []


def test_dismissing_all_findings_does_not_keep_it(rules, launch):
    rules.write("CLAUDE.md", RULES + "\nSee [the guide](gone.md).\n")
    app = launch(rules).press("5").sees("Reviews that were undone", "r: Retire it again", "broken-link")
    app.press("A", "r").type("Known\n").sees("Dismiss broken-link", "1 finding")
    assert len(found(rules)) == 1


def test_text_that_a_merge_splices_onto_a_reviewed_entry_goes_alone(squad):
    squad.append(DECISIONS, f"\n### 2030-06-01: Cool the kiln\n\n{BODY}\n")
    squad.do("archive", "cool-the-kiln")
    squad.do("supersede", "ship-on", "--text", "# Ship daily\n\n**Why:** Speed.")
    curated = squad.read(DECISIONS)
    squad.append(DECISIONS, f"\n{BODY}\n")
    fix(squad)
    assert squad.read(DECISIONS) == curated


def test_keeping_all_changes_does_not_keep_it(rules, launch):
    rules.write("CLAUDE.md", RULES + "- Sign each tag.\n")
    rules.do("changes", "--keep")
    assert [row["event"] for row in rules.ask("changes")["changes"]] == ["returned"]
    rules.append("CLAUDE.md", "- Date each tag.\n")
    app = launch(rules).press("4", "A", "a").sees("Retired text needs a decision of its own")
    assert len(found(rules)) == 1
    app.press("a")
    assert found(rules) == []
