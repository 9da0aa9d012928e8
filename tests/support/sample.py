"""The demo store, built so that it is the same in every run."""

import itertools
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from memtui.demo.build import build_demo
from support.store import NOW

_GIT_CONFIG = "[user]\nname = Dana Sample\nemail = dana@example.com\n[init]\ndefaultBranch = main\n"


def counted_ids(first=1):
    """Within this context, the ids that are usually random count up."""
    numbers = itertools.count(first)
    return mock.patch("secrets.token_hex", lambda size: f"{next(numbers):0{2 * size}x}")


def build_repeatable_demo(folder):
    with counted_ids():
        return build_demo(folder)


@contextmanager
def sample_home():
    """Give a script what each test has: an empty home folder, a fixed clock, and no other setting."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, ".gitconfig").write_text(_GIT_CONFIG)
        environment = {"HOME": home, "PATH": os.environ["PATH"], "MEMTUI_NOW": NOW}
        with mock.patch.dict(os.environ, environment, clear=True):
            yield Path(home)
