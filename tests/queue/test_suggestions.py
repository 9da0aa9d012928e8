"""A suggestion offers one sentence, and a warning that the queue shares is said once."""

from datetime import date

import pytest

from memtui.snapshot.repeated_facts import Log, repeated_facts
from memtui.text.stated_rule import stated_rule
from support.store import PROPOSAL

RULE = "Never deploy the shop on a Friday."
NOTE = f"""\
---
type: feedback
---
# Deploy days

**{RULE}** Last spring we did, and spent a weekend on it.

**Why:** nobody is around to
roll back `src/**`.

<!-- a stray comment -->
"""


@pytest.mark.parametrize(
    ("description", "body", "rule"),
    [
        ("", f"{RULE} It hurt.", RULE),
        ("", f"We lost a weekend.\n\n**Rule:** {RULE}", RULE),
        (RULE, "We lost a weekend. So never do it again.", RULE),
        (RULE, "Never deploy on:\n- Friday", RULE),
        (RULE, "Do not do that again.", RULE),
        ("", "Always.", ""),
        ("", 'The shop is called Kiln & Co. Never "Kiln" or "the kiln shop".', ""),
        ("A hang", "The push hung on a prompt that never appears.", ""),
        ("", "The job had never run. The tests do not cover it.", ""),
    ],
)
def test_a_rule_is_told_from_a_story(description, body, rule):
    assert stated_rule(description, body) == rule


def test_a_note_that_its_index_line_calls_superseded_is_not_suggested(empty):
    empty.write(".claude/memory/deploys.md", NOTE)
    line = "- [Deploy days](deploys.md) — {}\n"
    empty.write(".claude/memory/MEMORY.md", line.format("when to deploy"))
    assert len(empty.ask("queue")) == 1
    empty.write(".claude/memory/MEMORY.md", line.format("SUPERSEDED by the release train"))
    assert empty.ask("queue") == []


def facts(*days):
    logs = [Log(date(2030, 6, day), f"{day}.md", text) for day, text in enumerate(days, 1)]
    return [(fact.claim.text, len(fact.days)) for fact in repeated_facts(tuple(logs[::-1]), ())]


def test_a_reworded_fact_is_found_once():
    found = facts(
        "- 09:10 Reminder: the staging database resets every night.",
        "- Lost my rows because the staging DB was reset in the night",
        "Wrote the import. Seeded it again, as each night\nresets the staging database.",
    )
    assert found == [("the staging database resets every night.", 3)]


@pytest.mark.parametrize(
    "lines",
    [
        ["- Checked the mail and the calendar"] * 3,
        ["- Daily meeting with the platform team"] * 3,
        ["- Health check: all payment services are healthy"] * 3,
        ["- [ ] The garden gate needs new paint"] * 3,
        ["```\nthe staging database resets every night\n```"] * 3,
        ["- This file is the journal of the agent"] * 7,
        [f"- The image cache limit is {size} MB" for size in (10, 20, 30)],
        ["- The image cache is shared"] * 2 + ["- The image cache is not shared"],
    ],
)
def test_routine_and_changing_facts_are_not_suggested(lines):
    assert facts(*lines) == []


@pytest.fixture
def store(empty):
    empty.write("SOUL.md", "# Soul\n\nBe kind.\n")
    empty.write("MEMORY.md", "# Memory\n")
    empty.write("memory/daily/2030-06-01.md", "# Day\n")
    empty.write("memory/feedback/deploys.md", NOTE)
    return empty


def test_approval_writes_the_sentence_with_its_why_and_a_link(store):
    [item] = store.ask("queue")
    assert item["sentence"] == RULE and "hidden-text" not in str(item["warnings"])
    before = store.files()
    store.do("approve", item["id"])
    [written] = [text.decode() for path, text in store.files().items() if before.get(path) != text]
    assert f"{RULE}\n\n**Why:** nobody is around to roll back `src/**`.\n" in written
    assert "feedback/deploys.md`" in written and "spring" not in written
    assert store.read("memory/feedback/deploys.md") == NOTE and store.ask("queue") == []
    store.do("undo")
    assert store.files() == before and len(store.ask("queue")) == 1


@pytest.mark.parametrize(
    ("policy", "warning"),
    [
        ("Do not deploy the shop on Fridays.", "duplicate"),
        ("Always deploy the shop on a Friday.", "conflict"),
        ("A Friday deploy of the shop needs a second person.", "related"),
    ],
)
def test_it_says_what_a_policy_has(store, policy, warning):
    store.append("SOUL.md", f"\n{policy}\n")
    [item] = store.ask("queue")
    assert any(text.startswith(warning) and policy in text for text in item["warnings"])


def test_it_points_to_a_policy_about_the_same_command(store):
    store.write(
        "memory/feedback/deploys.md", "Always run a single file with `make test <file>`.\n\nWhy: speed.\n"
    )
    store.append(
        "SOUL.md", "\n```\nmake test:web  # run a single file\nmake test ONLY=a.py  # a single file\n```\n"
    )
    assert "related: SOUL.md:7 speaks of make test too" in store.run("queue").out


@pytest.mark.parametrize("verb", ["approve", "reject"])
def test_a_reviewed_fact_does_not_return_in_other_words(store, verb):
    store.write("memory/feedback/deploys.md", "# Nothing\n")
    for day in (10, 11, 12):
        store.write(f"memory/daily/2030-06-{day}.md", "- The staging server restarts at midnight.\n")
    [item] = store.ask("queue")
    store.do(verb, item["id"])
    for day in (13, 14, 15):
        store.write(f"memory/daily/2030-06-{day}.md", "- Each midnight has a restart of the staging host\n")
    assert store.ask("queue") == []


@pytest.fixture
def crowded(squad):
    squad.append(".squad/decisions.md", "\n" + "Filler. " * 3000 + "\n")
    squad.write(".squad/decisions/inbox/otto-trim.md", PROPOSAL.replace("Compress uploads", "Trim logs"))
    return squad


def test_a_warning_for_the_whole_queue_is_printed_once(crowded):
    listed = crowded.run("queue").out
    assert listed.count("size:") == 1 and "For all 2: size:" in listed
    assert crowded.run("approve", "--all", "--dry-run").out.count("size:") == 1
    assert all("size:" in str(item["warnings"]) for item in crowded.ask("queue"))


def test_the_app_gives_it_one_row_below_each_proposal(crowded, launch):
    app = launch(crowded, (80, 24)).press("2").sees("⚠ size").press("j").sees("⚠ size")
    app.lacks("older decisions").press("d").says("archives older decisions")


def test_a_fact_in_the_daily_logs_of_a_workstream_is_suggested(native):
    for day in (10, 11, 12):
        native.write(f"memory/workstreams/ops/log/2030-06-{day}.md", "- The server restarts at midnight.\n")
    [item] = native.ask("queue")
    assert item["sentence"] == "The server restarts at midnight."
