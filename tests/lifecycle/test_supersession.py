"""Replacing memories, and reading the links that are there."""

import pytest

from support.store import LEDGER, TODAY

DECISIONS, ARCHIVE = ".squad/decisions.md", ".squad/decisions-archive.md"


@pytest.fixture
def store(native):
    native.note("decisions/fixed", "Fixed retries", "Wait 30 s.\n\nWhy: simple.", sources="[commit:1]")
    native.note("decisions/jitter", "Jittered retries", "Wait at random.\n\nWhy: herds.")
    native.note("scratch/hunch", "No retries", "Do not retry.")
    return native


def links(store, name):
    shown = store.ask("show", name)
    return shown["status"], shown["supersedes"], shown["superseded_by"], shown["unresolved"]


def test_both_links_the_archive_and_the_index_change_as_one(store):
    store.do("tidy")
    before = store.files()
    store.do("supersede", "fixed", "jitter")
    assert "superseded_by: [jitter]" in store.read("memory/archive/decisions/fixed.md")
    assert "supersedes: [fixed]" in store.read("memory/decisions/jitter.md")
    assert "Fixed" not in store.read("memory/index.md") and "Jittered" in store.read("memory/index.md")
    assert links(store, "fixed") == ("superseded", [], ["jitter"], [])
    store.do("undo")
    assert store.files() == before


def test_a_squad_entry_is_linked_in_squads_own_words(squad):
    before = squad.files()
    done = squad.do("supersede", "ship-on-weekdays", "cache-thumb")
    assert '**Supersedes:** "2030-05-02: Ship on weekdays"' in squad.read(DECISIONS)
    assert "Monday" not in squad.read(DECISIONS)
    assert '**Status:** Superseded by "2030-05-20: Cache thumbnails for a week"' in squad.read(ARCHIVE)
    assert done["budget"][0]["after"] < done["budget"][0]["before"]
    squad.do("undo")
    assert squad.files() == before


def test_the_links_hold_without_the_audit_log(squad):
    squad.do("supersede", "ship-on-weekdays", "cache-thumb")
    (squad.root / squad.ask("log")[0]["path"]).unlink()
    assert links(squad, "ship-on")[2] == ["squad:.squad/decisions.md#cache-thumbnails-for-a-week"]


def test_links_cross_layouts(squad):
    squad.do("add", "Ship any day", "--body", "Why: rollbacks are automatic.", agent="kim")
    squad.do("supersede", "ship-on-weekdays", "ship-any-day", "--source", "commit:2")
    assert links(squad, "ship-on-weekdays")[2:] == (["squad:.squad/decisions.md#ship-any-day"], [])


def test_a_lower_successor_must_pass_the_gate_and_then_moves_up(store):
    assert "provenance:" in store.refusal("supersede", "fixed", "hunch")
    store.do("supersede", "fixed", "hunch", "--source", "incident:7", "--reason", "Retries made it worse")
    assert store.ask("show", "hunch")["layer"] == "decision"
    assert links(store, "hunch") == ("active", ["fixed"], [], [])


def test_only_its_owners_supersede_a_policy(store):
    store.note("policies/rule", "Rule")
    store.configure("owners:\n  policy: [lee@example.com]\n")
    assert "lee@example.com" in store.refusal("supersede", "rule", "jitter", "--enforced-by", "review")


def test_an_agents_own_claim_retires_nothing(store):
    store.note("scratch/claim", "Claim", supersedes="[fixed]")
    assert store.ask("show", "fixed")["status"] == "active"


def test_cycles_are_refused(store):
    assert "itself" in store.refusal("supersede", "fixed", "fixed")
    store.do("supersede", "fixed", "jitter")
    store.do("supersede", "jitter", "--text", "# Third\n\nWhy: later.")
    assert "third already supersedes fixed" in store.refusal("supersede", "third", "fixed")


def test_a_cycle_made_by_hand_can_still_be_shown(native):
    native.note("archive/decisions/a", "A", superseded_by="b")
    native.note("archive/decisions/b", "B", superseded_by="a")
    assert len(native.ask("history", "a")["chain"]) == 2


def test_merge_into_a_new_one(store):
    store.do("merge", "fixed", "jitter", "--text", "# Retries\n\nWait a while.\n\nWhy: both.\n")
    assert links(store, "retries") == ("active", ["fixed", "jitter"], [], [])
    assert "sources: [commit:1]" in store.read("memory/decisions/retries.md")


def test_split_a_squad_entry(squad):
    text = "# Ship early\n**Why:** Time to roll back.\n\n# Never on Friday\n**Why:** Weekends.\n"
    squad.do("split", "ship-on-weekdays", "--text", text)
    assert squad.titles("--layer", "decision", "--status", "active")[1:] == ["Ship early", "Never on Friday"]
    assert len(links(squad, "ship-on-weekdays")[2]) == 2


@pytest.mark.parametrize("layout", ["squad", "native"])
def test_shortening_again_and_again_makes_one_chain(request, layout):
    store = request.getfixturevalue(layout)
    store.note("decisions/ship-on-weekdays", "Ship on weekdays", "Long.\n\nWhy: so.")
    name = "ship-on-weekdays"
    for number in range(3):
        done = store.do("shorten", name, "--text", f"# Ship on weekdays\n\nText {number}.\n\n**Why:** So.\n")
        name = done["subjects"][0]["id"]
    chain = store.ask("history", name)["chain"]
    assert [version["what"] for version in chain] == ["superseded"] * 3 + ["active"]
    assert "Text 1." in store.ask("show", chain[2]["id"])["text"]


def test_a_charter_is_shortened_where_squad_looks_for_it(squad):
    charter = ".squad/agents/wren/charter.md"
    squad.do("shorten", charter, "--text", "# Wren\n\nWork.\n")
    assert squad.read(charter) == "# Wren\n\nWork.\n"
    assert "Do good work." in squad.read(f".memtui/archive/{charter}")
    assert "[-Do good work-]" in squad.run("diff", charter).out


def test_a_history_entrys_successor_gains_no_line(squad):
    squad.do("supersede", "the-linter-is-slow", "--text", "# The linter is fast\nRun it on everything.\n")
    assert "upersede" not in squad.read(".squad/agents/wren/history.md")
    assert len(links(squad, "the-linter-is-fast")[1]) == 1


def test_a_proposal_can_carry_supersedes(store):
    store.do("propose", "jitter", "--supersedes", "fixed", agent="kim")
    assert store.ask("queue")[0]["blockers"] == []
    store.do("approve", "jitter")
    assert links(store, "fixed")[:3] == ("superseded", [], ["jitter"])
    assert store.ask("queue") == []


def test_a_proposal_that_would_replace_a_policy_is_queued_and_gated_as_one(store):
    store.note("policies/rule", "Rule")
    store.write(".memtui/proposals/p.md", "---\nsubject: hunch\nto: workstream\nsupersedes: rule\n---\n")
    assert store.ask("queue")[0]["to"] == "policy"
    assert "enforcement:" in store.refusal("approve", "p")


def test_a_squad_proposals_own_field_supersedes(squad):
    squad.write(
        ".squad/decisions/inbox/otto-month.md",
        '### Cache longer\n**By:** Otto\n**Supersedes:** "Cache thumbnails for a week"\n**Why:** Cheap.\n',
    )
    squad.do("approve", "otto-month")
    assert links(squad, "cache-thumbnails")[0] == "superseded"
    assert squad.read(DECISIONS).count("Supersedes") == 1


@pytest.mark.parametrize("layout", ["squad", "store"])
def test_restore_takes_both_links_away(request, layout):
    store = request.getfixturevalue(layout)
    old, new = ("fixed", "jitter") if layout == "store" else ("ship-on-weekdays", "cache-thumb")
    texts = [store.ask("show", name)["text"] for name in (old, new)]
    store.do("supersede", old, new)
    store.do("restore", old)
    assert links(store, old) == links(store, new) == ("active", [], [], [])
    if layout == "squad":
        assert [store.ask("show", name)["text"] for name in (old, new)] == texts


@pytest.mark.parametrize(
    ("entry", "successors", "unresolved"),
    [
        ("Old *(superseded by 2030-05-02 Ship on weekdays)*", 1, []),
        ("Old *(superseded by 2030-05-20 cache thumbnails)*", 1, []),
        (
            'Old\n**Status:** Superseded — see "2030-05-02: Ship on weekdays", "Cache thumbnails for a"',
            2,
            [],
        ),
        ("Old **[SUPERSEDED — see line 3]**", 0, ['"line 3" (not found)']),
        (
            "Old *(superseded by 2030-05-03 Ship on weekdays)*",
            0,
            ['"2030-05-03 Ship on weekdays" (not found)'],
        ),
        ("Old *(superseded by 2030-01-02 Twin plan)*", 0, ['"2030-01-02 Twin plan" (could be any of 2)']),
        ("Old\n- **Status:** superseded", 0, ["no successor is named"]),
    ],
)
def test_supersession_in_prose_is_read_and_never_guessed(squad, entry, successors, unresolved):
    squad.write(
        ARCHIVE,
        f"### 2030-01-01: {entry}\n\n### 2030-01-02: Twin plan A\nx\n\n### 2030-01-02: Twin plan B\ny\n",
    )
    status, _, found, gaps = links(squad, "old")
    assert (status, len(found), gaps) == ("superseded", successors, unresolved)


def test_a_passing_mention_retires_nothing(squad):
    squad.write(
        DECISIONS, LEDGER + "This may be superseded one day.\n\n#### Size *(superseded by nothing yet)*\n"
    )
    assert squad.ask("show", "cache-thumb")["status"] == "active"


def test_the_real_archive_of_helix(real):
    store = real("squad-helix")
    found = {memory["title"]: memory for memory in store.ask("list", "--status", "superseded")}
    assert sorted((len(m["superseded_by"]), len(m["unresolved"])) for m in found.values()) == [
        (0, 1),
        (0, 1),
        (2, 0),
    ]
    spec = store.ask("list", "across_steps design spec", "--layer", "decision")[0]
    assert len(store.ask("history", spec["id"])["chain"]) == 2


def test_search_shows_a_superseded_hit_with_its_successor(store):
    store.do("supersede", "fixed", "jitter")
    store.do("supersede", "jitter", "--text", "# Third\n\nWhy: later.")
    assert "fixed → third" in store.run("list", "simple").out


def test_a_proposal_like_something_superseded_or_rejected_says_so(store):
    store.do("supersede", "fixed", "jitter")
    store.note("scratch/again", "Fixed retries", "Wait 30 s.\n\nWhy: simpler.")
    store.do("propose", "again", "--to", "decision", agent="kim")
    assert 'which was superseded by "Jittered retries"' in store.ask("queue")[0]["warnings"][0]
    store.do("reject", "again", "--reason", "We tried that")
    store.note("scratch/again", "Unrelated now")
    store.note("scratch/more", "Fixed retries", "Wait 31 s.\n\nWhy: simpler.")
    store.do("propose", "more", "--to", "decision", agent="kim")
    assert f"Pat Tester rejected on {TODAY}: We tried that" in store.ask("queue")[0]["warnings"][1]


def test_the_timeline_says_who_when_and_why(store):
    store.do("supersede", "fixed", "jitter", "--reason", "Herds", now="2030-07-01T10:00Z")
    _, step = store.ask("history", "fixed")["chain"]
    assert (step["id"], step["who"], step["date"], step["why"]) == (
        "jitter",
        "Pat Tester",
        "2030-07-01",
        "Herds",
    )


SECTIONS = "# Kiln\n\n## Door\n\nKeep it shut.\n\n### Hinge\n\nOil it.\n\n## Lid\n\nLift it slowly."


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("# Door\n\nShut it.\n\n## Hinge\n\nOil it.", "## Door\n\nShut it.\n\n### Hinge\n\nOil it."),
        ("## The door\n\nShut it.", "## The door\n\nShut it."),
        ("Shut it.", "## Door\n\nShut it."),
        ("## Door\n\nKeep it shut.\n\n### Hinge\n\nOil it.\n\nAnd more.",) * 2,
    ],
)
def test_the_new_version_of_a_section_takes_its_place(empty, text, section, end):
    empty.write("AGENTS.md", SECTIONS.replace("\n", end))
    empty.do("shorten", "AGENTS.md:3", "--text", text)
    expected = f"# Kiln\n\n{section}\n\n## Lid\n\nLift it slowly."
    assert empty.read("AGENTS.md") == expected.replace("\n", end)
