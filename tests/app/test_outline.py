"""The Outline view, by its keys."""

import pytest

RULES = """\
## Rules

- Prices are in cents.
- Never round twice.
- The cart broke in May because two services rounded the total. We found it after a week of tickets from \
many shops. It is fixed now.

### Tax

The table is pinned.
"""


@pytest.fixture
def store(empty):
    empty.write("AGENTS.md", RULES)
    return empty


def test_enter_opens_a_tree_with_tokens_reach_and_rules(store, launch):
    app = launch(store).press("enter").sees("Outline · 5 blocks", "codex: at start", "The table is pinned")
    assert "§" in app.press("j").cursor and app.cursor.endswith("●")
    app.press("j", "j", "enter").lacks("   The table is pinned  ")
    app.press("escape").sees("Policy · 1")


def test_one_key_archives_a_fact_and_asks_before_a_rule(store, launch):
    store.write("AGENTS.md", RULES.replace("## Rules", "## Learned"))
    app = launch(store).press("enter", "x")
    assert "cents" not in store.read("AGENTS.md")
    app.press("x").sees('1 rule is lost: "Never round twice."')
    assert "Never round" in store.read("AGENTS.md")
    app.press("enter")
    assert "Never round" not in store.read("AGENTS.md")


def test_a_selection_moves_down_and_stays_selected(store, launch):
    launch(store).press("enter", "space", "greater_than_sign", "greater_than_sign")
    assert store.read("AGENTS.md").splitlines()[4] == "- Prices are in cents."


def test_a_sentence_is_picked_from_a_long_item(store, launch):
    store.write("AGENTS.md", RULES.replace("## Rules", "## Learned"))
    launch(store).press("enter", "j", "j", "enter", "j", "j", "x")
    assert "the total. It is fixed now.\n" in store.read("AGENTS.md")


def test_neighbours_are_promoted_as_one_memory_and_a_log_stays_whole(native, launch):
    log = "- Lunch.\n- Page by cursor.\n- Why: offsets skip rows.\n- Home."
    native.note("workstreams/api/log/2030-06-14", "Log", log)
    launch(native).press("enter", "j", "space", "space", "p").sees("Page by cursor").press("enter")
    assert native.read("memory/decisions/page-by-cursor.md").endswith(
        "- Page by cursor.\n- Why: offsets skip rows.\n"
    )
    assert log in native.read("memory/workstreams/api/log/2030-06-14.md")
