"""A note that comes back from the archive gets its own index line back."""

import pytest

from support.store import Store

CLAY = "- [clay.md](clay.md) — the owner's words on clay\n"
GLAZE = "- [Glazes](glaze.md) — mixed on Mondays\n"
KILN = "- [The kiln](kiln.md) — cone 6, never higher\n"
WHEEL = "- [Wheel](wheel.md) — it wobbles\n"
LIST = "# Notes\n\n" + CLAY + GLAZE + KILN + WHEEL
INDEXES = {
    "list": LIST,
    "crlf": LIST.replace("\n", "\r\n"),
    "last line with no end": CLAY + KILN + WHEEL + GLAZE.rstrip(),
    "own section": f"# Notes\n\n## Clay\n{CLAY}\n## Glaze\n{GLAZE}\n## Tools\n{KILN}{WHEEL}",
    "shared section": f"# Notes\n\n## Clay\n{CLAY}\n## Fire\n{GLAZE}{KILN}\n## Tools\n{WHEEL}",
    "wrapped, with details": f"{CLAY}{GLAZE}  and sieved twice\n  - ask Ida first\n{KILN}{WHEEL}",
    "shared line": "- [Clay](clay.md) wet · [Glazes](glaze.md) thin · [Kiln](kiln.md) hot\n" + WHEEL,
    "table": "| Note | About |\n|---|---|\n"
    + "".join(f"| [{name}]({name}.md) | our {name} |\n" for name in ("clay", "glaze", "kiln", "wheel")),
}


@pytest.fixture
def notes(empty):
    folder = Store(empty.root / ".claude/memory")
    for name in ("clay", "glaze", "kiln", "wheel"):
        folder.write(f"{name}.md", f"---\nname: About {name}\ndescription: Made up\n---\nAll on {name}.\n")
    folder.write("MEMORY.md", LIST)
    return folder


@pytest.mark.parametrize("shape", INDEXES)
@pytest.mark.parametrize("names", [["glaze"], ["kiln", "glaze"]])
def test_archive_and_restore_leave_the_index_as_it_was(empty, notes, shape, names):
    notes.write("MEMORY.md", INDEXES[shape])
    before = notes.files()
    empty.do("archive", *names)
    assert "glaze.md" not in notes.read("MEMORY.md")
    empty.do("restore", *names)
    assert notes.files() == before


def test_only_the_restored_note_of_a_batch_gets_its_line_back(empty, notes):
    empty.do("archive", "glaze", "kiln")
    empty.do("restore", "kiln")
    assert notes.read("MEMORY.md") == LIST.replace(GLAZE, "")
    empty.do("restore", "glaze")
    assert notes.read("MEMORY.md") == LIST


@pytest.mark.parametrize("shape", [shape for shape in INDEXES if shape != "last line with no end"])
@pytest.mark.parametrize("names", [["glaze", "kiln"], ["kiln", "glaze"]])
def test_a_batch_can_come_back_one_by_one(empty, notes, shape, names):
    notes.write("MEMORY.md", INDEXES[shape])
    empty.do("archive", *names)
    for name in names:
        empty.do("restore", name)
    assert notes.read("MEMORY.md") == INDEXES[shape]


def test_the_line_comes_back_to_an_index_that_was_edited_since(empty, notes):
    empty.do("archive", "glaze")
    notes.write("MEMORY.md", notes.read("MEMORY.md").replace("cone 6", "cone 5").replace("Notes", "Pots"))
    empty.do("restore", "glaze")
    assert notes.read("MEMORY.md") == LIST.replace("cone 6", "cone 5").replace("Notes", "Pots")


def test_a_line_that_was_written_again_is_not_doubled(empty, notes):
    empty.do("archive", "glaze")
    notes.append("MEMORY.md", "- [Glaze](glaze.md) — newer words\n")
    index = notes.read("MEMORY.md")
    empty.do("restore", "glaze")
    assert notes.read("MEMORY.md") == index


def test_a_successor_keeps_the_line_that_it_took(empty, notes):
    notes.write("slip.md", "We use slip now.\n")
    empty.do("supersede", "glaze", "slip")
    empty.do("restore", "glaze")
    index = notes.read("MEMORY.md")
    assert CLAY + GLAZE in index and "(slip.md)" in index


def test_a_line_that_was_in_a_hub_keeps_its_words(empty, notes):
    notes.write("MEMORY.md", CLAY + "- [More](hub.md) — the rest\n")
    notes.write("hub.md", "# More\n\n" + GLAZE + KILN + WHEEL)
    empty.do("archive", "glaze")
    empty.do("restore", "glaze")
    assert notes.read("MEMORY.md") == CLAY + "- [More](hub.md) — the rest\n" + GLAZE
