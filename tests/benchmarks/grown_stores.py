"""Build stores that differ only in the length of their queue, or of their audit log."""

import os
import random
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

from memtui import Curator
from memtui.store.audit.files import new_entry_name
from memtui.store.audit.format import render_entry
from memtui.store.audit.parsing import parse_entry
from memtui.text.content import text_sha256

COMMAND = [sys.executable, "-m", "memtui"]
NOTES = 200
START = "2021-01-01T09:00:00+00:00"
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
LEDGER = "# Decisions\n\n### 2020-01-01: Ship on weekdays\n**By:** Wren\n**Why:** Nobody is in on Sunday.\n"
# A round of a person's work. Each `sample` note is about something else in every copy of the round.
ROUND = [
    ("confirm", "sample-a"),
    ("edit", "sample-a", "--text", "# The kiln\n\nIt cools for two hours, and then its door may be opened."),
    ("promote", "sample-b", "--to", "workstream", "--workstream", "kiln"),
    ("pin", "sample-b"),
    ("approve", "sample-c"),
    ("reject", "sample-d", "--reason", "It is a status report"),
    ("archive", "sample-a", "--reason", "No longer true"),
    ("edit", "weekdays", "--text", "# Ship on weekdays\n\n**Why:** Nobody is in at the weekend."),
    ("undo",),
    ("archive", "sample-c", "--reason", "Done"),
]


def memtui(root, *arguments, agent="", now=""):
    command = [*COMMAND, "-C", str(root), *arguments]
    environment = {**os.environ, "MEMTUI_AGENT": agent, "MEMTUI_NOW": now}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"memtui {' '.join(arguments)} failed:\n{done.stdout[-500:]}{done.stderr[-500:]}")


def write(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_text(text, encoding="utf-8")


def commit_all(root):
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "Save"]):
        subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True)


def made_up_words(seed, count):
    chooser = random.Random(seed)
    return " ".join("".join(chooser.sample(SYLLABLES, 3)) for _ in range(count)).capitalize()


def note_text(name):
    return f"# {made_up_words(name, 4)}\n\n{made_up_words(f'{name} body', 40)}.\n"


def start_native(root):
    write(root, ".memtui/config.yaml", "format: 1\nfolder: memory\n")
    write(root, "memory/decisions/weekdays.md", "# Ship on weekdays\n\n**Why:** Nobody is in on Sunday.\n")
    for number in range(NOTES):
        write(root, f"memory/workstreams/area-{number % 10}/note-{number}.md", note_text(number))


def propose(root, name):
    write(root, f"memory/scratch/{name}.md", note_text(name))
    memtui(root, "propose", name, "--to", "workstream", "--workstream", "kiln", agent="ada", now=START)


def native_queue(root, count):
    """Notes in scratch that an agent has proposed for a workstream."""
    start_native(root)
    propose(root, "item-0")
    [first] = (root / ".memtui/proposals").glob("*.md")
    request = first.read_text(encoding="utf-8")
    text = note_text("item-0")
    for number in range(1, count):
        name = f"item-{number}"
        write(root, f"memory/scratch/{name}.md", note_text(name))
        copy = request.replace("item-0", name).replace(text_sha256(text), text_sha256(note_text(name)))
        first.with_name(f"p-{number:08x}.md").write_text(copy, encoding="utf-8")
    commit_all(root)


def squad_queue(root, count):
    """Decisions in Squad's inbox, which all go into one file."""
    write(root, ".squad/decisions.md", LEDGER)
    write(root, ".squad/team.md", "# Team\n\nWren.\n")
    write(root, ".squad/agents/wren/charter.md", "# Wren\n\nDo good work.\n")
    for number in range(count):
        title, what, why = (made_up_words(f"{number} {size}", size) for size in (4, 30, 10))
        text = f"### 2020-02-01: {title}\n**By:** Wren\n**What:** {what}.\n**Why:** {why}.\n"
        write(root, f".squad/decisions/inbox/wren-{number}.md", text)
    commit_all(root)


def store_with_one_round(root):
    """A watched store, with the entries that the real verbs write for ROUND."""
    start_native(root)
    for name in ("sample-a", "sample-b"):
        write(root, f"memory/scratch/{name}.md", note_text(name))
    for name in ("sample-c", "sample-d", "waiting"):
        propose(root, name)
    commit_all(root)
    memtui(root, "accept", "--yes", now=START)
    for arguments in ROUND:
        memtui(root, *arguments, "--yes", now=START)


def repeat_round(root, count):
    """Add copies of the round's entries until the log has `count`. Their notes have been deleted since."""
    entries = Curator(root).snapshot.context.audit.entries
    last = entries[-1]
    for position in range(count - len(entries)):
        number, step = divmod(position, len(ROUND))
        entry = _about_other_notes(entries[step - len(ROUND)], f"gone-{number}")
        time = last.time + timedelta(hours=1)
        entry_id, path = new_entry_name(root, time, is_private=False)
        undoes = last.id if entry.undoes else ""
        text, _ = render_entry(replace(entry, id=entry_id, time=time, parents=(last.hash,), undoes=undoes))
        write(root, path, text)
        last = parse_entry(path, text)
    commit_all(root)


def _about_other_notes(entry, prefix):
    def renamed(item, *keys):
        return replace(item, **{key: getattr(item, key).replace("sample", prefix) for key in keys})

    subjects = []
    for subject in entry.subjects:
        if "sample" in subject.id:
            subject = replace(subject, text_sha256=text_sha256(prefix + subject.text_sha256))
        subjects.append(renamed(subject, "id", "path", "old_id", "old_path", "proposal"))
    files = [renamed(diff, "path") for diff in entry.files]
    return replace(entry, subjects=tuple(subjects), files=tuple(files))
