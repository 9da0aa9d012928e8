"""Measure the time from a key to its paint: just after launch, when the app is idle, and in long texts."""

import time
from statistics import quantiles

from grown_stores import write
from report import report
from workbench import CURSOR, LAUNCHED, MOST_MEGABYTES, SMALL

KEY_AIM, SEARCH_AIM = 33, 100
CURSOR_KEYS = "j" * 20 + "k" * 20
QUERIES = ("agent review", "configuraton", "the test", "class name")
SECONDS_BETWEEN_KEYS = 0.05
IDLE_SECONDS = 10


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]


def milliseconds_for(app, key, pattern):
    app.sleep(SECONDS_BETWEEN_KEYS)
    app.wait_until_quiet(SECONDS_BETWEEN_KEYS / 2)  # or the last key's paint might be taken for this one's
    return 1000 * app.time_key(key, pattern)


def time_cursor(app):
    return [milliseconds_for(app, key, CURSOR) for key in CURSOR_KEYS]


def time_search(app):
    times = []
    for query in QUERIES:
        app.time_key("/", r"\d match")
        app.wait_until_quiet(0.3)
        times += [milliseconds_for(app, key, r"\d match") for key in query]
        app.press("\x1b")
        app.sleep(0.5)
    return times


def measure_store(bench, name, root):
    bench.fill_cache(root)
    with bench.start_app(root) as app:
        app.wait_for(LAUNCHED)
        first = 1000 * app.time_key("\t\t\t", CURSOR)  # from Start here to the workstreams
        report(f"{name}: the first key after launch", first, unit="ms")
        while_busy = time_cursor(app)
        report(f"{name}: cursor just after launch, p95", p95(while_busy), limit=KEY_AIM, unit="ms")
        report(f"{name}: cursor just after launch, slowest", max(while_busy), unit="ms")
        app.wait_until_idle()
        report(f"{name}: cursor, p95", p95(time_cursor(app)), limit=KEY_AIM, unit="ms")
        report(f"{name}: search key, p95", p95(time_search(app)), limit=SEARCH_AIM, unit="ms")
        report(f"{name}: peak memory", app.peak_megabytes, limit=MOST_MEGABYTES, unit="MB")


def measure(bench):
    for name, root in (bench.everyday | bench.large).items():
        measure_store(bench, name, root)


def measure_idle(bench):
    for name, root in bench.large.items():
        with bench.idle_app(root) as app:
            before = app.cpu_seconds
            time.sleep(IDLE_SECONDS)
            report(f"{name}: of one core", 100 * (app.cpu_seconds - before) / IDLE_SECONDS, limit=1, unit="%")


def make_long_store(bench):
    """Make a store with a short file, a 2 MB file, and a 200 KB file that supersedes another."""
    notes = bench.generated("native", 20 * SMALL).rglob("note-*.md")
    prose = "\n".join(path.read_text().rpartition("---\n")[2] for path in notes)
    old_text = prose[:200_000]
    new_text = old_text.replace(" the ", " a ")
    root = bench.scratch / "long"
    write(root, ".memtui/config.yaml", "folder: memory\n")
    write(root, "memory/decisions/a.md", "# Short\n")
    write(root, "memory/decisions/b.md", "# Long\n" + prose[:2_000_000])
    write(root, "memory/decisions/c.md", "---\nsupersedes: d\n---\n# New\n" + new_text)
    write(root, "memory/decisions/d.md", "# Old\n" + old_text)
    return root


def slowest_key_after(app, key, pattern):
    """Press a key that opens a long text, then ten more while it is laid out. Return the slowest time."""
    app.wait_until_quiet(1)
    times = [app.time_key(key, pattern)]
    for _ in range(10):
        app.sleep(0.1)
        # `y` shows a toast, which is easy to tell from the text that is still arriving.
        times.append(app.time_key("y", "clipboard"))
    return 1000 * max(times)


def measure_long_texts(bench):
    with bench.idle_app(make_long_store(bench)) as app:
        app.press("\t\t")  # to the decisions
        report("Slowest key in a 2 MB file", slowest_key_after(app, "j", "─ Long"), unit="ms")
        app.wait_until_idle()
        app.press("j")
        report("Slowest key in a diff of 200 KB", slowest_key_after(app, "d", "History"), unit="ms")
