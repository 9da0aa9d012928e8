"""A verb imports only what it runs, so that it starts quickly."""

import json
import os
import subprocess
import sys
import time

import pytest

READING_VERBS = [
    "brief",
    "budget",
    "caps",
    "check",
    "close search --list",
    "completion bash",
    "context",
    "diff retry-backoff retry-with-jitter",
    "drift",
    "history retry-with-jitter",
    "hook guard",
    "hook start",
    "inbox",
    "incident list",
    "incident show double-charge",
    "list",
    "list retry",
    "log",
    "log --verify",
    "proposals",
    "review",
    "review billing",
    "search retry",
    "show double-charge",
    "show retry-with-jitter",
    "similar",
    "stores",
    "task list",
    "theme",
    "tidy --list",
]

RUN_VERBS = """
import contextlib, io, json, sys
from memtui.cli.main import run

results = {}
for line in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()):
        code = run(line.split())
    results[line] = [code, sorted(sys.modules)]
print(json.dumps(results))
"""


def modules_after(store, lines, agent=""):
    """Run the lines in order in one new process, and return the modules that it holds after each."""
    done = subprocess.run(
        [sys.executable, "-c", RUN_VERBS, *lines],
        cwd=store.root,
        env=os.environ | {"MEMTUI_AGENT": agent},
        input="{}",
        capture_output=True,
        text=True,
        check=True,
    )
    modules = {}
    for line, (code, names) in json.loads(done.stdout).items():
        assert code == 0 or line == "check", f"{line}\n{done.stderr}"  # the demo may hold an error
        modules[line] = set(names)
    return modules


def planners_in(modules):
    actions = {name for name in modules if name.startswith("memtui.actions.")}
    return {name for name in actions if not name.startswith("memtui.actions.engine")}


def test_a_reading_verb_imports_no_planner_even_in_a_connected_store(demo):
    demo.do("connect", "claude")
    assert "memtui mcp" in demo.loaded("native")
    for line, modules in modules_after(demo, READING_VERBS).items():
        assert planners_in(modules) == set(), line
        assert "mcp" not in modules, line


def test_the_queue_imports_the_approval_planner_and_no_other_verb(demo):
    modules = modules_after(demo, ["queue"])["queue"]
    assert "memtui.actions.queue.approve" in planners_in(modules)
    verb_modules = {name for name in modules if name.endswith("_verb")}
    assert verb_modules == {"memtui.cli.commands.queue.queue_verb"}


def test_an_agents_append_imports_nothing_heavy(native):
    native.configure("budgets:\n  tokens: 500\n")
    modules = modules_after(native, ["add Quick"], agent="kim")["add Quick"]
    assert "click" in modules
    assert not modules & {"filelock", "textual", "git"}


SLOW_LIBRARIES = {"filelock", "git", "markdown_it", "pydantic", "rapidfuzz", "rich", "wcmatch", "yaml"}
NOT_FOR_AN_AGENT = (
    "memtui.agent_tools",
    "memtui.queries.health",
    "memtui.queries.reach",
    "memtui.queries.similarity",
    "memtui.snapshot.suggestions",
    "memtui.snapshot.unreviewed",
    "memtui.ui",
)

COUNT_WORK = """
import contextlib, io, json, os, sys
from memtui.cli.main import run

work = {"opened": [], "programs": 0}

def note(event, arguments):
    if event == "open" and str(arguments[0]).startswith(os.getcwd()):
        work["opened"].append(os.path.relpath(arguments[0]))
    work["programs"] += event == "subprocess.Popen"

sys.addaudithook(note)
with contextlib.redirect_stdout(io.StringIO()):
    assert run(sys.argv[1].split()) == 0
print(json.dumps(work | {"modules": sorted(sys.modules)}))
"""


def work_of(store, line):
    """Run a line as an agent, in a new process. Return what it imports, opens and starts."""
    edit = {"file_path": str(store.root / "src/new.py"), "old_string": "a", "new_string": "b"}
    done = subprocess.run(
        [sys.executable, "-c", COUNT_WORK, line],
        cwd=store.root,
        env=os.environ | {"MEMTUI_AGENT": "kim"},
        input=json.dumps({"tool_name": "Edit", "tool_input": edit}),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("line", "most_programs"),
    [
        ("jot Done", 4),
        ("inbox send Failed", 4),
        ("used billing/rounding", 6),
        ("hook guard", 2),
        ("hook start", 2),
        ("context", 2),
    ],
)
def test_what_an_agent_waits_for_does_little_once_the_caches_are_warm(native, line, most_programs):
    native.configure("budgets:\n  tokens: 500\n")
    native.write("CLAUDE.md", "# Rules\n\nNever force-push.\n")
    native.note("workstreams/billing/rounding", "Rounding", sources="[commit:4be21c0]")
    native.note("workstreams/billing/tax", "Tax")
    native.git("init")
    time.sleep(0.05)  # a file that was written this instant is not cached
    work_of(native, "context")

    work = work_of(native, line)
    own_modules = [name for name in work["modules"] if name.startswith("memtui.")]
    assert SLOW_LIBRARIES.isdisjoint(work["modules"])
    assert [name for name in own_modules if name.startswith(NOT_FOR_AN_AGENT)] == []
    assert len(own_modules) < 350
    assert work["programs"] <= most_programs
    assert "memory/workstreams/billing/tax.md" not in work["opened"]


COUNT_DEFINITIONS = """
import dataclasses, json, re, sys
from memtui.cli.verbs import load_verb

load_verb("jot"), load_verb("context")
modules = [module for name, module in sys.modules.items() if name.startswith("memtui.")]
slow = set()
for module in modules:
    for name, value in vars(module).items():
        is_compiled = isinstance(value, re.Pattern)
        is_frozen = dataclasses.is_dataclass(value) and value.__dataclass_params__.frozen
        if is_compiled or is_frozen:
            slow.add(name)
print(json.dumps(sorted(slow)))
"""


def test_a_verbs_modules_use_regex_and_frozen_which_are_quick_to_import():
    assert json.loads(subprocess.check_output([sys.executable, "-c", COUNT_DEFINITIONS])) == []
