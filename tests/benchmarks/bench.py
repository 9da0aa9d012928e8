"""Measure memtui's speed, each figure against a baseline from the same run. It needs Linux.

It works on copies, in a home of its own, and exits with 1 if an aim is missed.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import approving
import checking
import keys
import launching
import report
import scaling
import transcripts
import verbs
from workbench import LARGE, Bench

# Approvals change the stores, so they come after the parts that share them.
USUAL_PARTS = {
    "launch": ("Launch, against an empty Textual app", launching.measure),
    "keys": ("From a key to its paint", keys.measure),
    "check": ("check, against memory-lint", checking.measure),
    "approve": ("Approving in the app", approving.measure),
    "verbs": ("An agent's verbs and hooks", lambda bench: verbs.main(list(map(str, bench.given_stores)))),
    "queue": ("Ten times the proposals", lambda _: scaling.main(["queue"])),
    "audit": ("Ten times the audit entries", lambda _: scaling.main(["audit"])),
}
OTHER_PARTS = {
    "long": ("Long texts", keys.measure_long_texts),
    "idle": ("Processor use while idle", keys.measure_idle),
    "transcripts": (
        "2 GB of transcripts",
        lambda bench: transcripts.measure(bench.generated("claude", LARGE)),
    ),
}
PARTS = USUAL_PARTS | OTHER_PARTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", type=Path, metavar="STORE", help="a real store to measure too")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=USUAL_PARTS, help=f"by default, {' '.join(USUAL_PARTS)}"
    )
    parser.add_argument(
        "--large",
        type=Path,
        metavar="FOLDER",
        help=f"take the stores of {LARGE:,} notes from FOLDER/native and FOLDER/claude",
    )
    options = parser.parse_args()
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), [store.resolve() for store in options.stores], options.large)
        for name, (title, measure) in PARTS.items():
            if name in options.only:
                report.heading(title)
                measure(bench)
    if report.missed:
        report.heading("Aims that were missed")
        print(*report.missed, sep="\n")
    print(f"\nMissed {len(report.missed)} of the aims, in {(time.monotonic() - started) / 60:.1f} minutes.")
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
