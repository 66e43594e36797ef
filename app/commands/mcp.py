"""`holdsup mcp`: the reviewer's tools over the Model Context Protocol, on standard input and output."""

import argparse
import base64
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

from holdsup.audit.review.tools import ALL, tools
from holdsup.commands.output import PASSED, Commands
from holdsup.commands.tool import add_desk_flags, desk_for
from holdsup.core.errors import HoldsupError
from holdsup.core.model import Image, Tool, ToolError

_INSTRUCTIONS = (
    "Check a research paper's claims against its logs, code and figures. "
    "To review it, call `guide` first. As the second reader of a review, call `awaiting`."
)


def register(commands: Commands) -> None:
    mcp = commands.add_parser("mcp", description="Serve the reviewer's tools to a coding agent.")
    mcp.set_defaults(run=_run)
    add_desk_flags(mcp)


def _run(options: argparse.Namespace) -> int:
    if not find_spec("mcp"):
        raise HoldsupError("the MCP server needs holdsup[agents] installed")
    import anyio

    anyio.run(_serve, {tool.name: tool for tool in tools(ALL, desk_for(options))})
    return PASSED


async def _serve(offered: dict[str, Tool]) -> None:
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    one_at_a_time = anyio.CapacityLimiter(1)

    async def listed(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=tool.name, description=tool.description, input_schema=dict(tool.schema))
                for tool in offered.values()
            ]
        )

    async def called(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if call.name not in offered:
                raise ToolError(f"there is no tool named {call.name}")
            run = offered[call.name].call
            reply = await anyio.to_thread.run_sync(run, call.arguments or {}, limiter=one_at_a_time)
        except ToolError as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        if isinstance(image := reply[0], Image):
            data = base64.b64encode(image.data).decode()
            return types.CallToolResult(content=[types.ImageContent(data=data, mime_type=image.media_type)])
        return types.CallToolResult(content=[types.TextContent(text=str(reply))])

    server: Any = Server(
        "holdsup",
        version=version("holdsup"),
        instructions=_INSTRUCTIONS,
        on_list_tools=listed,
        on_call_tool=called,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
