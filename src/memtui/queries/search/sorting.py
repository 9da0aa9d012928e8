"""Sort a list by one column. The app's tables and `memtui list` both use it."""

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, TypeVar

from memtui.frozen import frozen

Item = TypeVar("Item")


@frozen
class Sort:
    column: str
    descending: bool = False

    @property
    def reversed(self) -> "Sort":
        return Sort(self.column, not self.descending)


def is_missing(value: object) -> bool:
    return value is None or value == ""


def sorted_by(items: Iterable[Item], value_of: Callable[[Item], Any], descending: bool) -> list[Item]:
    """Sort by a value, ignoring case. Equals keep their order, and items with no value come last."""
    with_value, without_value = [], []
    for item in items:
        value = value_of(item)
        if is_missing(value):
            without_value.append(item)
        elif isinstance(value, str):
            with_value.append((value.casefold(), item))
        else:
            with_value.append((value, item))
    with_value.sort(key=itemgetter(0), reverse=descending)
    return [item for _, item in with_value] + without_value
