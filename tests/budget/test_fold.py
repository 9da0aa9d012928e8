"""Folding index entries into hub notes, unfolding them, and shortening a hook."""

import pytest

MEMORY = ".claude/memory"
INDEX = f"{MEMORY}/MEMORY.md"
HINGE = "- [Gate hinge](hinge.md) — the squeak came from the lower pin, which was replaced in spring\n"
LATCH = "- [Gate latch](latch.md) — it stuck in frost, because water stood in the housing\n"
RULE = "- [Gate lock](lock.md) — never leave the key in the lock\n"
ROOF = (
    "- [Roof tiles](tiles.md) — twelve cracked tiles on the north side came from one bad batch\n"
    "- [Roof gutter](gutter.md) — the overflow was a ball in the downpipe\n"
)
TEXT = f"# Memory\n\n## Gate\n\n{HINGE}{LATCH}{RULE}\n## Roof\n\n{ROOF}"
GATE_LINE = "- [Gate](gate.md) — 2 notes on Gate, hinge, latch\n"


@pytest.fixture
def store(empty):
    for name in ("hinge", "latch", "lock", "tiles", "gutter"):
        empty.write(f"{MEMORY}/{name}.md", f"---\nname: {name}\ntype: project\n---\n\nAbout the {name}.\n")
    empty.write(INDEX, TEXT)
    return empty


def test_an_index_folds_by_its_sections_and_its_rules_stay(store):
    notes = {path: text for path, text in store.files().items() if path != INDEX}
    store.do("fold", "MEMORY.md")
    roof_line = "- [Roof](roof.md) — 2 notes on Roof, tiles, gutter\n"
    assert store.read(INDEX) == f"# Memory\n\n## Gate\n\n{GATE_LINE}{RULE}\n## Roof\n\n{roof_line}"
    assert store.read(f"{MEMORY}/gate.md").endswith(f"---\n\n{HINGE}{LATCH}")
    assert notes.items() <= store.files().items()
    assert "orphan" not in store.run("check").out
    assert "1 entry is a rule" in store.refusal("fold", "MEMORY.md")
    store.do("undo")
    assert store.read(INDEX) == TEXT


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "command", [("unfold", "gate.md"), ("unfold", "MEMORY.md:5"), ("load", "gate.md", "--as", "always")]
)
def test_unfolding_gives_the_index_back(store, command, end):
    store.write(INDEX, TEXT.replace("\n", end))
    before = store.files()
    store.do("fold", "MEMORY.md:3")
    store.do(*command)
    assert store.files() == before


def test_a_rule_folds_when_it_is_named_and_the_hub_can_be_worded(store):
    store.do("fold", "MEMORY.md:6-7", "--title", "Locks", "--hook", "before you touch the gate")
    assert f"{HINGE}- [Locks](locks.md) — before you touch the gate\n\n## Roof" in store.read(INDEX)
    assert store.read(f"{MEMORY}/locks.md").endswith(LATCH + RULE)


def test_a_persons_correction_stays_whatever_its_words(store):
    store.write(f"{MEMORY}/tiles.md", "---\nname: tiles\ntype: feedback\n---\n\nOnly clay tiles.\n")
    store.do("fold", "MEMORY.md")
    assert ROOF in store.read(INDEX)


def test_entries_join_a_named_hub_and_its_count_follows(store):
    store.do("fold", "MEMORY.md:3")
    store.do("fold", "MEMORY.md:8", "--into", "gate.md")
    assert store.read(f"{MEMORY}/gate.md").endswith(HINGE + LATCH + ROOF)
    assert "(gate.md) — 4 notes on Gate, Roof" in store.read(INDEX)
    assert "## Roof" not in store.read(INDEX)


def test_a_section_folds_again_into_its_own_hub(store):
    store.do("fold", "MEMORY.md:9")
    store.write(f"{MEMORY}/moss.md", "Moss grows on the north side.\n")
    store.append(INDEX, "- [Moss](moss.md) — north side\n")
    store.do("fold", "MEMORY.md:9")
    assert store.read(f"{MEMORY}/roof.md").endswith(ROOF + "- [Moss](moss.md) — north side\n")
    assert store.read(INDEX).endswith("## Roof\n\n- [Roof](roof.md) — 3 notes on Roof, Moss, tiles, gutter\n")


def test_a_shared_line_keeps_its_rule_and_text_without_a_link_stays(store):
    shared = f"{HINGE.rstrip()} · {RULE[2:]}"
    store.write(INDEX, f"## Gate\n\n{shared}{LATCH}- The gate is green.\n")
    store.do("fold", "MEMORY.md")
    assert store.read(INDEX) == f"## Gate\n\n{RULE}{GATE_LINE}- The gate is green.\n"
    assert store.read(f"{MEMORY}/gate.md").endswith(HINGE + LATCH)


def test_rows_fold_with_their_heading_and_come_back_as_a_table(store):
    rows = "".join(f"| {line[2:].replace(' — ', ' | ').rstrip()} |\n" for line in (HINGE, LATCH))
    text = f"## Gate\n\n| Note | About |\n|---|---|\n{rows}"
    store.write(INDEX, text)
    store.do("fold", "MEMORY.md")
    assert store.read(INDEX) == f"## Gate\n\n{GATE_LINE}"
    store.do("unfold", "gate.md")
    assert store.read(INDEX) == text


def test_a_labelled_list_folds_whole(store):
    group = f"- Ironwork:\n  {HINGE}  {LATCH}"
    store.write(INDEX, f"## Gate\n\n{group}{RULE}")
    store.do("fold", "MEMORY.md")
    assert store.read(INDEX) == f"## Gate\n\n{GATE_LINE}{RULE}"
    assert store.read(f"{MEMORY}/gate.md").endswith(group)


def test_unfolding_a_hand_written_hub_keeps_the_entries_around_its_line(store):
    store.write(f"{MEMORY}/roofing.md", f"# Roofing\n\n{ROOF}")
    store.write(INDEX, f"## House\n\n- [Roofing](roofing.md) · {HINGE[2:]}{LATCH}")
    store.do("unfold", "roofing.md")
    assert store.read(INDEX) == f"## House\n\n{HINGE}{LATCH}\n### Roofing\n\n{ROOF}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("fold", "hinge.md"), "only an index"),
        (("fold", "MEMORY.md", "--title", "All"), "each section gets its own hub"),
        (("fold", "MEMORY.md:5", "--into", "MEMORY.md"), "cannot be the hub"),
        (("unfold", "MEMORY.md:5"), "is no hub"),
        (("shorten", "MEMORY.md:7"), "would stay as it is"),
    ],
)
def test_a_mistake_changes_nothing(store, arguments, message):
    before = store.files()
    assert message in store.refusal(*arguments)
    assert store.files() == before


@pytest.mark.parametrize("text", ["a worn pin", "- [Gate hinge](hinge.md) — a worn pin"])
def test_a_shortened_hook_goes_to_its_note(store, text):
    store.do("shorten", "MEMORY.md:5", "--text", text)
    assert store.read(INDEX) == TEXT.replace(HINGE, "- [Gate hinge](hinge.md) — a worn pin\n")
    old_hook = HINGE.partition(" — ")[2]
    assert store.read(f"{MEMORY}/hinge.md").endswith(f"About the hinge.\n\n**From the index:** {old_hook}")


def test_the_suggested_hook_is_the_opening_and_the_rules(store):
    hook = (
        "the squeak came from the lower pin; it was replaced in spring, after two visits\n"
        "  by the smith. He came on a Monday. Never oil the pin.\n"
    )
    store.write(INDEX, f"## Gate\n\n- [Hinge](hinge.md) — {hook}  - {LATCH[2:]}")
    store.do("shorten", "MEMORY.md:3")
    short = "- [Hinge](hinge.md) — the squeak came from the lower pin. Never oil the pin.\n"
    assert store.read(INDEX) == f"## Gate\n\n{short}  - {LATCH[2:]}"
    assert "He came on a Monday" in store.read(f"{MEMORY}/hinge.md")


def test_in_the_app_a_section_folds_one_key_unfolds_it_and_a_hook_shortens(store, launch):
    app = launch(store)
    app.click("MEMORY.md of")
    app.press("enter", ":fold")
    app.sees("Title", "2 notes on Gate", "1 entry stays as a rule")
    app.press("enter")
    assert GATE_LINE in store.read(INDEX)
    app.press("g", "j", "j", ":unfold")
    assert store.read(INDEX) == TEXT
    app.press("g", "j", "j", "s", "enter", "ctrl+u")
    app.type("a worn pin")
    app.press("enter")
    assert "(hinge.md) — a worn pin\n" in store.read(INDEX)
