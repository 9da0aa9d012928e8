import gc
import os
import shutil
import sys

import pytest

from support.drafters import Model
from support.driver import Driver
from support.effort import THOROUGH
from support.sample import build_repeatable_demo
from support.store import NOW, REAL_STORES, Store

gc.set_threshold(50_000, 20, 100)  # much as the program does

_CLEARED_PREFIXES = (
    "GIT_",
    "XDG_",
    "MEMTUI_",
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
    "GEMINI_",
    "OPENCODE",
    "OPENCLAW_",
)
_CLEARED_NAMES = ("NO_COLOR", "VISUAL", "EDITOR", "AI_AGENT", "AGENT")
_MEMORY_FOLDER = "/dev/shm"
_ROOM_NEEDED = 2**30


def pytest_configure():
    """Put the temporary folders in memory, where files are made, synced and deleted much faster."""
    if not THOROUGH and "TMPDIR" not in os.environ and _can_hold_tests(_MEMORY_FOLDER):
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _MEMORY_FOLDER)


def _can_hold_tests(folder):
    """In a container the folder is often tiny, or does not let git run a hook."""
    if sys.platform != "linux" or not os.access(folder, os.W_OK):
        return False
    can_run_programs = not os.statvfs(folder).f_flag & os.ST_NOEXEC
    return can_run_programs and shutil.disk_usage(folder).free > _ROOM_NEEDED


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """A test often waits for git or for a frame, so one more worker keeps every core busy."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    gc.freeze()  # the modules stay to the end, so the garbage collector need not look at them again


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test sees the settings, the clock or the editor of the person who runs it."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(_CLEARED_PREFIXES) or name in _CLEARED_NAMES:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("MEMTUI_NOW", NOW)
    monkeypatch.setattr("tempfile.tempdir", str(home))
    (home / ".gitconfig").write_text(
        "[user]\nname = Pat Tester\nemail = pat@example.com\n[init]\ndefaultBranch = main\n"
    )


@pytest.fixture(autouse=True)
def no_wait_for_late_lines(request, monkeypatch):
    """After a change, memtui waits for agents that are still appending. Most tests have no such agent."""
    if not THOROUGH and not request.node.get_closest_marker("races"):
        monkeypatch.setattr("memtui.store.writing.late_lines.SECONDS_TO_FINISH", 0)


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "project").mkdir()
    return Store(tmp_path / "project")


@pytest.fixture
def native(empty):
    empty.write(".memtui/config.yaml", "format: 1\nfolder: memory\n")
    return empty


@pytest.fixture
def squad(empty):
    empty.write_squad()
    return empty


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A scripted program that drafts."""
    model = Model(tmp_path / "bin")
    model.says("A draft.")
    monkeypatch.setenv("MEMTUI_DRAFT_COMMAND", model.command)
    return model


@pytest.fixture
def real(tmp_path):
    """Copies one of the public stores, where they are at hand."""
    if not REAL_STORES.is_dir():
        pytest.skip("the real stores are not here")
    return lambda name: Store.copy_of(REAL_STORES / name, tmp_path / name)


@pytest.fixture
def launch():
    """Opens the app on a store, and moves from Start here to the first memory unless `stays`."""
    drivers = []

    def start(store, size=(100, 36), stays=False):
        drivers.append(Driver(store.root, size))
        return drivers[-1] if stays else drivers[-1].leave_start()

    yield start
    for driver in drivers:
        driver.close()


@pytest.fixture
def demo(tmp_path, tmp_path_factory):
    """A copy of the sample store, which is built once, with ids that are the same in every run."""
    built = tmp_path_factory.getbasetemp() / "sample-shop"
    if not built.exists():
        build_repeatable_demo(built)
        Store(built).git("repack", "-a", "-d")  # one pack is quicker to copy than hundreds of objects
    return Store.copy_of(built, tmp_path / "sample-shop")
