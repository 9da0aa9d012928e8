"""Measure how a verb's time grows with the queue and with the audit log.

usage: python tests/benchmarks/scaling.py [queue] [audit]

Each figure is a ratio of two stores that are measured in turn, in processor time, with start-up included.
It works in a home of its own.
"""

import os
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

from grown_stores import memtui, native_queue, repeat_round, squad_queue, store_with_one_round
from report import report

QUEUE_SIZES, QUEUE_LIMIT = (50, 500), 12
LOG_SIZES, LOG_LIMIT = (500, 5000), 1.5
RUNS = 5
VERBS_ON_LOG = [
    "list",
    "show note-1",
    "context",
    "queue",
    "budget",
    "check",
    "status",
    "changes",
    "log note-1",
    "jot Kilns",
    "confirm note-1 --yes",
    "archive note-2 --dry-run",
]
GIT_CONFIG = "[user]\nname = Pat\nemail = pat@example.com\n"


def seconds_for(root, verb):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    memtui(root, *verb.split())
    return used() - start


def compare(label, verb, stores, limit, runs=RUNS):
    """Print the ratio of the best times in the two stores. Return whether it is within the limit."""
    times = [[seconds_for(root, verb) for root in stores] for _ in range(runs)]
    small, large = map(min, zip(*times, strict=True))
    return report(label, large, small, limit)


def measure_queue(folder):
    print("  {1:,} proposals, against {0:,}:".format(*QUEUE_SIZES))
    for name, build in (("native", native_queue), ("squad", squad_queue)):
        stores = [folder / f"{name}-{size}" for size in QUEUE_SIZES]
        for root, size in zip(stores, QUEUE_SIZES, strict=True):
            build(root, size)
        yield compare(f"queue, {name}", "queue", stores, QUEUE_LIMIT, runs=1)
        yield compare(f"approve --all, {name}", "approve --all --yes", stores, QUEUE_LIMIT, runs=1)


def measure_audit(folder):
    print("  {1:,} audit entries, against {0:,}:".format(*LOG_SIZES))
    store_with_one_round(folder / "round")
    stores = [folder / f"log-{size}" for size in LOG_SIZES]
    for root, size in zip(stores, LOG_SIZES, strict=True):
        shutil.copytree(folder / "round", root, ignore=shutil.ignore_patterns("local"))
        repeat_round(root, size)
        memtui(root, "log", "--verify")
    for verb in VERBS_ON_LOG:
        yield compare(verb, verb, stores, LOG_LIMIT)


PARTS = {"queue": measure_queue, "audit": measure_audit}


def main(parts=tuple(PARTS)):
    """Return 1 if a ratio is over its limit."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        (home / ".gitconfig").write_text(GIT_CONFIG)
        kept = {key: os.environ[key] for key in ("PATH", "PYTHONPATH", "LANG") if key in os.environ}
        with mock.patch.dict(os.environ, kept, HOME=str(home), clear=True):
            results = [result for part in parts for result in PARTS[part](home)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or PARTS))
