"""Measure memtui on a large store, each figure against a baseline from the same run.

usage: speed.py STORE [--larger STORE] [--only PART...]

It works on copies, in a home of its own. docs/performance.md has the method.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from terminal import Terminal

BIN = Path(sys.executable).parent
MEMTUI = str(BIN / "memtui")
PARTS = ("launch", "cursor", "search", "check", "approve", "long", "idle")
FRAME_SECONDS = 1 / 30
LAUNCHES, CHECKS, APPROVALS = 5, 3, 15
CURSOR_KEYS = "j" * 30 + "k" * 30
IDLE_SECONDS = 10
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
CURSOR = "▸"
"""The app takes keys once this is drawn."""


def report(label, value, baseline=None, limit=None, unit="s"):
    """Print a figure. `limit` is a multiple of the baseline if there is one, or else it is in the unit."""
    line = f"{label:<40}{value:8.3f} {unit}"
    figure = value
    if baseline:
        figure = value / baseline
        line += f" = {figure:.2f}× {baseline:.3f} {unit}"
    if limit is not None:
        verdict = "ok" if figure <= limit else "MISSED"
        line += f"  {verdict}: at most {limit:g}"
    print(line, flush=True)


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]


def column_medians(rows):
    return [median(column) for column in zip(*rows, strict=True)]


class Launch(NamedTuple):
    """The seconds that each kind of launch takes, and its peak memory."""

    empty_app: float
    first_frame: float
    cold: float
    warm: float
    cold_megabytes: float
    warm_megabytes: float


class Bench:
    def __init__(self, scratch):
        self.scratch = scratch
        unwanted = ("XDG_", "MEMTUI_", "PYTHONDONTWRITEBYTECODE", "NO_COLOR")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        self.env["HOME"] = str(scratch)

    def copy_store(self, store, name, count=None):
        """Copy a store into the scratch folder. With `count`, copy only that many of its memories."""
        root = self.scratch / name
        if count is None:
            return shutil.copytree(store, root)

        def is_past_count(file_name):
            match = re.fullmatch(r"note-(\d+).md", file_name)
            return match is not None and int(match[1]) >= count

        shutil.copytree(store, root, ignore=lambda _folder, names: list(filter(is_past_count, names)))
        index = root / ".claude/memory/MEMORY.md"
        if index.exists():
            lines = index.read_text().splitlines(keepends=True)
            index.write_text("".join(lines[:count]))
        return root

    def clear_cache(self):
        shutil.rmtree(self.scratch / ".cache", ignore_errors=True)

    def run(self, *command, **env):
        """Run a command, and return the seconds that it took."""
        started = time.perf_counter()
        result = subprocess.run(command, env=self.env | env, capture_output=True)
        assert result.returncode < 2 and b"Traceback" not in result.stderr, result.stderr
        return time.perf_counter() - started

    def start_app(self, root):
        return Terminal([MEMTUI, str(root)], self.env)

    @contextmanager
    def idle_app(self, root):
        """Start the app, and yield it once it has finished loading."""
        with self.start_app(root) as app:
            app.wait_for(CURSOR)
            app.wait_until_idle()
            yield app

    def time_launch(self, root):
        """Launch an empty Textual app, then memtui with no cache, then memtui again."""
        with Terminal([sys.executable, "-c", EMPTY_APP], self.env) as app:
            empty_app = app.wait_for("ready")
        self.clear_cache()
        with self.start_app(root) as app:
            first_frame = app.wait_for("Reading")
            cold = app.wait_for(CURSOR)
            app.wait_until_idle()
            cold_megabytes = app.peak_megabytes
        with self.start_app(root) as app:
            warm = app.wait_for(CURSOR)
            app.wait_until_idle()
            return Launch(
                empty_app=empty_app,
                first_frame=first_frame,
                cold=cold,
                warm=warm,
                cold_megabytes=cold_megabytes,
                warm_megabytes=app.peak_megabytes,
            )

    def time_cursor(self, root):
        times = []
        with self.idle_app(root) as app:
            if (root / "memory").exists():
                app.press("\t\t")  # to the workstreams
            app.wait_until_quiet(0.5)
            for key in CURSOR_KEYS:
                app.wait_until_quiet(0.05)
                times.append(app.time_key(key, CURSOR))
        return p95(times)

    def time_search(self, root):
        times = []
        with self.idle_app(root) as app:
            for query in ("agent review", "configuraton", "the test", "merge branch"):
                app.press("/")
                app.wait_until_quiet(0.5)
                for key in query:
                    app.wait_until_quiet(0.05)
                    times.append(app.time_key(key, r"\d match"))
                app.wait_until_quiet()
                app.press("\x1b")
                app.wait_until_idle()
        return p95(times)

    def add_proposals(self, root, count):
        """Propose up to `count` workstream memories as decisions, with numbered reasons. Return how many."""
        listing = subprocess.check_output([MEMTUI, "-C", root, "list", "--json"], env=self.env)
        ids = [memory["id"] for memory in json.loads(listing) if memory["layer"] == "workstream"][:count]
        for number, memory_id in enumerate(ids):
            flags = ("--to", "decision", "--source", "commit:4be21c0", "--why", f"Reason {number}.")
            self.run(MEMTUI, "-C", root, "propose", memory_id, *flags, MEMTUI_AGENT="ada")
        return len(ids)

    def time_approve(self, root):
        """Return the p95 from an approval to the preview of the next proposal, and the peak memory."""
        count = self.add_proposals(root, APPROVALS + 1)
        times, seen_numbers = [], []
        with self.idle_app(root) as app:
            app.press("2")
            app.wait_for(r"because +Reason (\d+)")
            for _ in range(count - 1):
                seen_numbers.append(app.match[1].decode())
                seen = "|".join(seen_numbers)
                unseen_reason = rf"because +Reason (?!(?:{seen})\.)(\d+)\."
                app.wait_until_idle()
                times.append(app.time_key("a", unseen_reason))
            return p95(times), app.peak_megabytes

    def idle_cpu_percent(self, root):
        with self.idle_app(root) as app:
            before = app.cpu_seconds
            time.sleep(IDLE_SECONDS)
            return 100 * (app.cpu_seconds - before) / IDLE_SECONDS

    def make_long_store(self, store):
        """Make a store with a short file, a 2 MB file, and a 200 KB file that supersedes another."""
        prose = "\n".join(path.read_text().rpartition("---\n")[2] for path in store.rglob("note-*.md"))
        old_text = prose[:200_000]
        root = self.scratch / "long"
        folder = root / "memory/decisions"
        folder.mkdir(parents=True)
        (root / ".memtui").mkdir()
        (root / ".memtui/config.yaml").write_text("folder: memory\n")
        (folder / "a.md").write_text("# Short\n")
        (folder / "b.md").write_text("# Long\n" + prose[:2_000_000])
        (folder / "c.md").write_text("---\nsupersedes: d\n---\n# New\n" + old_text.replace(" the ", " a "))
        (folder / "d.md").write_text("# Old\n" + old_text)
        return root

    def time_long_texts(self, store):
        """Return the slowest key while the 2 MB file is laid out, and while the 200 KB diff is."""
        with self.idle_app(self.make_long_store(store)) as app:
            in_file = slowest_key_after(app, "j", "─ Long")
            app.wait_until_idle()
            app.press("j")
            in_diff = slowest_key_after(app, "d", "History")
        return in_file, in_diff

    def time_check(self, root):
        """Return the median times of memory-lint, of `check` with no cache, and of `check` with one."""
        config = self.scratch / "lint.yaml"
        config.write_text(LINT_CONFIG.format(folder=root / ".claude/memory"))
        rounds = []
        for _ in range(CHECKS):
            lint = self.run(BIN / "memory-lint", "--config", config)
            self.clear_cache()
            cold = self.run(MEMTUI, "-C", root, "check")
            warm = self.run(MEMTUI, "-C", root, "check")
            rounds.append((lint, cold, warm))
        return column_medians(rounds)


def slowest_key_after(app, key, pattern):
    """Press a key that opens a long text, then ten more while it is laid out. Return the slowest time."""
    app.wait_until_quiet(1)
    times = [app.time_key(key, pattern)]
    for _ in range(10):
        app.sleep(0.1)
        # `y` shows a toast, which is easy to tell from the text that is still arriving.
        times.append(app.time_key("y", "clipboard"))
    return max(times)


def report_launches(bench, root, larger):
    launch = Launch(*column_medians([bench.time_launch(root) for _ in range(LAUNCHES)]))
    report("Launch, warm: rows shown, taking keys", launch.warm, launch.empty_app, limit=2)
    report("Launch, no cache: first frame", launch.first_frame, launch.empty_app, limit=2)
    report("Launch, no cache: complete", launch.cold, launch.empty_app, limit=6)
    report("Peak memory at launch", max(launch.cold_megabytes, launch.warm_megabytes), limit=250, unit="MB")
    if larger:
        large = bench.time_launch(larger)
        report("Larger store: launch, warm", large.warm, launch.warm, limit=12)
        report("Larger store: launch, no cache", large.cold, launch.cold, limit=12)
        report("Larger store: peak memory", large.cold_megabytes, launch.cold_megabytes, limit=12, unit="MB")


def measure(bench, store, larger, parts):
    root = bench.copy_store(store, "large")
    small = bench.copy_store(store, "small", count=100)
    with bench.idle_app(small):
        pass  # so that Python has compiled the bytecode
    if "launch" in parts:
        report_launches(bench, root, larger)
    if "cursor" in parts:
        cursor = bench.time_cursor(root)
        report("Cursor key, p95, against 100 memories", cursor, bench.time_cursor(small), limit=1.5)
        report("Cursor key, p95, in frames", cursor, FRAME_SECONDS, limit=1)
    if "search" in parts:
        report("Search key, p95, in frames", bench.time_search(root), FRAME_SECONDS, limit=3)
    if "check" in parts and (root / ".claude").exists():
        lint, cold, warm = bench.time_check(root)
        report("check, cold, against memory-lint", cold, lint, limit=1)
        report("check, warm, against memory-lint", warm, lint, limit=1 / 8)
    if "approve" in parts:
        approve, megabytes = bench.time_approve(root)
        approve_in_small, _ = bench.time_approve(small)
        report("Approve, p95, against 100 memories", approve, approve_in_small, limit=2)
        report("Peak memory while approving", megabytes, limit=250, unit="MB")
    if "long" in parts:
        in_file, in_diff = bench.time_long_texts(root)
        report("Slowest key in a 2 MB file", in_file)
        report("Slowest key in a diff of 200 KB", in_diff)
    if "idle" in parts:
        report("Idle, of one core", bench.idle_cpu_percent(root), limit=1, unit="%")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("store", type=Path)
    parser.add_argument("--larger", type=Path, help="a store ten times the size, which is only read")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Bench(Path(scratch)), arguments.store, arguments.larger, arguments.only)
