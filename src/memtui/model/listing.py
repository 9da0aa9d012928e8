"""Search a sorted list of paths."""

from bisect import bisect_left
from collections.abc import Sequence


def paths_below(folder: str, listing: Sequence[str]) -> Sequence[str]:
    """Return the paths of a sorted listing that lie below `folder`."""
    # "0" is the character after "/", so everything that starts with "folder/" sorts before "folder0".
    start = bisect_left(listing, folder + "/")
    end = bisect_left(listing, folder + "0")
    return listing[start:end]


def with_path(listing: list[str], path: str, is_there: bool) -> list[str]:
    """Return a sorted listing with `path` added or removed. The given list is not changed."""
    position = bisect_left(listing, path)
    is_listed = listing[position : position + 1] == [path]
    if is_there and not is_listed:
        return [*listing[:position], path, *listing[position:]]
    if is_listed and not is_there:
        return listing[:position] + listing[position + 1 :]
    return listing
