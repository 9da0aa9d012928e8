"""The manual and the help say what the program does."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from memtui.cli.examples import example_of
from support.reference import PAGES, commands
from support.store import Store

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FIRST = {
    "undo": ["memtui pin banner-copy"],
    "redo": ["memtui pin banner-copy", "memtui undo"],
    "incident propose": [
        'memtui incident set charged-twice-again --cause "No lock." --rule "Lock a renewal."'
    ],
}
_ASKING = {name for name, command in commands() if any("--yes" in p.opts for p in command.params)}


def run_line(store, line):
    """As typed, but with the question answered, and a real id for MESSAGE."""
    words = shlex.split(line, comments=True)
    agent = words.pop(0).partition("=")[2] if words[0] != "memtui" else None
    words = [store.ask("inbox")[0]["id"] if word == "MESSAGE" else word for word in words[1:]]
    asks = {words[0], " ".join(words[:2])} & _ASKING
    result = store.run(*words, *["--yes"] * bool(asks), agent=agent, stdin="A text.")
    assert result.code == 0 or (words[0] == "check" and result.out), f"{line}\n{result.err}"


@pytest.mark.parametrize("name", PAGES)
def test_the_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text("utf-8") == PAGES[name](), "run make docs"


def test_every_link_leads_to_a_page_and_a_heading():
    for page in MANUAL:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
            assert anchor in ["", *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)]


def test_every_verbs_help_has_an_example_that_works(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(demo.root)
    demo.write("notes.csv", "name,text\nfirst,A first note\n")
    for name, _ in commands():
        assert example_of(name) in demo.run(*name.split(), "--help").out
        if name not in ("mcp", "hook guard"):  # they answer an agent's tool; see test_mcp.py
            store = Store.copy_of(demo.root, tmp_path / name)
            for line in _FIRST.get(name, ()):
                run_line(store, line)
            run_line(store, example_of(name))


def commands_of(page):
    blocks = "".join(re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8")))
    return re.findall(r"(?m)^(?:MEMTUI_AGENT=\S+ )?memtui +[^ #].*", blocks)


def test_every_verb_and_flag_that_the_prose_names_is_there():
    flags = {name: {flag for p in command.params for flag in p.opts} for name, command in commands()}
    for page in MANUAL:
        for said in re.findall(r"`memtui ([a-z][^`]*)`", page.read_text("utf-8")):
            verb = next((name for name in reversed(flags) if f"{said} ".startswith(f"{name} ")), None)
            assert verb and set(re.findall(r"--[\w-]+", said)) <= flags[verb], f"{page.name}: {said}"


@pytest.mark.parametrize("page", list(filter(commands_of, MANUAL)), ids=lambda page: page.name)
def test_the_commands_of_a_page_work_in_order_on_the_demo(demo, page):
    for line in commands_of(page):
        run_line(demo, line)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("memtui appr", "approve"), ("memtui inbox send --pr", "--priority"), ("memtui theme li", "light")],
)
def test_a_shell_is_offered_completions(empty, typed, offered):
    assert "_MEMTUI_COMPLETE" in empty.run("completion", "bash").out
    asking = {"_MEMTUI_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    said = subprocess.check_output([sys.executable, "-m", "memtui"], env=os.environ | asking, text=True)
    assert said.split() == [f"plain,{offered}"]
