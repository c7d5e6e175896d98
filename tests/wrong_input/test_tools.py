"""Every argument of every MCP tool."""

import asyncio

import memdb
from memdb.mcp.server import TOOLS, _parsed
from tests.support import WordEmbedder
from tests.wrong_input.values import DIGITS, JSON_VALUES, PYTHON_VALUES

# A sound call of each kind. Each argument is spoilt in the first that has it, or else in the tool's first.
CALLS = {
    "memorize": [{"text": "Tea"}],
    "remember": [{"query": "tea"}],
    "forget": [{"key": "k", "confirm": True}, {"id": 1}, {"query": "tea"}],
    "consolidate": [{"ids": [1, 2]}, {"goal": "k"}, {"sleep": "preview"}],
    "knowledge": [
        {"action": "read", "source": "a.md"},
        {"action": "index", "source": "a.md"},
        {"action": "search", "query": "tea", "source": "a.md"},
        {"action": "match", "query": "Tea"},
        {"action": "list", "source": "a"},
        {"action": "delete", "source": "a.md"},
    ],
}


def test_every_argument_of_every_tool(url, mem, escapes, tmp_path):
    (tmp_path / "a.md").write_text("Tea")
    mem.remember("Tea", key="k", kind="goal")
    mem.remember("Milk")
    mem.documents.index("a.md")
    allowed = memdb.AllowList(folders=[tmp_path])

    async def call_all():
        async with await memdb.connect_async(url, embedder=WordEmbedder()) as db:
            for name, tool in reversed(TOOLS.items()):
                for field in tool.model_fields:
                    for call in [call for call in CALLS[name] if field in call] or CALLS[name][:1]:
                        for value in [*PYTHON_VALUES[: len(JSON_VALUES) + 4], [DIGITS]]:
                            with escapes.watch(f"{name} {field}", value):
                                await _parsed(name, call | {field: value}).run(db.scope("acme"), allowed)

    asyncio.run(call_all())
    escapes.assert_none()
