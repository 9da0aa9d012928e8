"""Serve the agents' tools over standard input and output."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memtui.agent_tools.tools import TOOLS
from memtui.curator.curator import Curator
from memtui.errors import MemtuiError
from memtui.mcp.calls import answer_call
from memtui.model.agent_instructions import INSTRUCTIONS
from memtui.text.display import visible
from memtui.text.secrets.detection import masked_text


def serve(curator: Curator) -> None:
    """Answer calls until the client leaves. They run one at a time; a write is on disk before its answer."""

    async def list_tools(_context: Any, _parameters: Any) -> types.ListToolsResult:
        tools = [types.Tool.model_validate(tool.definition()) for tool in TOOLS.values()]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return _text_result(answer_call(curator, call.name, call.arguments or {}))
        except MemtuiError as error:
            return _text_result(masked_text(f"{error.code}: {error}"), is_error=True)

    server = Server(
        "memtui",
        version=version("memtui"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (read_stream, write_stream):
            await server.run(read_stream, write_stream, server.create_initialization_options())

    asyncio.run(run())


def _text_result(text: str, is_error: bool = False) -> types.CallToolResult:
    content = types.TextContent(type="text", text=visible(text))
    return types.CallToolResult(content=[content], is_error=is_error)
