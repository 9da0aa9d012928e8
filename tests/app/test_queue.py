"""Approving and rejecting proposals by key presses."""

import re

from support.store import LEDGER, PROPOSAL

DECISIONS = ".squad/decisions.md"
INBOX = ".squad/decisions/inbox"


def submit(store, name, title, why="**Why:** It helps.\n"):
    store.write(f"{INBOX}/otto-{name}.md", f"### 2030-06-10: {title}\n**By:** Otto\n{why}")


def test_one_key_approves_and_moves_on_then_undo_and_redo(squad, launch):
    submit(squad, "next", "The next one")
    before = squad.files()
    app = (
        launch(squad).press("2").sees("✓ provenance  ✓ why", "tokens at start for squad:wren and squad:otto")
    )
    app.lacks("@@").press("d").sees("+ ### 2030-06-15: Compress", "≈ squad:wren and squad:otto")
    app.press("escape").lacks("@@").lacks("**Author:**").press("t").sees("**Author:**")
    app.press("a")
    approved = squad.files()
    assert "Compress uploads" in squad.read(DECISIONS)
    assert "The next one" in app.cursor
    app.press("z").sees("Undo: Approve").press("enter")
    assert squad.files() == before
    app.press("Z", "enter")
    assert squad.files() == approved


def test_the_text_comes_first_and_the_warnings_stay_in_view(squad, launch):
    study = "".join(f"\nRun {number} took a little longer than the one before it.\n" for number in range(60))
    submit(
        squad, "study", "A study " + "of many runs " * 9, f"**What:** Cache prices.\n**Why:** Slow.\n{study}"
    )
    assert squad.ask("queue")[1]["tokens"] > 400
    assert "by Otto  ≈" in squad.run("queue").out

    app = launch(squad, (80, 24)).press("2", "j").sees("What: Cache prices.", "⚠ long h condenses it to ≈")
    assert re.search(r"\d{3} Otto +5 d", app.cursor) and "✓" not in app.cursor
    app.press("tab", "G").sees("Run 59", "⚠ long").lacks("Cache prices")
    app.press("h").sees("Cache prices.", "+ ### 2030-06-15").lacks("Reason").press("enter")
    assert "undoes it" in app.rows[-2] and "Approve" in app.rows[-2]
    app.sees("Compress uploads", "tokens at start")


def test_a_successor_shows_the_changed_words_and_the_rule_that_goes(squad, launch):
    old = "**What:** Uploads are retried twice.\n\nNever delete the original file.\n\n**Why:** Links drop.\n"
    squad.append(DECISIONS, f"\n### 2030-05-01: Retry uploads\n**By:** Otto\n{old}")
    new = "**Supersedes:** Retry uploads\n**What:** Uploads are retried five times.\n\n**Why:** Links drop.\n"
    submit(squad, "retry", "Retry more often", new)
    app = launch(squad, (80, 24)).press("2", "j")
    app.sees("replaces Retry uploads", '✗ 1 rule is lost: "Never delete the original file."')
    app.press("+").sees(
        "- **What:** Uploads are retried twice.", "+ **What:** Uploads are retried five times."
    )


def test_a_blocker_asks_for_what_is_missing(squad, launch):
    submit(squad, "bare", "No reason given", why="")
    app = launch(squad).press("2", "j", "a").sees("✗ why").press("enter")
    assert squad.read(DECISIONS) == LEDGER
    app.type("Agreed on Monday\n")
    assert "**Why:** Agreed on Monday" in squad.read(DECISIONS)


def test_reject_with_a_reason_for_the_author(squad, launch):
    launch(squad).press("2", "r").type("Too early").press("tab", "right", "enter").sees("Nothing is waiting")
    assert "rejected: Too early" in squad.read(".squad/agents/wren/history.md")
    assert squad.ask("log")[0]["reason"] == "Too early"


def test_edit_first_then_approve(squad, launch):
    launch(squad).press("2", "e", "end").type(" losslessly").press("ctrl+s", "a")
    assert "2030-06-15: Compress uploads losslessly\n" in squad.read(DECISIONS)


def test_file_it_lower(squad, launch):
    launch(squad).press("2", "m").sees("No agent gets more or less").press("enter")
    assert squad.ask("show", "compress-uploads")["load"] == "on-demand"


def test_a_proposal_from_outside_the_team_is_filed_with_no_question(squad):
    squad.write(f"{INBOX}/guest-survey.md", "# A survey\n**By:** Guest\n\nMost uploads are small.\n")
    squad.do("approve", "guest-survey", "--to", "workstream")
    assert "Most uploads are small." in squad.read(".squad/identity/on-demand/a-survey.md")
    filed = squad.ask("show", "a-survey")
    assert (filed["workstream"], filed["load"]) == ("team", "on-demand")


def test_leave_for_later_and_bring_back(squad, launch):
    app = launch(squad).press("2", "l").sees("held for later")
    assert not squad.has(f"{INBOX}/wren-compress.md")
    app.press("l")
    assert squad.read(f"{INBOX}/wren-compress.md") == PROPOSAL


def test_many_are_asked_about_once_and_undone_as_one(squad, launch):
    submit(squad, "b", "Second")
    submit(squad, "c", "Third")
    before = squad.files()
    app = launch(squad).press("2", "space", "space").sees("2 selected").press("a").sees("Approve 2 proposals")
    assert squad.files() == before
    app.press("enter")
    assert [item["title"] for item in squad.ask("queue")] == ["Third"]
    app.press("z", "enter")
    assert squad.files() == before


def test_a_proposal_that_changes_while_it_is_open_is_shown_again(squad, launch):
    app = launch(squad).press("2")
    squad.append(f"{INBOX}/wren-compress.md", "Also drop the backups.\n")
    app.press("a").sees("changed", "drop the backups")
    assert squad.read(DECISIONS) == LEDGER


def test_keys_typed_ahead_reach_the_right_place(squad, launch):
    launch(squad).press("2").type("rNot now\n7").sees("Audit · 1", "reason Not now")


def test_commit_from_the_app(squad, launch):
    squad.commit_all()
    launch(squad).press("2", "a", "c").sees(DECISIONS).press("enter").sees("Committed 1 change")
    assert squad.git("status", "--porcelain") == ""
