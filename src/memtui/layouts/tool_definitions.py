"""Tool definitions, which an agent gets at start-up like any other text."""

from collections.abc import Iterator
from functools import cache

from memtui.layouts.connections import CONNECTIONS
from memtui.model.config import EVERY_PROFILE
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.paths import CONFIG_PATH
from memtui.model.profile import LoadedAs, LoadedFile
from memtui.model.snapshot import StoreContext


def tool_definitions(context: StoreContext, layout: str, profile: str) -> Iterator[LoadedFile]:
    """Yield memtui's own definitions if it is connected, then the files that `budgets.tools` names."""
    if _is_connected(context, layout):
        yield _memtui_definitions(context.mcp_definitions())
    configured = context.config.budgets.tools
    paths = [path for key in (EVERY_PROFILE, layout, profile) for path in configured.get(key, ())]
    for path in dict.fromkeys(paths):
        content = context.content(path)
        if content is not None:
            yield _loaded_definitions(path, content)


def missing_tools(context: StoreContext) -> Iterator[Finding]:
    """Report each file in `budgets.tools` that cannot be read."""
    configured = {path for paths in context.config.budgets.tools.values() for path in paths}
    for path in sorted(configured):
        if context.content(path) is None:
            message = f"budgets.tools names {path}, which cannot be read and is not counted; correct the path"
            yield Finding("bad-config", CONFIG_PATH, 1, message)


def _is_connected(context: StoreContext, layout: str) -> bool:
    # An agent in any program can read a native profile.
    readers = [connection for connection in CONNECTIONS.values() if layout in (connection.layout, "native")]
    return any(connection.is_set_up(context) for connection in readers)


@cache
def _memtui_definitions(text: str) -> LoadedFile:
    return _loaded_definitions("memtui mcp", text)


def _loaded_definitions(path: str, text: str) -> LoadedFile:
    return LoadedFile.of(path, Layer.INDEX, text, note="tool definitions", role=LoadedAs.TOOLS)
