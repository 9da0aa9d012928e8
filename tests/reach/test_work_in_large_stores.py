"""A plan works on what changes. It does not read every note again, and old plans leave nothing behind."""

import gc
import time
import weakref
from dataclasses import replace

import pytest

from memtui.actions.lifecycle.archive import Archive
from memtui.curator.curator import Curator
from memtui.model.reach import Reach
from memtui.queries.budget.fit import FitPlan
from memtui.queries.reach.effect import effect_between
from memtui.queries.reach.readers import best_reach
from memtui.queries.reach.routes import reach_of
from memtui.queries.reach.wording import split_reworded
from memtui.queries.start.saving import saving_todos
from memtui.text import caching
from memtui.ui.render.memory import reader_lines
from memtui.ui.widgets.text_view import SLOW
from support.calls import counting_calls

MEMORY = ".claude/memory"
NOTES = 600


@pytest.fixture
def long_index(empty):
    """Claude Code reads only the first third of this index."""
    lines = [f"- [Kiln {number}](kiln-{number}.md) — firing {number}\n" for number in range(NOTES)]
    empty.write(f"{MEMORY}/MEMORY.md", "".join(lines))
    for number in range(NOTES):
        empty.write(f"{MEMORY}/kiln-{number}.md", f"# Kiln {number}\n\nIt cracked at step {number}.\n")
    return empty


def archive(curator, number):
    return curator.plan(Archive((f"kiln-{number}.md",)))


def test_the_effect_reads_no_line_of_an_index_past_the_cut(long_index):
    curator = Curator(long_index.root)
    before = curator.snapshot
    index = f"{MEMORY}/MEMORY.md"
    long_index.write(index, long_index.read(index).replace("- [Kiln 5](kiln-5.md) — firing 5\n", ""))
    after = curator.refresh()
    with counting_calls() as calls:
        [effect] = effect_between(before, after, [index])

    assert "It cracked at step 5." in [shift.sentence for shift in effect.lost]
    assert "It cracked at step 200." in [shift.sentence for shift in effect.gained]
    # It reads what loads, alone and in its file, before and after the change.
    assert calls["_text_of"] < 4 * 210


@pytest.mark.parametrize("number", [0, 5])
def test_an_entry_leaves_a_list_without_the_index_being_tidied(long_index, number):
    curator = Curator(long_index.root)
    with counting_calls() as calls:
        plan = archive(curator, number)

    [index] = [edit for edit in plan.change.edits if edit.path.endswith("MEMORY.md")]
    assert index.after.content.count("\n") == NOTES - 1
    assert calls["without_blocks"] == 0


def test_a_second_plan_does_not_read_the_linked_notes_again(native):
    for number in range(NOTES):
        native.note(f"workstreams/kilns/kiln-{number}", f"Kiln {number}", f"It cracked at step {number}.")
    curator = Curator(native.root)
    assert archive(curator, 5).effects
    with counting_calls() as calls:
        plan = archive(curator, 456)

    assert "It cracked at step 456." in [shift.sentence for shift in plan.effects[0].lost]
    assert calls["_targets_of"] < NOTES / 10
    assert calls["_split_words"] < NOTES / 10


def test_the_files_of_an_earlier_reading_are_freed_without_the_collector(long_index):
    curator = Curator(long_index.root)
    curator.apply(archive(curator, 0))
    files = weakref.ref(curator.snapshot.context.files)
    gc.disable()
    try:
        for number in (1, 2):
            curator.apply(archive(curator, number))
        assert files() is None
    finally:
        gc.enable()


def test_few_huge_texts_are_kept_and_short_ones_do_not_push_them_out():
    measured = []

    @caching.cached_by_text(maxsize=4)
    def measure(text):
        measured.append(text)

    first, *others = [letter * (caching.HUGE_CHARACTERS + 1) for letter in "abc"]
    for text in (first, *"vwxyz", first):
        measure(text)
    assert measured.count(first) == 1

    for text in (*others, first):
        measure(text)
    assert measured.count(first) == 2


def test_a_clean_index_is_not_read_again_by_the_next_check(long_index):
    def lines_judged(expected):
        time.sleep(0.05)  # a file is cached only once the clock has moved on from its last change
        with counting_calls() as calls:
            assert len(long_index.ask("check", "--rule", "index-rule")) == expected
        return calls["_kind_of"]

    assert lines_judged(expected=0) == NOTES
    assert lines_judged(expected=0) == 0
    long_index.append(f"{MEMORY}/MEMORY.md", "\nNever open the kiln while it is hot.\n")
    assert lines_judged(expected=1) > NOTES
    assert lines_judged(expected=1) > NOTES  # its fix depends on what git ignores


def test_a_fit_does_not_look_for_links_again_for_each_choice(long_index):
    plan = FitPlan(Curator(long_index.root).snapshot, "claude:project-memory", limit=500)
    moves = plan.propose()
    assert len(moves) > NOTES / 2
    with counting_calls() as calls:
        plan.projected(moves)
    assert calls["_pointer"] == 0


def test_the_saving_of_start_here_looks_at_each_line_and_each_note_once(empty):
    lines = [f"- [[kiln-{number}]] — the firing that cracked pot {number}\n" for number in range(150)]
    empty.write(f"{MEMORY}/MEMORY.md", "".join(lines))
    for number in range(len(lines)):
        empty.write(f"{MEMORY}/kiln-{number}.md", f"# Kiln {number}\n\nIt cracked at step {number}.\n")
    snapshot = Curator(empty.root).snapshot
    with counting_calls() as calls:
        [todo] = saving_todos(snapshot)

    assert todo.text.startswith("Fit can save")
    assert calls["_step"] == len(lines)
    assert calls["is_hub_note"] <= 2 * len(lines)
    assert calls["wiki_name"] < 30 * len(lines)


def test_a_file_that_readers_get_whole_or_not_at_all_is_not_parsed_to_say_so(long_index):
    snapshot = Curator(long_index.root).snapshot
    notes = [snapshot.by_path[f"{MEMORY}/kiln-{number}.md"][0] for number in (1, NOTES - 1)]
    with counting_calls() as calls:
        reaches = [best_reach(snapshot, note) for note in notes]

    assert reaches == [Reach.LINKED, Reach.NONE]
    assert calls["passages_of_memory"] == 0


def test_a_file_of_another_tool_does_not_have_every_note_parsed_again(long_index):
    curator = Curator(long_index.root)
    before = curator.snapshot
    long_index.write(".github/copilot-instructions.md", "Never open the kiln while it is hot.\n")
    with counting_calls() as calls:
        after = curator.refresh()

    assert after.layout_names != before.layout_names
    assert calls["file_findings"] < NOTES / 10
    assert after.memories == Curator(long_index.root).snapshot.memories


def test_profiles_that_lose_the_same_sentence_look_for_its_new_wording_once(empty):
    empty.write("CLAUDE.md", "Never stack the wet plates on the top shelf.\n")
    curator = Curator(empty.root)
    before = curator.snapshot
    empty.write("CLAUDE.md", "Never stack any wet plates on the top shelf.\n")
    [effect] = effect_between(before, curator.refresh(), ["CLAUDE.md"])
    with counting_calls() as calls:
        results = [split_reworded(replace(effect, profile=name)) for name in ("one", "two", "three")]

    assert results == [(list(effect.lost), [])] * 3
    assert calls["_find_reworded"] == 1


def test_the_list_of_changes_can_be_paused_for_each_profile(empty):
    for path in ("CLAUDE.md", "AGENTS.md"):
        empty.write(path, "Never open the kiln while it is hot.\n")
    curator = Curator(empty.root)
    changes = curator.last_look.changes(curator.snapshot)
    curator.keep_changes(changes, [row.key for row in changes.rows])
    empty.write("AGENTS.md", "Glaze comes from Stoke.\n")
    snapshot = curator.refresh()
    pauses = []
    changes = curator.last_look.changes(snapshot, pause=lambda: pauses.append(None))

    assert any(row.lost for row in changes.rows)
    assert len(pauses) > len(snapshot.profiles) + 2


def test_a_preview_leaves_the_parsing_of_a_huge_file_to_a_thread(empty):
    empty.write("CLAUDE.md", "<!-- kilns -->\n\n" + "It cracked. " * (caching.HUGE_CHARACTERS // 10))
    snapshot = Curator(empty.root).snapshot
    assert reach_of(snapshot).routes
    lines = reader_lines(snapshot, snapshot.by_path["CLAUDE.md"][0])
    with counting_calls() as calls:
        assert next(lines) is SLOW

    assert calls["passages_of_memory"] == 0
