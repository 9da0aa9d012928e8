"""Build the options that a view offers when the person asks for a filter."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from memtui.frozen import frozen


@frozen
class FilterOption:
    label: str
    filter: Any
    """The view's whole filter, once this is chosen."""
    note: str = ""
    asks: tuple[str, str] | None = None
    """A field of the filter whose value the person types, and the question for it."""


def filter_option(current: Any, label: str, count: int | None = None, **fields: Any) -> FilterOption:
    """Return the option that sets these fields of a filter, or unsets them if they are set."""
    changed = replace(current, **fields)
    if changed != current:
        return FilterOption(label, changed, "" if count is None else f"{count:,}")
    no_filter = type(current)()
    return FilterOption(label, replace(current, **{name: getattr(no_filter, name) for name in fields}), "on")


def field_options(current: Any, field: str, values: Iterable[Any], label: str = "") -> list[FilterOption]:
    """Return an option for each value of one of the filter's fields, with the number of rows that have it."""
    values = [value for value in values if value]
    values_by_key = {value.casefold(): value for value in values}
    counts = Counter(value.casefold() for value in values)
    return [
        filter_option(current, f"{label or field}: {value}", counts[key], **{field: value})
        for key, value in sorted(values_by_key.items())
    ]
