"""Tell whether a file has changed without reading it."""

import os
from typing import NamedTuple

from memtui.text.content import Text

Signature = tuple[int, int, int, int]
"""A file's modification time, change time, size and inode."""

_SECOND_NS = 10**9
_FINE_TICK_NS = _SECOND_NS // 50
_COARSE_TICK_NS = 2 * _SECOND_NS


class SeenFile(NamedTuple):
    """A file's text, and the signature that the file had when it was read."""

    signature: Signature
    text: Text


def signature_of(status: os.stat_result) -> Signature:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_settled(signature: Signature, now_ns: int) -> bool:
    """Tell whether the next edit is sure to change the signature: the clock has ticked since the last one."""
    changed_ns = signature[1]
    # A time with no fraction comes from a file system that counts in whole seconds, or even in twos.
    tick_ns = _FINE_TICK_NS if changed_ns % _SECOND_NS else _COARSE_TICK_NS
    return changed_ns < now_ns - tick_ns
