"""Measure approvals in the app: the first one just after launch, and one after another."""

import json
import re
import subprocess

from keys import p95
from large_stores import LAYOUTS
from report import report
from workbench import CURSOR, LARGE, LAUNCHED, MEMTUI, MOST_MEGABYTES, SMALL

APPROVALS = 8
GROWTH_AIM = 2
PREVIEW = "at start"
"""A preview ends by saying how the tokens at start change."""
REASON = r"Reason (\d+)\."
_SECONDS_TO_LOOK = 0.1
_LOOKS_AT_A_ROW = 40


def add_proposals(bench, root, count):
    """Propose workstream memories as decisions, with numbered reasons."""
    listing = subprocess.check_output(
        [MEMTUI, "-C", root, "list", "--json"], env=bench.env, stderr=subprocess.DEVNULL
    )
    ids = [memory["id"] for memory in json.loads(listing) if memory["layer"] == "workstream"][:count]
    for number, memory_id in enumerate(ids):
        flags = ("--to", "decision", "--source", "https://example.com/1", "--why", f"Reason {number}.")
        bench.run(MEMTUI, "-C", root, "propose", memory_id, *flags, MEMTUI_AGENT="ada")
    bench.fill_cache(root)


def is_on_a_reason(app):
    """The detail pane is drawn some time after the cursor, so give it that time."""
    for _ in range(_LOOKS_AT_A_ROW):
        if re.search(REASON, app.drawn):
            return True
        app.wait_until_quiet(_SECONDS_TO_LOOK / 4)
    return False


def go_to_first_reason(app):
    """Open the queue, and pass the store's own proposals. Return the seconds that the preview took."""
    seconds = app.time_key("2", r"Queue \d[\s\S]*" + CURSOR)
    while not is_on_a_reason(app):
        seconds = app.time_key("j", CURSOR)
    return max(seconds, app.wait_for(REASON + r"[\s\S]*" + PREVIEW))


def time_approvals(app, count):
    """Return the seconds from each approval to the preview of the next proposal."""
    times, seen = [], []
    for _ in range(count):
        seen.append(app.match[1])
        unseen_reason = rf"Reason (?!(?:{'|'.join(seen)})\.)(\d+)\."
        app.sleep(_SECONDS_TO_LOOK)
        times.append(app.time_key("a", unseen_reason + r"[\s\S]*" + PREVIEW))
    return times


def report_first_approval(bench, name, root):
    with bench.start_app(root) as app:
        app.wait_for(LAUNCHED)
        report(f"{name}: a preview just after launch", go_to_first_reason(app))
        report(f"{name}: the first approval, to the next preview", *time_approvals(app, 1))


def time_series(bench, root):
    """Return the p95 of approvals that follow each other, and the peak memory."""
    with bench.idle_app(root) as app:
        go_to_first_reason(app)
        return p95(time_approvals(app, APPROVALS)), app.peak_megabytes


def measure(bench):
    for name, root in list(bench.everyday.items())[1:]:  # the demo's notes have been proposed already
        add_proposals(bench, root, 2)
        report_first_approval(bench, name, root)
    for layout in LAYOUTS:
        name = f"{LARGE:,} {layout}"
        large, small = bench.large[name], bench.generated(layout, SMALL)
        add_proposals(bench, large, APPROVALS + 2)
        add_proposals(bench, small, APPROVALS + 1)
        report_first_approval(bench, name, large)
        seconds, megabytes = time_series(bench, large)
        baseline, _ = time_series(bench, small)
        report(f"{name}: to the next preview, p95, against {SMALL}", seconds, baseline, limit=GROWTH_AIM)
        report(f"{name}: peak memory", megabytes, limit=MOST_MEGABYTES, unit="MB")
