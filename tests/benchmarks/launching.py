"""Measure the time until the app takes keys, against an empty Textual app that is started in turn."""

import sys
from statistics import median

from report import report
from terminal import Terminal
from workbench import LAUNCHED

WARM_ROUNDS, COLD_ROUNDS = 5, 3
WARM_AIM, LARGE_WARM_AIM, LARGE_COLD_AIM = 2, 3, 6
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""


def time_empty_app(bench):
    with Terminal([sys.executable, "-c", EMPTY_APP], bench.env) as app:
        return app.wait_for("ready")


def time_launch(bench, root, is_cold=False):
    if is_cold:
        bench.clear_cache()
    with bench.start_app(root) as app:
        return app.wait_for(LAUNCHED)


def compare_launches(bench, root, rounds, is_cold=False):
    pairs = [(time_launch(bench, root, is_cold), time_empty_app(bench)) for _ in range(rounds)]
    return [median(column) for column in zip(*pairs, strict=True)]


def measure(bench):
    with bench.idle_app(bench.everyday["demo"]):
        pass  # so that Python has compiled the bytecode
    for name, root in bench.everyday.items():
        bench.fill_cache(root)
        report(f"{name}: warm", *compare_launches(bench, root, WARM_ROUNDS), limit=WARM_AIM)
    for name, root in bench.large.items():
        bench.fill_cache(root)
        report(f"{name}: warm", *compare_launches(bench, root, WARM_ROUNDS), limit=LARGE_WARM_AIM)
        cold = compare_launches(bench, root, COLD_ROUNDS, is_cold=True)
        report(f"{name}: with no cache", *cold, limit=LARGE_COLD_AIM)
