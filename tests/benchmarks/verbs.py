"""Measure what an agent waits for: its verbs, its hooks and the MCP server.

usage: verbs.py [STORE...]

It builds the demo, and copies each STORE, in a home of its own. Every command is run in turn with its
baseline, and the medians are compared. The aims are for the demo.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from report import report
from workbench import MEMTUI, copy_with_repository

ROUNDS = 11
EMPTY_PYTHON = [sys.executable, "-c", "pass"]
SDK_ALONE = [sys.executable, "-c", "import mcp.server.lowlevel, mcp.server.stdio; print(flush=True)"]
AIMS = {"jot": 10, "inbox send": 10, "used": 10, "hook guard": 10, "context": 18, "hook start": 18}
MCP_AIM = 1.2
INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "bench", "version": "1"},
    },
}


class Agent:
    """Runs commands in one store, as an agent does."""

    def __init__(self, root, home):
        self.root = root
        unwanted = ("XDG_", "MEMTUI_", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        self.env |= {"HOME": str(home), "MEMTUI_AGENT": "ada"}

    def run(self, command, stdin=""):
        done = subprocess.run(
            command, cwd=self.root, env=self.env, input=stdin, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed in {self.root}:\n{done.stderr}")
        return done.stdout

    def time_to_exit(self, command, stdin=""):
        start = time.perf_counter()
        self.run(command, stdin)
        return time.perf_counter() - start

    def time_to_first_line(self, command, request=""):
        """Return the seconds until the command prints a line, and that line."""
        pipe = subprocess.PIPE
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=self.root, env=self.env, stdin=pipe, stdout=pipe, text=True
        ) as child:
            child.stdin.write(request)
            child.stdin.flush()
            line = child.stdout.readline()
            seconds = time.perf_counter() - start
            child.communicate()
        return seconds, line

    def verbs(self):
        """Return each verb's arguments and standard input."""
        memories = json.loads(self.run([MEMTUI, "list", "--json"]))
        notes = [memory for memory in memories if memory["layer"] == "workstream"] or memories
        # The guard lets this edit through, which is both its common case and its slowest.
        edit = {"file_path": str(self.root / "src/new_module.py"), "old_string": "a", "new_string": "b"}
        call = {"tool_name": "Edit", "cwd": str(self.root), "tool_input": edit}
        return {
            "jot": (["Sent the first credit note"], ""),
            "inbox send": (["The import failed"], ""),
            "used": ([notes[0]["id"]], ""),
            "hook guard": ([], json.dumps(call)),
            "context": ([], ""),
            "hook start": ([], ""),
        }


def compare(measure, measure_baseline, rounds):
    """Return the two medians. A first round is not counted: it fills the caches, and compiles bytecode."""
    pairs = [(measure(), measure_baseline()) for _ in range(rounds + 1)]
    times, baselines = zip(*pairs[1:], strict=True)
    return median(times), median(baselines)


def compare_verb(agent, command, stdin, rounds):
    return compare(
        lambda: agent.time_to_exit(command, stdin), lambda: agent.time_to_exit(EMPTY_PYTHON), rounds
    )


def compare_mcp(agent, rounds):
    def first_answer():
        seconds, answer = agent.time_to_first_line([MEMTUI, "mcp"], json.dumps(INITIALIZE) + "\n")
        assert json.loads(answer)["result"]["serverInfo"]["name"] == "memtui"
        return seconds

    return compare(first_answer, lambda: agent.time_to_first_line(SDK_ALONE)[0], rounds)


def measure_store(agent, name, rounds, has_aims):
    for verb, (arguments, stdin) in agent.verbs().items():
        times = compare_verb(agent, [MEMTUI, *verb.split(), *arguments], stdin, rounds)
        report(f"{name}: {verb}, against Python", *times, limit=AIMS[verb] if has_aims else None)
    report(f"{name}: mcp, against the SDK", *compare_mcp(agent, rounds), limit=MCP_AIM if has_aims else None)


def main(arguments=None):
    parser = argparse.ArgumentParser()
    parser.add_argument("stores", nargs="*", type=Path, metavar="STORE")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        home = scratch / "home"
        home.mkdir()
        Agent(scratch, home).run([MEMTUI, "demo", "demo", "--json"])
        measure_store(Agent(scratch / "demo", home), "demo", options.rounds, has_aims=True)
        for number, store in enumerate(options.stores):
            root = copy_with_repository(store.resolve(), scratch / f"store-{number}")
            measure_store(Agent(root, home), store.resolve().name, options.rounds, has_aims=False)


if __name__ == "__main__":
    main()
