"""Lists are tables: columns, sorts and filters in the app and in `list`, and the panes' heights."""

import pytest

from memtui.text.work_status import stated_status
from memtui.ui.widgets.pane_stack import share_height

NOTES = ".claude/memory"


@pytest.fixture
def kiln(empty):
    """Four notes with their own dates. Nothing leads to the last."""
    notes = [
        ("glaze", "Glaze mix DONE", "project", "2029-01-10", 300),
        ("firing", "Firing order", "feedback", "2030-06-14", 5),
        ("shelves", "Shelves", "project", "2030-02-01", 40),
        ("cones", "Cones", "reference", "2030-06-01", 15),
    ]
    for name, title, kind, day, lines in notes:
        header = f"---\nname: {title}\ndescription: On the {name}\ntype: {kind}\nmodified: {day}\n---\n"
        empty.write(f"{NOTES}/{name}.md", header + "The clay dries for a day.\n" * lines)
    empty.write(f"{NOTES}/MEMORY.md", "".join(f"- [{note[1]}]({note[0]}.md)\n" for note in notes[:3]))
    return empty


def test_list_sorts_and_filters(kiln):
    def notes(*flags):
        return [title.split()[0] for title in kiln.titles("--layer", "workstream", *flags)]

    assert notes("--sort", "tokens") == ["Glaze", "Shelves", "Cones", "Firing"]
    assert notes("--sort", "changed") == ["Firing", "Cones", "Shelves", "Glaze"]
    assert notes("--sort", "title", "--reverse") == ["Shelves", "Glaze", "Firing", "Cones"]
    assert notes("--sort", "status", "--reverse")[0] == "Glaze"  # a row with no value is last either way
    assert notes("--type", "Feedback") == ["Firing"]
    assert notes("--older-than", "90d", "--max-tokens", "1k") == ["Shelves"]
    assert notes("--newer-than", "2030-06-10") == ["Firing"]
    assert notes("--min-tokens", "1k") == notes("--work", "done") == ["Glaze"]
    assert notes("--unreachable") == ["Cones"]
    for flag in ("--older-than", "--min-tokens"):
        assert kiln.run("list", flag, "soon").code == 2


def test_the_table_sorts_filters_and_acts_on_a_selection(kiln, launch):
    app = launch(kiln, (80, 24)).sees("Workstreams · 4", "tokens changed", "Decisions · none")
    app.lacks("opened").lacks("author").click("tokens changed ─╮")
    assert "Glaze" in app.sees("tokens↓").cursor
    assert app.cursor.split()[-4:] == ["done", "2k", "17", "mo"]
    assert "Firing" in app.click("tokens↓").sees("tokens↑").cursor
    assert "Glaze" in app.type("ochanged old\n").sees("changed↑").cursor
    app.type("funreach\n").sees("only unreachable", "Cones").lacks("Shelves").press("escape")
    app.type("folder 90\n").press("A").sees("2 selected · 2.3k tokens", "■").lacks("✓")
    app.press("x", "enter")
    assert sorted(kiln.titles("--status", "archived")) == ["Glaze mix DONE", "Shelves"]


def test_rows_with_one_title_are_told_apart_in_layers_and_weights(empty, launch):
    empty.write("CLAUDE.md", "@AGENTS.md\n\n## Commands\n\nRun make.\n\n## Style\n\nUse tabs.\n")
    empty.write(
        "AGENTS.md", "## Commands\n\nRun the linter, and then run it once more.\n\n## Tests\n\nFew.\n"
    )
    app = launch(empty)

    def places():
        rows = [row.split("││")[0] for row in app.rows]
        return sorted(row.partition("Commands")[2].split()[0] for row in rows[3:] if "Commands" in row)

    assert places() == ["AGENTS", "CLAUDE"]
    app.press("6", "enter").type("otitle a\n").sees("title↑")
    assert "@AGENTS.md" in app.cursor
    assert places() == ["AGENTS", "CLAUDE"]


@pytest.mark.parametrize("height", [9, 15, 20, 31, 60])
@pytest.mark.parametrize("open_position", [None, 0, 1, 2])
def test_panes_share_the_height_by_what_they_hold(height, open_position):
    counts = [9, 0, 444, 1, 8]
    heights = share_height(height, counts, open_position)
    assert sum(heights) == height
    assert heights[1] == 1
    assert 2 not in heights  # two borders and no row
    if open_position in (0, 2):
        assert heights[open_position] >= min(counts[open_position] + 2, height - 4, 12)
    if open_position != 0:
        assert heights[2] == max(heights)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Tax table MERGED", "done"),
        ("Tax table NOT MERGED", "open"),
        ("Parser FIXED, tests pending", ""),
        ("Fixed-width fonts", ""),
        ("See TODO.md and DONE_LIST", ""),
    ],
)
def test_only_a_label_in_capitals_gives_a_status(text, status):
    assert stated_status(text) == status
