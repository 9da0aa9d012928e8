"""The manual and the help say what the program does."""

import re

import pytest

from memtui.queries.health.rules import ALL_RULES
from support.examples import FLAGS, has_examples, run_line, verb_of, with_real_output
from support.manual import PAGES, REFERENCE, ROOT
from support.reference import all_verbs, reference_page
from support.store import Store

_RUN_FIRST = {
    "undo": ["memtui pin banner-copy"],
    "unfold": ['memtui fold .claude/memory/MEMORY.md:2-4 --title "Project notes"'],
    "redo": ["memtui pin banner-copy", "memtui undo"],
    "incident propose": [
        'memtui incident set charged-twice-again --cause "No lock." --rule "Lock a renewal."'
    ],
}


def test_the_generated_page_is_current():
    assert REFERENCE.read_text("utf-8") == reference_page(), "run make docs"


def test_every_link_leads_to_a_page_and_a_heading():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
            assert anchor in ["", *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)]


def test_every_verbs_help_has_an_example_that_works(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(demo.root)
    demo.write("notes.csv", "name,text\nfirst,A first note\n")
    for name, verb in all_verbs().items():
        assert verb.example.startswith(f"memtui {name}")
        assert verb.example in demo.run(*name.split(), "--help").out
        if name not in ("mcp", "hook guard", "demo"):  # test_mcp.py and test_cli.py run these
            store = Store.copy_of(demo.root, tmp_path / name)
            for line in _RUN_FIRST.get(name, ()):
                run_line(store, line)
            run_line(store, verb.example)


def test_every_verb_and_flag_that_the_prose_names_exists():
    for page in PAGES:
        for line in re.findall(r"`memtui ([a-z][^`]*)`", page.read_text("utf-8")):
            verb = verb_of(line)
            assert verb and set(re.findall(r"--[\w-]+", line)) <= FLAGS[verb], f"{page.name}: {line}"


def test_every_finding_is_described():
    described = set(re.findall(r"`([\w-]+)`", (ROOT / "docs/checks.md").read_text("utf-8")))
    assert set(ALL_RULES) <= described


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_commands_of_a_page_print_what_it_shows(demo, page):
    text = page.read_text("utf-8")
    assert with_real_output(text, demo) == text, "run make docs"
