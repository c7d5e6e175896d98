"""The memory service in ADK's own runner, with a scripted model."""

import asyncio

import pytest

import memdb
from tests.learning.conftest import Marked
from tests.support import WordEmbedder, texts

pytest.importorskip("google.adk", reason="the extra adk is not installed")

from google.adk.agents import LlmAgent
from google.adk.events import Event, EventActions
from google.adk.memory.memory_entry import MemoryEntry
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService, Session
from google.adk.tools import load_memory, preload_memory
from google.genai.types import Content, Part

from memdb.adk import MemdbMemoryService

ANNA = {"app_name": "shop", "user_id": "anna"}


class Scripted(BaseLlm):
    model: str = "scripted"
    replies: list
    prompts: list

    async def generate_content_async(self, llm_request, stream=False):
        self.prompts.append(f"{llm_request.config.system_instruction} {[c.model_dump() for c in llm_request.contents]}")
        yield LlmResponse(content=Content(role="model", parts=self.replies.pop(0)))


def said(text):
    return Content(role="user", parts=[Part(text=text)])


def found(service, query, **who):
    entries = asyncio.run(service.search_memory(**ANNA | who, query=query)).memories
    return [entry.content.parts[0].text for entry in entries]


@pytest.fixture
def store(url):
    with memdb.connect(url, embedder=WordEmbedder(), extractor=Marked()) as db:
        yield db


@pytest.mark.parametrize("tool", [preload_memory, load_memory], ids=["preload", "load"])
def test_an_agent_recalls_an_earlier_session(store, tool):
    async def save(callback_context):
        await callback_context.add_session_to_memory()

    noted = [Part(text="city=Thought", thought=True), Part(text="Noted, pet=cat")]
    asks = [[Part.from_function_call(name="load_memory", args={"query": "city"})]] * (tool is load_memory)
    model = Scripted(replies=[noted, noted, *asks, [Part(text="There")]], prompts=[])
    agent = LlmAgent(name="clerk", model=model, tools=[tool], after_agent_callback=save)
    service = MemdbMemoryService(store)
    services = {"session_service": InMemorySessionService(), "memory_service": service}
    runner = Runner(app_name="shop", agent=agent, auto_create_session=True, **services)
    for session, text in [("one", "city=Porto"), ("one", "city=Lisbon"), ("two", "city")]:
        assert list(runner.run(user_id="anna", session_id=session, new_message=said(text)))

    assert "The city is Lisbon" in model.prompts[-1]
    assert "The city is Porto" not in model.prompts[-1]
    mem = store.scope("adk/shop/anna")
    assert texts(card for card in mem.effective() if card.kind == "message") == [
        *("user: city=Porto", "assistant: Noted, pet=cat", "user: city=Lisbon", "assistant: Noted, pet=cat"),
        *("user: city", "assistant: There"),
    ]
    assert texts(mem.profile()) == ["The city is Lisbon"]
    wide = MemdbMemoryService(store, k=20)
    assert [text for text in found(wide, "city Porto") if "Porto" in text] == ["(outdated) city=Porto"]
    assert found(service, "weather on Mars") == found(service, "city", user_id="boris") == []
    assert found(service, "") == found(MemdbMemoryService(store, profile=3), "Mars") == ["The city is Lisbon"]
    mem.forget("learned/city")
    assert "Lisbon" not in str(found(wide, "city Lisbon"))


def test_a_session_may_repeat_rewind_and_lose_a_memory(store):
    service, mem = MemdbMemoryService(store), store.scope("adk/shop/anna")
    events = [
        Event(author="user", invocation_id=text, content=said(text), timestamp=1718442000 + n)
        for n, text in enumerate(["code=zqx", "city=Porto", "city=Faro"])
    ]
    session = Session(id="s", **ANNA, events=[*events, Event(author="clerk", content=said("No"), partial=True)])

    def add():
        asyncio.run(service.add_session_to_memory(session))
        return mem.head()

    assert add() == add()
    session.events.append(Event(author="user", actions=EventActions(rewind_before_invocation_id="city=Faro")))
    memories = asyncio.run(service.search_memory(**ANNA, query="zqx")).memories
    [turn] = [entry for entry in memories if entry.author and "zqx" in entry.content.parts[0].text]
    assert (turn.author, turn.timestamp) == ("user", "2024-06-15T09:00:00+00:00")
    asyncio.run(service.delete_memory(**ANNA, memory_id=turn.id))
    assert add() == add()
    assert texts(mem.effective()) == ["user: city=Porto", "The city is Porto"]


def test_direct_writes_and_bad_input(store):
    service = MemdbMemoryService(store)
    for plan in ("free", "pro"):
        entry = MemoryEntry(id="plan", content=said(f"The plan is {plan}"))
        asyncio.run(service.add_memory(app_name="a/b", user_id="c", memories=[entry]))
    assert found(service, "The plan " * 5000, app_name="a/b", user_id="c") == ["The plan is pro"]
    assert found(service, "plan", app_name="a", user_id="b/c") == []
    with pytest.raises(memdb.InvalidInputError, match="user_id is empty"):
        found(service, "plan", user_id="")
    with pytest.raises(memdb.InvalidInputError, match="not a memory's id"):
        asyncio.run(service.delete_memory(**ANNA))
    with pytest.raises(memdb.InvalidInputError, match="must be a Database"):
        MemdbMemoryService("postgresql://")
