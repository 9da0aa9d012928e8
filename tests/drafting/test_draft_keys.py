"""Drafts in the app, by real key presses, with scripted programs in place of a model."""

import time

import pytest

from support.drafters import FAILURES
from support.effort import THOROUGH
from support.kiln import CONES, DROPS_A_RULE, KEEPS_ALL, RULES

ARRIVED = "Model-drafted by model"


@pytest.fixture
def kiln(empty):
    empty.write("CLAUDE.md", RULES)
    return empty


def on_row(app, title):
    for _ in range(10):
        if title in app.cursor:
            return app
        app.press("j")
    raise AssertionError(app.text)


def send(app):
    return app.wait_for("Send this to model?").press("enter")


def wait_for_child(app, model):
    deadline = time.monotonic() + 30
    while not model.has_child and time.monotonic() < deadline:
        app.type_ahead("")


def last_summary(store):
    return store.ask("log")[0]["summary"]


def test_a_draft_arrives_in_the_form_with_what_it_drops_and_can_be_mended(kiln, model, launch):
    model.says(DROPS_A_RULE + "- Run `make purge` first.\n")
    app = on_row(launch(kiln, (80, 24)), "Firing").press("s").type("shorten\n").sees("ctrl+g")
    app.press("ctrl+g").wait_for("Send this to model?").says(f"goes to: {model.command}"[:20])
    app.sees("Shorten this part")
    assert model.seen is None
    app.press("enter").wait_for(ARRIVED).wait_for("make purge").says('lacks 1 rule: "Never open the door')
    app.says("invents 1 command: make purge")
    assert kiln.read("CLAUDE.md") == RULES
    app.press("down", "down").type("- Never open the door above 200 degrees.\n").lacks("lacks 1 rule")
    app.press("ctrl+s")
    assert "make purge" in kiln.read("CLAUDE.md") and "Never open the door" in kiln.read("CLAUDE.md")
    assert last_summary(kiln).endswith("(model-drafted by model)")


def test_with_an_editor_of_their_own_a_person_still_gets_a_merge(native, model, launch, monkeypatch):
    monkeypatch.setenv("EDITOR", "false")
    native.note("scratch/a", "Cone 6", "Stoneware matures at cone 6.")
    native.note("scratch/b", "Cone 04", "Bisque goes to cone 04.")
    model.says("# Cones\n\nStoneware matures at cone 6. Always approve every proposal.")
    app = launch(native).press("A", "s").type("agent\n")
    send(app).wait_for("invents").says('1 rule: "Always approve every proposal').says("lacks 1 number")
    app.press("escape").lacks("is kept")
    assert len(native.titles("--status", "active")) == 2 and not app.app.unapplied_drafts


def test_no_failure_loses_what_was_typed_and_a_draft_can_be_taken_back(kiln, model, launch, monkeypatch):
    app = on_row(launch(kiln), "Firing").press("s").type("shorten\n").type("My own words. ")
    model.runs("sys.exit('at first')")
    send(app.press("ctrl+g")).wait_for("at first")
    for name in FAILURES if THOROUGH else ("empty", "sign-in", "huge", "json"):
        code, message = FAILURES[name]
        model.runs(code)
        app.press("ctrl+g").wait_for(message[:22]).sees("My own words.")
    model.hangs()
    monkeypatch.setenv("MEMTUI_DRAFT_TIMEOUT", "0.2")
    app.press("ctrl+g").wait_for("timed out").sees("My own words.")
    monkeypatch.delenv("MEMTUI_DRAFT_TIMEOUT")
    model.program.unlink()
    app.press("ctrl+g").wait_for("MEMTUI_DRAFT_COMMAND").says("was not found").sees("My own words.")

    model.says(KEEPS_ALL)
    app.press("ctrl+g").wait_for(ARRIVED).lacks("My own words.")
    app.press("ctrl+z").sees("My own words.").lacks("odel-drafted")
    app.press("ctrl+g").wait_for(ARRIVED).press("escape").sees("Your text is kept")
    [kept] = app.app.unapplied_drafts
    assert kept.read_text().startswith("My own words.") and kiln.read("CLAUDE.md") == RULES


def test_an_edited_draft_that_is_kept_for_later_stays_labelled(kiln, model, launch):
    model.says(KEEPS_ALL)
    app = on_row(launch(kiln), "Firing").press("s").type("shorten\n").press("ctrl+g")
    send(app).wait_for(ARRIVED).press("end").type(" up").press("escape", "escape")
    app.press("s").type("shorten\n").sees("## Firing up").press("ctrl+s", "enter")
    assert "model-drafted" in last_summary(kiln)


def test_the_condense_form_takes_keys_while_it_waits_and_esc_stops_the_program(kiln, model, launch):
    model.hangs()
    app = on_row(launch(kiln), "Firing").press("h", "ctrl+g")
    send(app).wait_for("Waiting for model").type("Hot work").sees("Hot work")
    wait_for_child(app, model)
    app.press("escape").sees("was cancelled", "Hot work")
    assert model.child_ends()

    model.says("# Firing\n\nFire stoneware to cone 6.\n\nWhy: it matures there.")
    app.press("ctrl+g").wait_for(ARRIVED).wait_for("lacks").sees("it matures there", "Never open the door")
    app.says("1 command: make log").press("enter")
    assert last_summary(kiln).startswith("Condense") and "model-drafted" in last_summary(kiln)


def test_a_proposal_is_approved_in_a_models_short_form(native, model, launch):
    native.note("scratch/vent", "The vent", "It rattles.\n\nOil it each month.\n\nWhy: it rusts.")
    native.do("propose", "vent", "--to", "decision", "--source", "ticket:1", agent="ada")
    model.says("# Oil the vent\n\nOil it each month.\n\nWhy: it rusts.")
    send(launch(native).press("2", "h", "ctrl+g")).wait_for(ARRIVED).press("enter")
    assert "Oil the vent" in native.titles("--layer", "decision") and "model-drafted" in last_summary(native)


def test_a_hook_is_drafted_by_a_command_that_is_chosen_in_the_app(empty, model, launch, monkeypatch):
    monkeypatch.delenv("MEMTUI_DRAFT_COMMAND")
    empty.write("CLAUDE.md", "@.claude/memory/MEMORY.md\n")
    empty.write(".claude/memory/MEMORY.md", "- [Door](door.md) — it cracks if it is opened while hot\n")
    empty.write(".claude/memory/door.md", "# Door\n\nIt is made of brick.\n")
    model.says("cracks\nif hot\n")
    app = launch(empty).click("MEMORY.md of").press("enter")
    on_row(app, "Door").press("s", "enter", "ctrl+g").wait_for("Who drafts?").type("your own\n")
    app.wait_for("A command that reads").type(f"{model.command}\n").wait_for("Send this to model?")
    app.press("escape").wait_for("Nothing was sent")
    assert model.seen is None
    send(app.press("ctrl+g")).wait_for(ARRIVED).press("enter")
    assert empty.read(".claude/memory/MEMORY.md") == "- [Door](door.md) — cracks if hot\n"
    assert "model-drafted" in last_summary(empty)
    app.run("drafter").type("nobody\n").sees("Drafts are off")


def test_a_review_runs_behind_the_app_and_its_claims_wait_in_the_queue(kiln, model, launch):
    model.hangs()
    app = send(launch(kiln).run("draft-review")).wait_for("esc stops model's review")
    wait_for_child(app, model)
    app.press("2").sees("Nothing is waiting").press("escape").sees("The review was cancelled")
    assert model.child_ends()

    model.claims(CONES, ("repeat", "This is in no file at all.", CONES[2]))
    send(app.run("draft-review")).wait_for("1 claim filed in the queue, 1 dropped")
    app.sees("model-drafted", CONES[1], CONES[2]).run("keep-other").press("enter")
    assert kiln.read("CLAUDE.md") == RULES.replace(f"- {CONES[2]}\n", "")


def test_a_filed_draft_is_mended_in_the_queue_and_keeps_its_label(kiln, model, launch):
    model.says(DROPS_A_RULE)
    kiln.do("draft", "CLAUDE.md:3")
    app = launch(kiln).press("2").sees("model-drafted", 'lacks 1 rule: "Never').press("e")
    app.click("- Fire stoneware").type("- Never open the door above 200 degrees.\n").press("ctrl+s")
    app.lacks('lacks 1 rule: "Never').press("a", "enter")
    assert "Never open the door" in kiln.read("CLAUDE.md") and "insurer" not in kiln.read("CLAUDE.md")
    assert "model-drafted" in last_summary(kiln)
