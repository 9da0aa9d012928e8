"""Question a new workstream whose name looks like a slip for one that exists."""

import re
from collections.abc import Iterator

from memtui.actions.engine.staging import Staging
from memtui.layouts.registry import detect_layouts
from memtui.model.change import Check, Verdict
from memtui.text.splice import slug

NEW_WORKSTREAM = "new-workstream"
_LONG_NAME = 8


def typo_checks(staging: Staging) -> Iterator[Check]:
    if not staging.workstreams:
        return
    from rapidfuzz.distance import OSA  # late: most appends name no workstream

    layouts = detect_layouts(staging.base.context)
    known = {*staging.base.workstreams, *(name for layout in layouts for name in layout.workstreams())}
    by_slug = {slug(name): name for name in sorted(known)}
    for typed in sorted(staging.workstreams):
        name = slug(typed)
        if name in by_slug:
            continue
        slips = 2 if len(name) >= _LONG_NAME else 1
        # Names that differ only in a number, such as sprint-4 and sprint-5, are meant to.
        near = [
            by_slug[other]
            for other in by_slug
            if OSA.distance(name, other) <= slips and re.sub(r"\d", "", name) != re.sub(r"\d", "", other)
        ]
        if near:
            meant = " or ".join(near)
            message = f"there is no workstream called {typed}, so this starts one; did you mean {meant}?"
            yield Check(NEW_WORKSTREAM, Verdict.WARNING, message, needs="workstream")
