"""Related memories, and the list of similar pairs."""

import pytest

KILN = "Fire the kiln slowly, so that the glaze on thick stoneware does not crack."


@pytest.fixture
def store(native):
    native.note("decisions/kiln", "Slow firing", f"{KILN}\n\nWhy: we lost a batch.", sources="[ticket:1]")
    native.note("scratch/glaze", "Cracked glaze", KILN)
    native.note("archive/scratch/old", "Slow firing", KILN)
    native.note("scratch/post", "Parcels", "The courier collects wrapped mugs at noon from the yard gate.")
    native.note("scratch/mugs", "Mugs", "Wrapped mugs wait at the yard gate for the courier.")
    native.note("scratch/rent", "Rent", "It is due on Monday.")
    return native


def test_show_names_what_is_related_and_in_use(store):
    assert [related["id"] for related in store.ask("show", "kiln")["related"]] == ["glaze"]
    assert "% kiln" in store.run("show", "glaze").out
    assert store.ask("show", "rent")["related"] == []


def test_the_verb_lists_each_pair_once_with_the_higher_layer_first(store):
    pairs = [(pair["first"]["id"], pair["second"]["id"]) for pair in store.ask("similar")]
    assert sorted(pairs) == [("kiln", "glaze"), ("mugs", "post")]
    assert len(store.ask("similar", "--limit", "1")) == 1
    assert "No two memories are 99% alike" in store.run("similar", "--min", "99").err


def test_many_copies_are_all_listed_but_not_in_every_combination(native):
    for number in range(12):
        native.note(f"scratch/copy-{number}", "Firing", KILN)
    native.note("scratch/empty", "The", "")
    pairs = native.ask("similar")
    assert len({pair[side]["id"] for pair in pairs for side in ("first", "second")}) == 12
    assert len(pairs) < 15


def test_a_pair_is_archived_or_merged_in_the_app(store, launch):
    app = launch(store, (120, 36)).sees("related", "% Cracked glaze")
    app.press(":similar").sees("2 similar pairs", "Slow firing", "Parcels")
    app.click("Cracked glaze").sees("we lost a batch").press("x").sees("1 similar pair")
    assert store.ask("show", "glaze")["status"] == "archived"
    app.press("s").sees("Merge the pair", "% · scratch").press("enter", "ctrl+s", "enter")
    app.sees("No two memories")
    assert store.ask("show", "post")["superseded_by"] == store.ask("show", "mugs")["superseded_by"] != []
