"""Count work, so that a test of speed needs no clock."""

import sys
from collections import Counter
from contextlib import contextmanager


@contextmanager
def counting_calls():
    """Yield a Counter of the Python functions that this thread calls meanwhile, by their names.

    A generator counts each time that it goes on.
    """
    calls = Counter()

    def count(frame, event, _):
        if event == "call":
            calls[frame.f_code.co_name] += 1

    sys.setprofile(count)
    try:
        yield calls
    finally:
        sys.setprofile(None)
