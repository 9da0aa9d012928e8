"""Run a verb in a child process that is killed, or finds the disk full, at a chosen write."""

import ctypes
import errno
import itertools
import os
import signal
import sys

import pytest

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
KILLED = -signal.SIGKILL if hasattr(signal, "SIGKILL") else None
_WRITES = ("open", "write", "link", "replace", "rename", "unlink", "mkdir", "rmdir", "chmod", "truncate")
_NEED_ROOM = ("open", "write", "mkdir")


def in_child(job, *arrangements):
    """The exit code of `job`, and what it printed. A fork, so that thousands can be run."""
    reading, writing = os.pipe()
    write = os.write
    if not (child := os.fork()):
        code = 70
        try:
            for arrange in arrangements:
                arrange()
            result = job()
            code = result.code if result else 0
            write(writing, (result.err if result else "").encode()[:4000])
        except BaseException as error:
            write(writing, repr(error).encode())
        finally:
            os._exit(code)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        printed = pipe.read()
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), printed


def _intercept(root, on_write):
    """`on_write` is called before each call that changes something below `root`."""
    inside = set()

    def wrap(name, real):
        def call(target, *rest, **options):
            is_ours = target in inside if name == "write" else str(target).startswith(str(root))
            is_write = name != "open" or rest[0] & os.O_CREAT
            is_moot = name == "mkdir" and os.path.isdir(target)
            if is_ours and is_write and not is_moot:
                on_write(name, lambda: real(target, bytes(rest[0])[: len(rest[0]) // 2]))
            result = real(target, *rest, **options)
            if name == "open":
                (inside.add if is_ours else inside.discard)(result)
            return result

        return call

    for name in _WRITES:
        setattr(os, name, wrap(name, getattr(os, name)))
    os.fsync = lambda descriptor: None  # a kill loses nothing that the kernel has


def killed_at(root, step, tears=True):
    """With `tears`, a write that is hit gets half of its bytes out."""
    steps = itertools.count(1)

    def on_write(name, write_half):
        if next(steps) == step:
            if name == "write" and tears:
                write_half()
            os.kill(os.getpid(), signal.SIGKILL)

    return lambda: _intercept(root, on_write)


def disk_full_from(root, step):
    steps = itertools.count(1)

    def on_write(name, write_half):
        if name in _NEED_ROOM and (number := next(steps)) >= step:
            if name == "write" and number == step:
                write_half()
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    return lambda: _intercept(root, on_write)


def obeying_permissions():
    """Root writes anywhere, until it gives up its capabilities."""
    if os.geteuid() == 0 and sys.platform == "linux":
        header, nothing = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(header, nothing) == 0
