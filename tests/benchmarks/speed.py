"""Measure memtui on a large store, each figure against a baseline from the same run.

usage: speed.py STORE [--larger STORE]

It works on copies, in a home of its own. docs/performance.md has the method.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from terminal import Terminal

BIN = Path(sys.executable).parent
MEMTUI = str(BIN / "memtui")
FRAME = 1 / 30
RUNS, KEYS, APPROVALS = 5, 60, 15
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
LINT_CONFIG = """\
version: 1
corpus_root: {folder}
profiles:
  notes:
    include: ["note-*.md"]
    checks: {{frontmatter: {{required_keys: [name, description, type]}}, links: true}}
indexes:
  - {{path: MEMORY.md, include: ["note-*.md"]}}
"""
READY = "▸"


def report(work, value, baseline=None, most=None, unit="s"):
    """`most` is a multiple of the baseline, or else in the unit."""
    measure = value / baseline if baseline else value
    verdict = "" if most is None else f"  {'ok' if measure <= most else 'MISSED'}: at most {most:g}"
    against = f" = {measure:.2f}× {baseline:.3f} {unit}" if baseline else ""
    print(f"{work:<40}{value:8.3f} {unit}{against}{verdict}", flush=True)


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


class Bench:
    def __init__(self, scratch):
        self.scratch = scratch
        unwanted = ("XDG_", "MEMTUI_", "PYTHONDONTWRITEBYTECODE", "NO_COLOR")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
        self.env["HOME"] = str(scratch)

    def copy(self, store, name, count=None):
        """With `count`, only the first so many memories."""

        def later(_, names):
            return [n for n in names if (m := re.fullmatch(r"note-(\d+).md", n)) and int(m[1]) >= count]

        root = Path(shutil.copytree(store, self.scratch / name, ignore=later if count else None))
        if count and (index := root / ".claude/memory/MEMORY.md").exists():
            index.write_text("".join(index.read_text().splitlines(keepends=True)[:count]))
        return root

    def forget(self):
        shutil.rmtree(self.scratch / ".cache", ignore_errors=True)

    def timed(self, *command, **env):
        started = time.perf_counter()
        done = subprocess.run(list(map(str, command)), env=self.env | env, capture_output=True)
        assert done.returncode < 2 and b"Traceback" not in done.stderr, done.stderr
        return time.perf_counter() - started

    def app(self, root):
        return Terminal([MEMTUI, str(root)], self.env)

    def opened(self, root, *patterns):
        with self.app(root) as app:
            times = [app.until(pattern) for pattern in patterns]
            return *times, app.settle().peak_megabytes

    def launches(self, root, runs):
        """The medians of the empty app, and of cold and warm launches, taken in turn."""
        rounds = []
        for _ in range(runs):
            with Terminal([sys.executable, "-c", EMPTY_APP], self.env) as app:
                empty = app.until("ready")
            self.forget()
            rounds.append((empty, *self.opened(root, "Reading", READY), *self.opened(root, READY)))
        return list(map(statistics.median, zip(*rounds, strict=True)))

    def cursor(self, root):
        with self.app(root) as app:
            app.until(READY)
            app.settle().press("\t\t" if (root / "memory").exists() else "").rest(0.5)
            return p95([app.rest(0.05).press("jk"[n // 30]).until(READY) for n in range(KEYS)])

    def search(self, root):
        times = []
        with self.app(root) as app:
            app.until(READY)
            for query in ("agent review", "configuraton", "the test", "merge branch"):
                app.settle().press("/").rest(0.5)
                times += [app.rest(0.05).press(key).until(r"\d match") for key in query]
                app.rest().press("\x1b").rest()
        return p95(times)

    def approve(self, root):
        listed = subprocess.check_output([MEMTUI, "-C", root, "list", "--json"], env=self.env)
        lower = [m for m in json.loads(listed) if m["layer"] == "workstream"][: APPROVALS + 1]
        for number, memory in enumerate(lower):
            justification = ("--source", "commit:4be21c0", "--why", f"Reason {number}.")
            self.timed(
                MEMTUI,
                "-C",
                root,
                "propose",
                memory["id"],
                "--to",
                "decision",
                *justification,
                MEMTUI_AGENT="ada",
            )
        with self.app(root) as app:
            app.until(READY)
            app.settle().press("2").until(r"because +Reason (\d+)")
            times, seen = [], []
            for _ in lower[1:]:  # until the preview of one that has not been shown
                seen.append(app.found[1].decode())
                times.append(
                    app.settle().press("a").until(rf"because +Reason (?!(?:{'|'.join(seen)})\.)(\d+)\.")
                )
            return p95(times), app.peak_megabytes

    def idle(self, root):
        with self.app(root) as app:
            app.until(READY)
            before = app.settle().cpu_seconds
            time.sleep(10)
            return 10 * (app.cpu_seconds - before)

    def long_texts(self, store):
        """The slowest key, while a 2 MB file and then a diff of two 200 KB ones are laid out."""
        prose = "\n".join(path.read_text().rpartition("---\n")[2] for path in store.rglob("note-*.md"))
        folder = self.scratch / "long/memory/decisions"
        folder.mkdir(parents=True)
        (self.scratch / "long/.memtui").mkdir()
        (self.scratch / "long/.memtui/config.yaml").write_text("folder: memory\n")
        (folder / "a.md").write_text("# Short\n")
        (folder / "b.md").write_text("# Long\n" + prose[:2_000_000])
        (folder / "c.md").write_text(
            "---\nsupersedes: d\n---\n# New\n" + prose[:200_000].replace(" the ", " a ")
        )
        (folder / "d.md").write_text("# Old\n" + prose[:200_000])
        with self.app(self.scratch / "long") as app:
            app.until(READY)
            times = []
            for before, key, drawn in (("", "j", "─ Long"), ("j", "d", "History")):
                app.settle().press(before).rest(1)
                first = app.press(key).until(drawn)
                # `y` answers with a toast, which tells its paint from those of the text as it arrives.
                times.append(max(first, *(app.pause(0.1).press("y").until("clipboard") for _ in range(10))))
            return times

    def check(self, root):
        def cold():
            self.forget()
            return self.timed(MEMTUI, "-C", root, "check")

        config = self.scratch / "lint.yaml"
        config.write_text(LINT_CONFIG.format(folder=root / ".claude/memory"))
        rounds = [
            (
                self.timed(BIN / "memory-lint", "--config", config),
                cold(),
                self.timed(MEMTUI, "-C", root, "check"),
            )
            for _ in range(3)
        ]
        return list(map(statistics.median, zip(*rounds, strict=True)))

    def send(self, root):
        (root / ".memtui").mkdir(exist_ok=True)
        send = (MEMTUI, "-C", root, "inbox", "send", "The import failed")
        rounds = [
            (self.timed(sys.executable, "-c", "pass"), self.timed(*send, MEMTUI_AGENT="ada"))
            for _ in range(4 * RUNS)
        ]
        return list(map(statistics.median, zip(*rounds, strict=True)))


def measure(bench, store, larger, wanted):
    root, small = bench.copy(store, "large"), bench.copy(store, "small", 100)
    bench.opened(small, READY)  # so that the bytecode is there
    if wanted("launch"):
        empty, first, cold, cold_peak, warm, warm_peak = bench.launches(root, RUNS)
        report("Launch, warm: rows shown, taking keys", warm, empty, 2)
        report("Launch, no cache: first frame", first, empty, 2)
        report("Launch, no cache: complete", cold, empty, 6)
        report("Peak memory at launch", max(cold_peak, warm_peak), None, 250, "MB")
        if larger:
            *_, more_cold, more_peak, more_warm, _ = bench.launches(larger, 1)
            report("Larger store: launch, warm", more_warm, warm, 12)
            report("Larger store: launch, no cache", more_cold, cold, 12)
            report("Larger store: peak memory", more_peak, cold_peak, 12, "MB")
    if wanted("cursor"):
        cursor = bench.cursor(root)
        report("Cursor key, p95, against 100 memories", cursor, bench.cursor(small), 1.5)
        report("Cursor key, p95, in frames", cursor, FRAME, 1)
    if wanted("search"):
        report("Search key, p95, in frames", bench.search(root), FRAME, 3)
    if wanted("check") and (root / ".claude").exists():
        lint, cold, warm = bench.check(root)
        report("check, cold, against memory-lint", cold, lint, 1)
        report("check, warm, against memory-lint", warm, lint, 1 / 8)
    if wanted("approve"):
        approve, peak = bench.approve(root)
        report("Approve, p95, against 100 memories", approve, bench.approve(small)[0], 2)
        report("Peak memory while approving", peak, None, 250, "MB")
    if wanted("long"):
        file, diff = bench.long_texts(root)
        report("Slowest key in a 2 MB file", file)
        report("Slowest key in a diff of 200 KB", diff)
    if wanted("idle"):
        report("Idle, of one core", bench.idle(root), None, 1, "%")
    if wanted("send"):
        python, send = bench.send(root)
        report("inbox send, against python -c pass", send, python, 8)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("store", type=Path)
    parser.add_argument("--larger", type=Path, help="a store ten times the size, which is only read")
    parser.add_argument("--only", nargs="+", default=())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(
            Bench(Path(scratch)), given.store, given.larger, lambda part: not given.only or part in given.only
        )
