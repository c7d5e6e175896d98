"""The five tools, on the SDK's low-level server: its high-level one ignores unknown arguments."""

import asyncio
import html
import re
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from pydantic import ValidationError

from memdb import AllowList, AsyncScope, ConnectionFailedError, InvalidInputError, MemdbError, __version__
from memdb._log import kind_of, log
from memdb.mcp.connection import ScopeConnection
from memdb.mcp.facts import Consolidate, Forget, Memorize, Remember
from memdb.mcp.knowledge import Knowledge
from memdb.mcp.tool import Tool
from memdb.results.display import printable, shortened

TOOLS: dict[str, type[Tool]] = {
    tool.__name__.lower(): tool for tool in (Memorize, Remember, Forget, Consolidate, Knowledge)
}
INSTRUCTIONS = (
    "Long-term memory. Call remember before relying on what you assume about the user or the project, "
    "and memorize what will matter in a later session."
)
HINTS = {
    "Remember that fact first, or link to a card's id.": "Memorize that fact first, or give its id.",
    "Remember it again, or name the cards.": "Memorize it again, or give ids.",
    "Retract that insight first.": "Forget that insight first.",
    "Link the cards to it with the type achieves.": "Memorize its steps with achieves, or give ids.",
    "Take the id from a search or the history of this scope.": "Take the id from remember.",
}


def build(connection: ScopeConnection, allowed: AllowList) -> Server[None]:
    @asynccontextmanager
    async def lifespan(_: Server[None]) -> AsyncIterator[None]:
        warming = asyncio.create_task(connection.warm_up())
        try:
            yield
        finally:
            warming.cancel()
            with suppress(asyncio.CancelledError):
                await warming
            await connection.close()

    return with_tools(lambda request: connection.scope(), allowed, lifespan=lifespan)


def with_tools(scope_for: Callable[[Any], Awaitable[AsyncScope]], allowed: AllowList, **options: Any) -> Server[None]:
    """`scope_for` is given the HTTP request, if there is one."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(name, tool) for name, tool in TOOLS.items()])

    async def call_tool(context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: {shortened(call.name)!r}. Use {', '.join(TOOLS)}.")
        try:
            tool = _parsed(call.name, call.arguments or {})
            return _result(await tool.run(await scope_for(context.request), allowed))
        except ConnectionFailedError as error:
            log.warning("%s: %s", call.name, error.message)
            return _failure("the memory's database cannot be reached", "Try again shortly. If it lasts, tell the user.")
        except MemdbError as error:
            return _failure(*_in_own_words(TOOLS[call.name], error))
        except Exception as error:
            frames = "".join(traceback.format_tb(error.__traceback__))  # without the message, which may quote a card
            log.error("%s failed with %s\n%s", call.name, kind_of(error), frames)
            return _failure(f"memdb failed with {type(error).__name__}", "Tell the user: the server's log says more.")

    return Server(
        "memdb",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        **options,
    )


def _parsed(name: str, arguments: dict[str, Any]) -> Tool:
    try:
        return TOOLS[name].model_validate(arguments)
    except ValidationError as error:
        problems = dict.fromkeys(
            f"{'.'.join(map(str, problem['loc'][:1]))}: "
            + (
                "there is no such argument"
                if problem["type"] == "extra_forbidden"
                else problem["msg"].removeprefix("Value error, ")
            )
            for problem in error.errors()
        )
        raise InvalidInputError(
            "; ".join(problems), f"Nothing was done. {name} takes {', '.join(TOOLS[name].model_fields)}."
        ) from None


def _in_own_words(tool: type[Tool], error: MemdbError) -> tuple[str, str | None]:
    """The library's errors name its own arguments and verbs, which the model cannot use."""
    message = re.sub(r"^\w+", lambda name: tool.own_names.get(name[0], name[0]), error.message)
    return message, HINTS.get(error.hint or "", error.hint)


def _described(name: str, tool: type[Tool]) -> types.Tool:
    schema = tool.model_json_schema()
    description = " ".join(schema.pop("description").split())
    return types.Tool(
        name=name,
        description=description,
        input_schema=_compact(schema),
        annotations=types.ToolAnnotations(**tool.hints),
    )


def _compact(schema: Any) -> Any:
    """Without titles, nulls and empty defaults, which cost tokens in every conversation and tell the model nothing."""
    if not isinstance(schema, dict):
        return schema
    compact = {name: _compact(part) for name, part in schema.items() if name not in ("title", "anyOf")}
    if not compact.get("default", True):
        del compact["default"]
    choices = [_compact(choice) for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    return compact | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})


def _failure(message: str, hint: str | None) -> types.CallToolResult:
    # A message may quote a stored key, or a file's name.
    lines = [f"Error: {shortened(message, 1000)}", *([hint] if hint else [])]
    return _result("\n".join(html.escape(printable(line), quote=False) for line in lines), is_error=True)


def _result(text: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)
