"""Each quick way gives what the full one does."""

import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies as st

from memtui.markdown import plain_yaml

_VALUES = st.text(st.sampled_from("ab1 -:#\"'\\[]{},&*!|>%@`?~\té\r"), max_size=6)
_LINES = st.builds(
    "{}: {}\n".format,
    st.sampled_from(["a", "b-c", "_d", "- e"]),
    _VALUES | _VALUES.map('"{}"'.format) | _VALUES.map("a{}".format),
)


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(st.lists(_LINES, max_size=3).map("".join))
def test_simple_lines_are_read_as_yaml_reads_them(source):
    def outcome(parse):
        lines = {}
        try:
            return parse(source, lines), lines
        except plain_yaml.YamlError as error:
            return str(error)

    assert outcome(plain_yaml.parse) == outcome(plain_yaml.parse_in_full)


@pytest.mark.parametrize("agent", ["ada", None])
def test_a_message_is_the_same_from_the_stores_root_and_from_below_it(native, agent):
    native.write("src/code.py", "")
    words = ("inbox", "send", "Disk: full", "--priority", "high", "--evidence", "df", "--to", "ops")
    answers = [native.ask("-C", str(native.root / start), *words, agent=agent) for start in (".", "src")]
    assert len({native.read(answer["files"][0]) for answer in answers}) == 1
    assert answers[0] | {"id": "", "files": ""} == answers[1] | {"id": "", "files": ""}


def test_sending_a_message_imports_no_layout_and_no_planner(native, monkeypatch):
    monkeypatch.setenv("MEMTUI_AGENT", "ada")
    command = [sys.executable, "-X", "importtime", "-m", "memtui", "inbox", "send", "Hello"]
    imported = subprocess.run(command, cwd=native.root, capture_output=True, text=True, check=True).stderr
    assert native.ask("inbox")[0]["text"] == "Hello"
    assert not [
        name for name in ("memtui.actions", "layouts.registry", " yaml", "textual") if name in imported
    ]
