"""Write a large store of made-up notes. The same size gives the same store, on one version of Python."""

import json
import re
from datetime import date, timedelta
from pydoc_data.topics import topics
from random import Random

from grown_stores import write

LAYOUTS = ("native", "claude")
_FOLDERS = ["scratch"] * 40 + ["workstreams"] * 45 + ["decisions"] * 14 + ["policies"]
_NOTES_PER_TWIN = 50
_SENTENCE_COUNT = 5500


def _sentences():
    """Return sentences about software, each from two halves of sentences in Python's own help."""
    text = " ".join(" ".join(topics.values()).replace('"', "").split())
    found = sorted(set(re.findall(r"[A-Z][a-z]+ [A-Za-z0-9 ,'()-]{30,160}\.", text)))
    random = Random(0)
    sentences = []
    for _ in range(_SENTENCE_COUNT):
        first, second = (sentence.split() for sentence in random.sample(found, 2))
        sentences.append(" ".join(first[: len(first) // 3] + second[len(second) // 3 :]))
    return sentences


def _notes(count):
    """Yield each note's title, description and body. One in fifty is nearly a copy of an earlier one."""
    random, pool = Random(1), _sentences()
    bodies = []
    for number in range(count):
        body = random.sample(pool, random.randint(6, 20))
        if bodies and number % _NOTES_PER_TWIN == 0:
            body = [*random.choice(bodies)[:-1], body[0]]
        bodies.append(body)
        title = " ".join(random.choice(pool).split()[:7])
        yield title, random.choice(pool)[:90], " ".join(body)


def write_large_store(root, layout, count):
    random = Random(2)
    index = []
    for number, (title, description, body) in enumerate(_notes(count)):
        name = f"note-{number}"
        header = f"description: {json.dumps(description)}\n"
        if layout == "claude":
            folder = ".claude/memory"
            header = f"name: {name}\n{header}type: project\n"
            index.append(f"- [{title}]({name}.md) — {description}\n")
        else:
            folder = f"memory/{random.choice(_FOLDERS)}"
            if folder.endswith("workstreams"):
                folder += f"/stream-{number % 20}"
            created = date(2026, 1, 1) + timedelta(random.randrange(350))
            header = f"id: {name}\n{header}author: agent-{number % 12}\ncreated: {created}\n"
        write(root, f"{folder}/{name}.md", f"---\n{header}---\n# {title}\n\n{body}\n")
    if layout == "claude":
        write(root, ".claude/memory/MEMORY.md", "".join(index))
    else:
        write(root, ".memtui/config.yaml", "format: 1\nfolder: memory\n")
