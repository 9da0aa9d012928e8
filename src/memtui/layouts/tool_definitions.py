"""Tool definitions, which a reader gets at start-up like any other text."""

from collections.abc import Iterator
from functools import cache

from memtui.layouts.connections import HOSTS, is_connected
from memtui.model.agent_tools import definitions
from memtui.model.config import EVERY_PROFILE
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.profile import Delivery, LoadedFile
from memtui.model.snapshot import Setting


@cache
def _own_definitions() -> LoadedFile:
    return LoadedFile.of(
        "memtui mcp", Layer.INDEX, definitions(), note="tool definitions", role=Delivery.TOOLS
    )


def tool_definitions(setting: Setting, layout: str, profile: str) -> Iterator[LoadedFile]:
    if any(layout in (host.layout, "native") and is_connected(setting, host) for host in HOSTS.values()):
        yield _own_definitions()
    named = setting.config.budgets.tools
    for path in dict.fromkeys(
        path for key in (EVERY_PROFILE, layout, profile) for path in named.get(key, ())
    ):
        if (content := setting.content(path)) is not None:
            yield LoadedFile.of(path, Layer.INDEX, content, note="tool definitions", role=Delivery.TOOLS)


def missing_tools(setting: Setting) -> Iterator[Finding]:
    for path in sorted({path for paths in setting.config.budgets.tools.values() for path in paths}):
        if setting.content(path) is None:
            message = f"budgets.tools names {path}, which cannot be read and is not counted; correct the path"
            yield Finding("bad-config", CONFIG_PATH, 1, message)
