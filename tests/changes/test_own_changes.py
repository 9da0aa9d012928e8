"""A person's own change adds nothing to the list, and hides nothing that others did."""

import pytest

from memtui.queries.changes.own_edit import Unreviewed, with_own_edit

STORY = "".join(f"The {word} oven was built long ago and stands by the wall.\n\n" for word in "abcdefghij")
BATCHES = "".join(f"| `bake --batch {day}` | Early in the morning of day {day} |\n" for day in range(12))
FIRST = f"""\
# Bakery

## Scripts

```sh
# Morning
bake --early
# Evening
bake --late
```

## Ovens

{STORY}- The gas oven is the oldest of them, and the wood oven is the newest.
- Never leave the wood oven lit.

## Mail

- Always ask before you send.
"""
SECOND = f"""\
# Bakery

## Scripts

| Script | Time |
|---|---|
{BATCHES}
## Ovens

{STORY}- The gas oven is the oldest of them, and the wood oven is the newest.
- The sun oven is slow.

## Mail

- Always ask before you send.
"""


def rows(store):
    return store.ask("changes")["changes"]


def listed(store):
    return sorted((row["event"], row["title"]) for row in rows(store))


def fit(store):
    store.do("fit", "--profile", "claude", "--tokens", "100", "--include-policy", "--partial")
    assert "bake --batch" not in store.read("CLAUDE.md") and "sun oven" not in store.read("CLAUDE.md")


@pytest.fixture
def commit(empty, monkeypatch):
    def commit(day, author, text=None):
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"2030-{day}T09:00Z")
        if text:
            empty.write("CLAUDE.md", text)
        with monkeypatch.context() as patch:
            patch.setenv("GIT_AUTHOR_NAME", author)
            empty.commit_all()

    return commit


@pytest.fixture
def bakery(empty, commit):
    commit("01-01", "Ada", FIRST)
    commit("06-12", "Robo", SECOND)
    return empty


NEWS = [("changed", "Ovens"), ("changed", "Scripts"), ("lost", "Never leave the wood oven lit.")]


def test_a_fit_adds_no_rows_and_clears_no_lost_rule(bakery):
    assert listed(bakery) == NEWS
    fit(bakery)
    assert listed(bakery) == NEWS
    bakery.do("changes", "--revert", *(row["key"] for row in rows(bakery)))
    text = bakery.read("CLAUDE.md")
    assert "```sh\n# Morning\nbake --early\n# Evening\nbake --late\n```\n" in text
    assert "Never leave the wood oven lit." in text and text.count(".claude/docs/") == 2
    assert listed(bakery) == []


def test_a_fit_before_the_first_look_is_no_news_either(bakery):
    fit(bakery)
    assert listed(bakery) == NEWS
    assert "The j oven" not in bakery.run("changes", "CLAUDE.md").out


def test_a_persons_own_fit_does_not_make_a_quiet_week_a_busy_one(empty, commit):
    commit("01-01", "Ada", FIRST)
    commit("03-01", "Robo", SECOND)
    fit(empty)
    assert listed(empty) == NEWS


def test_a_kept_change_stays_kept_after_a_fit(bakery):
    bakery.do("changes", "--keep", *(row["key"] for row in rows(bakery) if row["event"] == "changed"))
    fit(bakery)
    assert listed(bakery) == NEWS[2:]


def test_a_section_that_another_added_stays_one_row_when_its_text_is_moved(empty):
    empty.write("CLAUDE.md", "# Bakery\n\n## Mail\n\n- Always ask before you send.\n")
    assert listed(empty) == []
    empty.append("CLAUDE.md", f"\n## Ovens\n\n{STORY}")
    fit(empty)
    assert listed(empty) == [("added", "Ovens")]


def test_undoing_a_fit_brings_the_same_rows_back(bakery):
    first = rows(bakery)
    fit(bakery)
    bakery.do("undo")
    assert rows(bakery) == first


def test_undoing_a_fit_after_keeping_all_is_no_news(bakery):
    assert listed(bakery) == NEWS
    fit(bakery)
    bakery.do("changes", "--keep")
    bakery.do("undo")
    assert bakery.run("changes").out == "Nothing new since 09:00 today\n"
    bakery.do("redo")
    assert listed(bakery) == []
    bakery.do("undo")
    assert listed(bakery) == []


def test_undoing_a_fit_leaves_a_rule_kept(bakery):
    assert listed(bakery) == NEWS
    fit(bakery)
    bakery.do("changes", "--keep", rows(bakery)[0]["key"])
    bakery.do("undo")
    assert listed(bakery) == NEWS[:2]


def test_undoing_a_fit_leaves_a_change_kept(bakery):
    assert listed(bakery) == NEWS
    fit(bakery)
    bakery.do("changes", "--keep", *(row["key"] for row in rows(bakery) if row["title"] == "Scripts"))
    bakery.do("undo")
    assert listed(bakery) == [NEWS[0], NEWS[2]]


def authors(store):
    return {row["title"]: (row["by"], row["date"]) for row in rows(store)}


def test_a_removal_is_dated_by_the_commit_that_made_it(empty, commit):
    commit("01-01", "Ada", FIRST)
    shorter = FIRST.replace("- Never leave the wood oven lit.\n", "")
    commit("06-11", "Robo", shorter)
    commit("06-13", "Kim", shorter + "\n## Tea\n\nIt is green.\n")
    assert authors(empty) == {
        "Never leave the wood oven lit.": ("Robo", "2030-06-11"),
        "Ovens": ("Robo", "2030-06-11"),
        "Tea": ("Kim", "2030-06-13"),
    }


def test_a_fit_leaves_each_change_with_its_author_even_once_it_is_committed(bakery, commit):
    first = authors(bakery)
    assert set(first.values()) == {("Robo", "2030-06-12")}
    fit(bakery)
    assert authors(bakery) == first
    assert "the text that your fit moved is not shown" in bakery.run("changes", rows(bakery)[-1]["key"]).out
    commit("06-15", "Me")
    assert authors(bakery) == first


def test_a_persons_edit_of_an_index_does_not_make_them_the_author_of_anothers(empty, commit):
    index = ".claude/memory/MEMORY.md"
    notes = [f"oven-{number}" for number in range(20)]
    for name in notes:
        empty.write(
            f".claude/memory/{name}.md", f"---\nname: {name}\ntype: project\n---\nAll about {name}.\n"
        )
    entries = "".join(f"- [{name}]({name}.md) — how {name} was built, and by whom\n" for name in notes)
    empty.write(index, f"# Memory\n\n- Always bake at 200 degrees.\n\n## Ovens\n\n{entries}")
    commit("01-01", "Ada")
    empty.write(index, empty.read(index).replace("200", "220"))
    commit("06-12", "Robo")
    first = authors(empty)
    assert list(first.values()) == [("Robo", "2030-06-12")]
    empty.do("fit", "--profile", "claude:project-memory", "--tokens", "100", "--partial")
    assert "oven-7" not in empty.read(index) and authors(empty) == first


def test_nobody_is_blamed_for_a_rule_that_was_never_committed(bakery):
    assert listed(bakery) == NEWS
    bakery.do(
        "edit",
        "CLAUDE.md#mail",
        "--text",
        "## Mail\n\n- Always ask before you send.\n- Never use capitals.\n",
    )
    bakery.git("restore", "CLAUDE.md")
    assert authors(bakery)["Never use capitals."] == (None, None)


TABLE = "| Oven | Fuel |\n|---|---|\n"


@pytest.mark.parametrize(
    ("seen", "before", "after", "expected"),
    [
        pytest.param(
            f"## A\n\n{TABLE}| old | peat from the moor |\n| big | gas |\n",
            f"## A\n\n{TABLE}| big | gas |\n",
            "## A\n\nSee ovens.md\n",
            f"## A\n\n{TABLE}| old | peat from the moor |\n\nSee ovens.md\n",
            id="a removed row keeps its header",
        ),
        pytest.param(
            "## A\n\n- Gas.\n- Peat.\n\n## B\n\n- Salt.\n",
            "## A\n\n- Gas.\n\n## B\n\n- Salt.\n",
            "## B\n\n- Salt.\n",
            "## A\n\n- Peat.\n\n## B\n\n- Salt.\n",
            id="a removed item keeps its heading",
        ),
        pytest.param(
            "## A\n\n- Gas.\n- Peat.\n",
            "## A\n\n- Gas.\n",
            "## A\n\n- Gas.\n\n## B\n\n- Salt.\n",
            "## A\n\n- Gas.\n- Peat.\n\n## B\n\n- Salt.\n",
            id="a new heading takes in no removed text",
        ),
        pytest.param(
            "- Gas.\n- Peat.\n- Wood.\n",
            "- Gas.\n- Wood.\n",
            "- Wood.\n- Gas.\n",
            "- Wood.\n- Gas.\n- Peat.\n",
            id="the person's order",
        ),
        pytest.param(
            "- Gas.\n- Wood.\n",
            "- Wood.\n- Gas.\n",
            "- Salt.\n- Wood.\n- Gas.\n",
            "- Salt.\n- Gas.\n- Wood.\n",
            id="another's order",
        ),
        pytest.param(
            "---\r\nname: Ovens\r\n---\r\nBake at 200 degrees for one hour.\r\n",
            "---\r\nname: Ovens\r\n---\r\nBake at 220 degrees for one hour.\r\n",
            "---\r\nname: Ovens\r\npin: true\r\n---\r\nBake at 220 degrees for one day.\r\n",
            "---\r\nname: Ovens\r\npin: true\r\n---\r\nBake at 200 degrees for one day.\r\n",
            id="both in one line",
        ),
        pytest.param(
            "- Gas.\n- Peat.\n", "- Gas.\n", "- Gas.\n- Peat.\n", "- Gas.\n- Peat.\n", id="written again"
        ),
    ],
)
def test_an_edit_is_made_in_the_older_text(seen, before, after, expected):
    assert with_own_edit(seen, before, after, Unreviewed()) == expected
