"""Serve the tools over standard input and output."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memtui.curator.curator import Curator
from memtui.errors import MemtuiError
from memtui.mcp.tools import Tools
from memtui.model.agent_tools import INSTRUCTIONS, TOOLS
from memtui.text.display import visible
from memtui.text.secrets.detection import masked_text


def serve(curator: Curator) -> None:
    """Calls run one at a time, and a write is on disk before its answer is sent."""
    tools = Tools(curator)

    async def list_tools(_context: Any, _parameters: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool.model_validate(tool) for tool in TOOLS])

    async def call_tool(_context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, is_error = tools.call(call.name, call.arguments or {}), False
        except MemtuiError as error:
            text, is_error = masked_text(f"{error.code}: {error}"), True
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=visible(text))], is_error=is_error
        )

    server = Server(
        "memtui",
        version=version("memtui"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())
