"""Check the date in a file's name, such as that of a daily log."""

from collections.abc import Iterable
from datetime import date

from memtui.layouts.document import Document
from memtui.model.finding import Finding
from memtui.text.dates import date_problem


def bad_date_in_name(document: Document, today: date, related_dates: Iterable[date | None]) -> Finding | None:
    """Return a finding if the date is impossible, in the future, or a related date in the wrong year."""
    problem = date_problem(document.stem, today, related_dates)
    if not problem:
        return None
    return Finding("bad-date", document.path, 1, f"the date in its name {problem}; rename it")
