"""Tool definitions, which a reader gets at start-up like any other text."""

from collections.abc import Iterator
from functools import cache

from memtui.layouts.connections import CONNECTIONS, is_connected
from memtui.model.agent_tools import definitions
from memtui.model.config import EVERY_PROFILE
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.profile import LoadedAs, LoadedFile
from memtui.model.snapshot import StoreContext


@cache
def _own_definitions() -> LoadedFile:
    return LoadedFile.of(
        "memtui mcp", Layer.INDEX, definitions(), note="tool definitions", role=LoadedAs.TOOLS
    )


def tool_definitions(context: StoreContext, layout: str, profile: str) -> Iterator[LoadedFile]:
    if any(
        layout in (host.layout, "native") and is_connected(context, host) for host in CONNECTIONS.values()
    ):
        yield _own_definitions()
    named = context.config.budgets.tools
    for path in dict.fromkeys(
        path for key in (EVERY_PROFILE, layout, profile) for path in named.get(key, ())
    ):
        if (content := context.content(path)) is not None:
            yield LoadedFile.of(path, Layer.INDEX, content, note="tool definitions", role=LoadedAs.TOOLS)


def missing_tools(context: StoreContext) -> Iterator[Finding]:
    for path in sorted({path for paths in context.config.budgets.tools.values() for path in paths}):
        if context.content(path) is None:
            message = f"budgets.tools names {path}, which cannot be read and is not counted; correct the path"
            yield Finding("bad-config", CONFIG_PATH, 1, message)
