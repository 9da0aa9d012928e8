"""Run the commands of the manual on the demo store, and write what they print into the pages.

A `console` block has commands after "$ ", each with its output. If that output ends in a line of "…", it
keeps its length, and the rest is left out. The commands of an `sh` block are only run.
"""

import re
import shlex
import zlib

from support.reference import all_verbs
from support.sample import counted_ids

FLAGS = {name: {flag for param in verb.params for flag in param.opts} for name, verb in all_verbs().items()}
_BLOCK = re.compile(r"(?ms)^```(sh|console)\n(.*?)^```")
_COMMAND = re.compile(r"(?m)^(?:MEMTUI_AGENT=\S+ )?memtui +[^ #].*")
_CUT = "…"


def verb_of(line):
    """Return the full name of the verb that a line starts with, or None."""
    names = [name for name in FLAGS if f"{line} ".startswith(f"{name} ")]
    return max(names, key=len, default=None)


def run_line(store, line):
    """Run a line of the manual, with --yes where it asks, and with a real id for MESSAGE."""
    words = shlex.split(line, comments=True)
    agent = None
    if words[0].startswith("MEMTUI_AGENT="):
        agent = words.pop(0).partition("=")[2]
    words = [store.ask("inbox")[0]["id"] if word == "MESSAGE" else word for word in words[1:]]
    if "--yes" in FLAGS.get(verb_of(" ".join(words)), ()):
        words.append("--yes")
    result = store.run(*words, agent=agent, stdin="A text.")
    assert result.code == 0 or (words[0] == "check" and result.out), f"{line}\n{result.err}"
    return result


def has_examples(page):
    return any("memtui " in block[2] for block in _BLOCK.finditer(page.read_text("utf-8")))


def with_real_output(text, store):
    """Run a page's commands in order, as the demo's lead, and return the page with their output."""
    store.git("config", "user.name", "Dana Sample")
    store.git("config", "user.email", "dana@example.com")

    def run_block(block):
        if block[1] == "sh":
            for line in _COMMAND.findall(block[2]):
                run_line(store, line)
            return block[0]
        examples = re.split(r"(?m)^\$ ", block[2])[1:]
        return "```console\n" + "".join(_run_example(store, example) for example in examples) + "```"

    return _BLOCK.sub(run_block, text)


def _run_example(store, example):
    command, *shown = example.splitlines()
    with counted_ids(first=zlib.crc32(command.encode())):  # so that no id depends on an earlier command
        result = run_line(store, command)
    lines = [line.rstrip() for line in (result.out + result.err).rstrip().splitlines()]
    if shown[-1:] == [_CUT] and len(lines) >= len(shown):
        lines = [*lines[: len(shown) - 1], _CUT]
    return "\n".join([f"$ {command}", *lines]) + "\n"
