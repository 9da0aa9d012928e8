"""Tool definitions, which an agent gets at start-up like any other text."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from memtui.layouts.connection import PROGRAM, ToolsSent
from memtui.layouts.connections import CONNECTIONS
from memtui.model.agent_instructions import INSTRUCTIONS
from memtui.model.config import EVERY_PROFILE
from memtui.model.finding import Finding
from memtui.model.layer import Layer
from memtui.model.profile import LoadedAs, LoadedFile
from memtui.model.snapshot import StoreContext

_SERVER = f"{PROGRAM} mcp"
_DEFINITIONS = "tool definitions"


def tool_definitions(context: StoreContext, layout: str, profile: str) -> Iterator[LoadedFile]:
    """Yield what the client sends about memtui's server, then the files that `budgets.tools` names."""
    sent = _what_is_sent(context, layout)
    if sent:
        yield _memtui_server(context.mcp_definitions, sent)
    configured = context.config.budgets.tools
    paths = [path for key in (EVERY_PROFILE, layout, profile) for path in configured.get(key, ())]
    for path in dict.fromkeys(paths):
        content = context.content(path)
        if content is not None:
            yield _loaded(path, content, _DEFINITIONS)


def missing_tools(context: StoreContext) -> Iterator[Finding]:
    """Report each file in `budgets.tools` that cannot be read."""
    configured = {path for paths in context.config.budgets.tools.values() for path in paths}
    for path in sorted(configured):
        if context.content(path) is None:
            message = f"budgets.tools names {path}, which cannot be read and is not counted; correct the path"
            yield context.config_finding("budgets", message)


def _what_is_sent(context: StoreContext, layout: str) -> ToolsSent | None:
    """Return what a layout's readers get from memtui's server, or None if they are not connected."""
    for connection in CONNECTIONS.values():
        # An agent in any client can read a native profile.
        if layout == "native" and connection.starts_server(context.content):
            return ToolsSent.ALL
        if layout in connection.layouts and connection.starts_server(context.content, context.start_folder):
            return connection.tools_sent
    return None


@cache
def _memtui_server(read_tools: Callable[[], Sequence[Mapping[str, object]]], sent: ToolsSent) -> LoadedFile:
    if sent is ToolsSent.FIRST_LINE:
        return _loaded(_SERVER, INSTRUCTIONS.splitlines()[0], "the first line of its instructions")
    if sent is ToolsSent.NAMES:
        names = "".join(f"mcp__{PROGRAM}__{tool['name']}\n" for tool in read_tools())
        return _loaded(_SERVER, names + INSTRUCTIONS, "tool names and instructions")
    text = json.dumps(read_tools(), separators=(",", ":"))
    if sent is ToolsSent.ALL:
        text += "\n" + INSTRUCTIONS
    return _loaded(_SERVER, text, _DEFINITIONS)


def _loaded(path: str, text: str, note: str) -> LoadedFile:
    return LoadedFile.of(path, Layer.INDEX, text, note=note, role=LoadedAs.TOOLS)
