"""Keep a closed or full standard stream from ending the program halfway through a verb."""

import io
import os
import sys
from typing import Any


class Output(io.FileIO):
    """Standard output or error. After a failed write it drops the rest, so that the verb can finish."""

    failure = ""
    """Why a write failed. A reader that has had enough, as `head` has, is no failure."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                self.failure = error.strerror or str(error)
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            return len(data)


def guard_standard_streams() -> Output:
    """Replace the standard streams, and return the file under standard output."""
    # A closed one is opened on nothing, in order, or a memory file would be given its number.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
    outputs = {}
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        # A narrow code page must not turn a title into a traceback.
        stream.reconfigure(errors="backslashreplace")
        outputs[name] = Output(stream.fileno(), "w", closefd=False)
        if not stream.isatty():  # a Windows console needs Python's own kind of file
            buffer = io.BufferedWriter(outputs[name])
            setattr(sys, name, io.TextIOWrapper(buffer, stream.encoding, stream.errors, line_buffering=True))
    return outputs["stdout"]
