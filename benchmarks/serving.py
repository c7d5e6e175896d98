"""`memdb serve` against the async Python client on the same calls, and the server's memory over many requests."""

import asyncio
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import httpx
from prometheus_client.parser import text_string_to_metric_families

import memdb
from benchmarks.harness import parser, print_table, scratch_database
from memdb.client import tokens

Call = tuple[str, str, dict[str, Any]]  # a verb, a scope and the arguments
Client = Callable[[Call], Awaitable[object]]

NAMES = ["Anna", "Boris", "Chen", "Dana", "Emre", "Farah", "Goran", "Hana", "Ivan", "Jun"]
TOPICS = ["breakfast", "holiday", "car", "office", "sport", "book", "film", "bank", "doctor", "school"]
MIXES = {
    "recall": ["recall"],
    "recall 8, remember 1, get 1": [*["recall"] * 8, "remember", "get"],
    "get": ["get"],
}


def fact(chance: random.Random) -> dict[str, Any]:
    name, topic = chance.choice(NAMES), chance.choice(TOPICS)
    return {"key": f"{name}/{topic}", "text": f"{name}'s favourite {topic} is number {chance.randrange(10**6)}"}


def calls(verbs: list[str], scopes: int, seed: int) -> Iterator[Call]:
    chance = random.Random(seed)
    while True:
        arguments = {
            "recall": {"query": f"Which {chance.choice(TOPICS)} does {chance.choice(NAMES)} like best?"},
            "remember": fact(chance),
            "get": {"key": fact(chance)["key"]},
        }
        verb = chance.choice(verbs)
        yield verb, f"scope-{chance.randrange(scopes)}", arguments[verb]


async def calls_a_second(clients: list[Client], work: Iterator[Call], count: int) -> float:
    shared = islice(work, count)

    async def run(client: Client) -> None:
        for call in shared:
            await client(call)

    started = time.perf_counter()
    await asyncio.gather(*map(run, clients))
    return count / (time.perf_counter() - started)


@contextmanager
def server(url: str) -> Iterator[str]:
    command = [sys.executable, "-m", "memdb", "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | {"MEMDB_URL": url}, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = []
            for line in process.stderr or ():
                if line.startswith("serving at "):
                    yield line.split()[-1]
                    return
                said.append(line)
            raise RuntimeError(f"the server did not start: {''.join(said)}")
        finally:
            process.terminate()
            print(process.communicate()[1], end="", file=sys.stderr)


@asynccontextmanager
async def http_client(address: str, token: str) -> AsyncIterator[Client]:
    """On a bare stream: it shares the server's cores, and httpx would take more of them than the server's HTTP does."""
    where = urlsplit(address)
    reader, writer = await asyncio.open_connection(where.hostname, where.port)
    headers = f"Host: {where.netloc}\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json"

    async def send(call: Call) -> object:
        verb, scope, arguments = call
        body = json.dumps({"scope": scope, **arguments})
        writer.write(f"POST /v1/{verb} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        if head.split()[1] != b"200":
            raise RuntimeError(reply.decode())
        return json.loads(reply)

    try:
        yield send
    finally:
        writer.close()


async def over_http(address: str, token: str, clients: int, work: Iterator[Call], count: int) -> float:
    async with AsyncExitStack() as stack:
        connected = [await stack.enter_async_context(http_client(address, token)) for _ in range(clients)]
        return await calls_a_second(connected, work, count)


async def in_python(url: str, model: memdb.Embedder | None, clients: int, work: Iterator[Call], count: int) -> float:
    async with memdb.connect_async(url, embedder=model) as db:

        async def send(call: Call) -> object:
            verb, scope, arguments = call
            return await getattr(db.scope(scope), verb)(**arguments)

        await calls_a_second([send] * clients, work, 5 * clients)  # to fill the pool, as the server's is
        return await calls_a_second([send] * clients, work, count)


def metrics(address: str) -> dict[str, float]:
    families = text_string_to_metric_families(httpx.get(f"{address}/metrics", trust_env=False).text)
    return {sample.name: sample.value for family in families for sample in family.samples}


def main() -> None:
    options = parser(__doc__, data=False)
    options.add_argument("--clients", type=int, default=16)
    options.add_argument("--scopes", type=int, default=100)
    options.add_argument("--cards", type=int, default=100, help="in each scope")
    options.add_argument("--calls", type=int, default=2000, help="for each figure of throughput")
    options.add_argument("--requests", type=int, default=100_000, help="over which memory is watched")
    given = options.parse_args()

    with scratch_database(given.url) as url:
        token, chance = tokens.new_token(), random.Random(0)
        with memdb.connect(url) as db:
            model = db.embedder
            db._store.one(tokens.create(token, None, "write", "benchmark"))
            for scope in range(given.scopes):
                db.scope(f"scope-{scope}").remember_many(fact(chance) for _ in range(given.cards))

        def throughput(mix: str) -> list[object]:
            # Other seeds, or the second run's writes would be no-ops.
            direct, served = (calls(MIXES[mix], given.scopes, seed) for seed in (1, 2))
            python = asyncio.run(in_python(url, model, given.clients, direct, given.calls))
            asyncio.run(over_http(address, token, given.clients, served, 5 * given.clients))
            before = metrics(address)
            http = asyncio.run(over_http(address, token, given.clients, served, given.calls))
            after = metrics(address)
            queries, passes = (
                after[name] - before[name] for name in ("memdb_query_batch_size_sum", "memdb_query_batch_size_count")
            )
            return [mix, round(python), round(http), http / python, queries / passes if passes else None]

        def memory() -> Iterator[list[object]]:
            work, step = calls(MIXES["recall 8, remember 1, get 1"], given.scopes, 3), given.requests // 10
            for done in range(1, 11):
                asyncio.run(over_http(address, token, given.clients, work, step))
                resident = metrics(address).get("process_resident_memory_bytes")  # only on Linux
                yield [done * step, resident and round(resident / 2**20)]

        with server(url) as address:
            print_table(["Calls", "Python, a second", "HTTP, a second", "Ratio", "Mean batch"], map(throughput, MIXES))
            print_table(["Requests", "Server's memory, MiB"], memory())


if __name__ == "__main__":
    main()
