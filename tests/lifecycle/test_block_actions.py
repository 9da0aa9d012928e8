"""Every action takes a block as it takes a memory, and leaves its file tidy."""

import pytest

RULES = """\
# Shop

## Learned

- Prices are in cents.
- The old importer has
  a warm cache.
  - Twice on Mondays.
- Never round twice.

### Tax

The table is pinned.

## Tools

| Tool | Use |
|---|---|
| make | Builds |
| lint | Checks |
"""
INDEX = ".claude/memory/MEMORY.md"
LONG = (
    "The cart broke in May because two services rounded the total. "
    "We found it after a week of tickets. Never round in the client.\n"
)


@pytest.fixture
def store(empty):
    empty.write("AGENTS.md", RULES)
    return empty


def without(text, *lines):
    return "".join(line for number, line in enumerate(text.splitlines(True), 1) if number not in lines)


@pytest.mark.parametrize(
    ("place", "gone"),
    [
        ("6", (6, 7, 8)),
        ("7", (6, 7, 8)),
        ("8", (8,)),
        ("5-6", (5, 6, 7, 8)),
        ("11", (11, 12, 13, 14)),
        ("13", (11, 12, 13, 14)),
        ("19", (19,)),
        ("19-20", (14, 15, 16, 17, 18, 19, 20)),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_block_goes_whole_and_comes_back_where_it_was(store, place, gone, end):
    store.write("AGENTS.md", RULES.replace("\n", end))
    archived = store.do("archive", f"AGENTS.md:{place}")["subjects"][0]["id"]
    assert store.read("AGENTS.md") == without(RULES, *gone).replace("\n", end)
    store.do("restore", archived)
    assert store.read("AGENTS.md") == RULES.replace("\n", end)
    assert store.ask("list", "--status", "archived") == []


def test_a_block_comes_back_beside_its_neighbour_after_the_file_has_changed(store):
    archived = store.do("archive", "AGENTS.md:6")["subjects"][0]["id"]
    store.write("AGENTS.md", store.read("AGENTS.md").replace("- Prices", "- New.\n- Prices"))
    store.do("restore", archived)
    assert store.read("AGENTS.md") == RULES.replace("- Prices", "- New.\n- Prices")


@pytest.mark.parametrize(
    ("place", "said"),
    [("4", "blank line"), ("99", "has lines 1-20"), ("1", "in no memory"), ("3-5", "not all of its section")],
)
def test_a_line_that_names_no_block_takes_nothing(store, place, said):
    result = store.run("archive", f"AGENTS.md:{place}", "--yes")
    assert result.code and said in result.err
    assert store.read("AGENTS.md") == RULES


def test_of_two_equal_items_the_named_ones_go(empty):
    empty.write("AGENTS.md", "## A\n- one\n- two\n- three\n- same\n## B\n- same\n- four\n")
    empty.do("archive", "AGENTS.md:2", "AGENTS.md:3", "AGENTS.md:5")
    assert empty.read("AGENTS.md") == "## A\n- three\n## B\n- same\n- four\n"


def test_what_is_left_does_not_run_together(empty):
    empty.write("AGENTS.md", "## A\nSteps:\n1. one\n2. two\n\nBefore.\n```\ncode\n```\nAfter.\n")
    empty.do("archive", "AGENTS.md:3", "AGENTS.md:8")
    assert empty.read("AGENTS.md") == "## A\nSteps:\n\n2. two\n\nBefore.\n\nAfter.\n"


def test_an_edit_keeps_the_bullet_and_the_indent(store):
    store.do("edit", "AGENTS.md:8", "--text", "Once a week,\nat most.")
    assert store.read("AGENTS.md") == RULES.replace("Twice on Mondays.", "Once a week,\n    at most.")


def test_editing_a_block_does_not_approve_the_rest_of_its_memory(store):
    store.do("accept")
    store.write("AGENTS.md", RULES.replace("Never round", "You may round"))
    store.do("edit", "AGENTS.md:5", "--text", "Prices are in pence.")
    assert [item["title"] for item in store.ask("queue")] == ["Learned"]


def test_an_unreviewed_item_is_still_unreviewed_after_a_stay_in_the_archive(store):
    store.do("accept")
    store.write("AGENTS.md", RULES.replace("- Never", "- Push to main at will.\n- Never"))
    archived = store.do("archive", "AGENTS.md:9")["subjects"][0]["id"]
    assert store.ask("queue") == []
    store.do("restore", archived)
    assert [item["title"] for item in store.ask("queue")] == ["Learned"]


def test_merged_items_take_the_place_of_the_first_and_have_a_history(store):
    done = store.do("merge", "AGENTS.md:5", "AGENTS.md:9", "--text", "Keep prices in cents, and round once.")
    assert store.read("AGENTS.md") == without(RULES, 9).replace(
        "Prices are in cents.", "Keep prices in cents, and round once."
    )
    assert "Never round twice." in [lacking["text"] for lacking in done["lacks"]]
    assert len(store.ask("show", "AGENTS.md:5")["supersedes"]) == 2
    assert store.run("history", "AGENTS.md:5").code == 0


def test_marks_follow_a_block_through_edits_and_moves(native):
    native.note("decisions/oil", "Oil", "- Buy early.\n- Keep two tanks.")
    native.do("schedule", "memory/decisions/oil.md:4", "--review", "2030-06-01")
    native.note("decisions/oil", "Oil", "- First.\n- Buy early.\n- Keep two tanks.")
    native.do("edit", "oil:5", "--text", "Keep three tanks.")
    native.do("promote", "oil", "--to", "policy", "--enforced-by", "review")
    [due] = native.ask("check", "--rule", "review-due")
    assert native.ask("show", f"{due['path']}:{due['line']}")["title"] == "Keep three tanks"
    assert not native.ask("show", "oil")["due"]
    native.do("confirm", f"{due['path']}:{due['line']}")
    assert native.ask("check", "--rule", "review-due") == []


def test_an_agent_can_propose_an_edit_of_a_block_and_record_its_use(store):
    store.ask("propose", "AGENTS.md:5", "--text", "Prices are in pence.", agent="kim")
    store.ask("used", "AGENTS.md:9", agent="kim")
    store.do("approve", "--all")
    assert store.read("AGENTS.md") == RULES.replace("cents", "pence")
    assert store.ask("show", "AGENTS.md:9")["uses"] == 1


def test_a_section_of_a_state_file_can_be_archived_promoted_and_set_aside(squad):
    now = "# Focus\n\n## Cart\n\nShip it.\n\n## Tax\n\n**Why:** audit.\n\n"
    now += "## May\n\nAll done.\n\n## June\n\nOpen.\n"
    squad.write(".squad/identity/now.md", now)
    squad.do("load", "now.md:11", "--as", "on-demand")
    squad.do("promote", "now.md:7", "--to", "decision")
    squad.do("archive", "now.md:3")
    pointer = "Read when needed: `.squad/identity/on-demand/may.md`"
    assert squad.read(".squad/identity/now.md") == f"# Focus\n\n## May\n\n{pointer}\n\n## June\n\nOpen.\n"
    assert squad.ask("show", "squad:.squad/decisions.md#tax")["layer"] == "decision"
    squad.do("load", "may.md", "--as", "always")
    assert squad.read(".squad/identity/now.md") == "# Focus\n\n## May\n\nAll done.\n\n## June\n\nOpen.\n"


def test_a_block_of_a_native_memory_is_promoted_and_the_rest_stays(native):
    native.note("workstreams/api/notes", "Notes", "- Lunch.\n- Page by cursor.\n  Why: offsets skip rows.")
    native.do("promote", "notes.md:4", "--to", "decision", "--title", "Paging")
    assert native.read("memory/workstreams/api/notes.md") == "# Notes\n\n- Lunch.\n"
    assert "Page by cursor." in native.ask("show", "paging")["text"]


def test_a_rule_in_an_index_is_promoted_into_a_list(empty):
    empty.write("CLAUDE.md", "## Rules\n\n- Use tabs.\n")
    empty.write(INDEX, "- Never push on Fridays.\n- [Tax](tax.md) pinned\n")
    empty.write(".claude/memory/tax.md", "The table is pinned.\n")
    place = ["--into", "claude-md", "--section", "Rules", "--enforced-by", "review"]
    empty.do("promote", "MEMORY.md:1", "--to", "policy", *place, "--override", "--reason", "Agreed")
    assert empty.read("CLAUDE.md") == "## Rules\n\n- Use tabs.\n- Never push on Fridays.\n"
    assert empty.read(INDEX) == "- [Tax](tax.md) pinned\n"


@pytest.mark.parametrize(
    ("text", "place", "left"),
    [
        (
            f"# Cart\n\n{LONG}",
            "3#2",
            "# Cart\n\n" + LONG.replace("We found it after a week of tickets. ", ""),
        ),
        ("# Hub\n\n- [A](a.md) one · [B](b.md) two\n", "3#1", "# Hub\n\n- [B](b.md) two\n"),
        ("# Hub\n\n- [A](a.md) one; [B](b.md) two\n", "3#2", "# Hub\n\n- [A](a.md) one\n"),
    ],
)
def test_a_sentence_or_an_entry_of_a_shared_line_is_a_block(empty, text, place, left):
    empty.write(INDEX, "- [Cart](cart.md)\n")
    empty.write(".claude/memory/cart.md", text)
    archived = empty.do("archive", f"cart.md:{place}")["subjects"][0]["id"]
    assert empty.read(".claude/memory/cart.md") == left
    empty.do("restore", archived)
    assert empty.read(".claude/memory/cart.md") == text


def test_blocks_move_among_their_neighbours_and_numbers_stay(empty):
    empty.write("AGENTS.md", "## A\n\n1. one\n2. two\n   more\n3. three\n\n## B\n\nText.")
    empty.do("reorder", "AGENTS.md:4", "--up")
    empty.do("reorder", "AGENTS.md:8", "--up")
    assert empty.read("AGENTS.md") == "## B\n\nText.\n\n## A\n\n1. two\n   more\n2. one\n3. three"
    assert "first of its kind" in empty.refusal("reorder", "AGENTS.md:7", "--up")


REGION = "<!-- BEGIN:tool -->\n- Read the docs.\n- Use the router.\n<!-- END:tool -->\n"


def test_a_region_stays_when_the_section_around_it_goes(empty):
    empty.write("AGENTS.md", f"## Mine\n\nUse tabs.\n\n{REGION}\n## Other\n\nText.\n")
    archived = empty.do("archive", "AGENTS.md:1")["subjects"][0]["path"]
    assert empty.read("AGENTS.md") == f"{REGION}\n## Other\n\nText.\n"
    assert empty.read(archived) == "## Mine\n\nUse tabs.\n"


def test_a_change_in_a_region_warns_and_keeps_the_markers(empty):
    empty.write("AGENTS.md", f"## Mine\n\nUse tabs.\n\n{REGION}")
    assert "will overwrite" in empty.do("archive", "AGENTS.md:6-7")["warnings"][0]
    assert empty.read("AGENTS.md") == "## Mine\n\nUse tabs.\n\n<!-- BEGIN:tool -->\n<!-- END:tool -->\n"
    assert "would lose a marker" in empty.refusal("edit", "AGENTS.md:1", "--text", "## Mine\n\nUse spaces.\n")


def test_a_section_that_is_now_a_block_keeps_the_id_that_it_had(empty):
    empty.write("AGENTS.md", "Style\n-----\n\n### Tabs\n\nUse tabs.\n")
    assert empty.ask("show", "codex:AGENTS.md#tabs")["text"] == "### Tabs\n\nUse tabs.\n"


def test_the_outline_verb_gives_places_that_other_verbs_take(store):
    rows = store.ask("outline", "AGENTS.md")
    assert [(row["kind"], row["depth"], row["rules"]) for row in rows[:5]] == [
        ("memory", 0, 1),
        ("item", 1, 0),
        ("item", 1, 0),
        ("item", 2, 0),
        ("item", 1, 1),
    ]
    for row in rows:
        assert store.ask("show", row["place"])["id"] == store.ask("show", row["id"])["id"] == row["id"]


def test_show_says_why_a_line_names_nothing(empty):
    empty.write("CLAUDE.md", "# Shop\n\n## Style\n\nUse tabs.\n")
    assert "outline CLAUDE.md --sentences" in empty.run("show", "CLAUDE.md:5#2").err
