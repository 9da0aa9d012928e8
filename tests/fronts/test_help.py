"""The help is short, whole and complete, and a shell can complete every verb."""

import os
import re
import subprocess

import click
import pytest

from memtui.cli.main import cli
from support.reference import all_verbs
from support.store import COMMAND

VERBS = all_verbs()


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def listed_verbs(help_text):
    """Return the summary of each verb that the help lists, by name."""
    return dict(re.findall(r"(?m)^  ([a-z]+(?: [a-z]+)?)  +(.*)$", help_text))


def test_help_lists_the_common_verbs_under_headings(empty):
    text = empty.run("--help").out
    listed = listed_verbs(text)
    assert 18 <= len(listed) <= 24
    assert listed == {name: verb.short_help for name, verb in VERBS.items() if verb.is_common}
    assert "\nReview proposals:\n  approve " in text
    assert "`memtui --help-all`" in text


def test_help_all_gives_every_verb_a_whole_sentence_on_one_line(empty):
    text = empty.run("--help-all").out
    listed = listed_verbs(text)
    assert listed.keys() == VERBS.keys()
    for name, summary in listed.items():
        assert re.fullmatch(r"[A-Z][^.]+\.", summary), name
    assert max(len(line) for line in text.splitlines()) <= 80


def test_a_verb_lists_its_sub_verbs(empty):
    listed = listed_verbs(empty.run("task", "--help").out)
    assert listed.keys() >= {"add", "list", "set"}
    assert listed["list"] == VERBS["task list"].short_help


@pytest.mark.parametrize("name", VERBS)
def test_every_verb_explains_itself_and_its_options(empty, name):
    assert f"Usage: memtui {name}" in empty.run(*name.split(), "--help").out
    for option in VERBS[name].params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.help, f"{option.opts[0]} has no help"


def test_a_mistyped_verb_gets_a_suggestion(empty):
    assert "did you mean supersede?" in empty.run("supercede").err
    assert empty.run("task list").code == 2


def complete(typed):
    """Return the words that bash is offered after `typed`."""
    request = {"_MEMTUI_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    answer = subprocess.check_output(COMMAND, env=os.environ | request, text=True)
    return [line.removeprefix("plain,") for line in answer.split()]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("memtui appr", "approve"),
        ("memtui inbox send --pr", "--priority"),
        ("memtui list --load on", "on-demand"),
        ("memtui theme li", "light"),
    ],
)
def test_a_shell_is_offered_completions(empty, typed, offered):
    assert "_MEMTUI_COMPLETE" in empty.run("completion", "bash").out
    assert complete(typed) == [offered]


def test_a_shell_is_offered_every_verb():
    offered = [item.value for item in cli.shell_complete(click.Context(cli), "")]
    assert offered == [name for name in VERBS if " " not in name]
