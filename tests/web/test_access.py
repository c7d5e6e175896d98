import asyncio
import json

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.datastructures import Headers

import memdb
from memdb.client import tokens
from memdb.web.access import TokenChecks
from memdb.web.failures import RefusalError
from memdb.web.gate import Gate
from memdb.web.verbs import LEVELS

DENIED, UNAUTHORIZED = (403, "access_denied"), (401, "unauthorized")


def test_the_first_token_closes_the_server_for_good(api, cli, sql):
    assert api.call("head") == 0
    made = json.loads(cli("token", "create", "--scope", "acme", "--level", "write", "--name", "bot", "--json").stdout)
    token = made.pop("token")
    assert api.refusal("head") == api.refusal("head", token + "x") == UNAUTHORIZED
    assert api.call("remember", token, text="tea")["outcome"] == "created"
    assert token[6:] not in str(sql.execute("select * from memdb.tokens").fetchall())
    assert json.loads(cli("token", "list", "--json").stdout) == [made]

    assert "revoked" in cli("token", "revoke", made["id"]).stdout
    assert api.refusal("head", token) == api.refusal("head") == UNAUTHORIZED
    assert api.get("/healthz").json() == {"status": "ok"}


def test_a_token_keeps_to_its_scopes_and_its_level(api, db, new_token):
    for name in ("acme", "acme-2", "rival"):
        db.scope(name).remember(f"tea at {name}", key="k")
    reader, writer, eraser = (new_token(level, "acme", "new") for level in ("read", "write", "erase"))
    assert [(s["scope"], s["head"], s["level"]) for s in api.call("scopes", writer)] == [
        ("acme", 1, "write"),
        ("new", 0, "write"),
    ]
    assert [summary["scope"] for summary in api.call("scopes", new_token("read"), prefix="a")] == ["acme", "acme-2"]
    assert api.refusal("search_scopes", eraser, scopes=["acme", "rival"], query="tea") == DENIED
    assert [hit["scope"] for hit in api.call("search_scopes", reader, scopes=["acme"], query="tea")] == ["acme"]

    document, head = api.get("/openapi.json").json(), db.scope("rival").head()
    samples = {"string": "k", "integer": 1, "number": 1, "array": [], "object": {}}
    for verb in [*LEVELS, "stats", "recent_queries", "import"]:
        route, level = verb.replace(".", "/"), LEVELS.get(verb, "write" if verb == "import" else "read")
        title = document["paths"][f"/v1/{route}"]["post"]["requestBody"]["content"]["application/json"]["schema"][
            "$ref"
        ]
        schema = document["components"]["schemas"][title.rpartition("/")[2]]
        fields = {name: schema["properties"][name] for name in schema["required"] if name != "scope"}
        body = {name: samples[field.get("anyOf", [field])[0]["type"]] for name, field in fields.items()}
        existing, missing = (api.send_verb(route, eraser, scope=name, **body) for name in ("rival", "nobody"))
        assert (existing.status_code, existing.text.replace("rival", "nobody")) == (403, missing.text), verb
        for token in {"read": [], "write": [reader], "erase": [reader, writer]}[level]:
            assert api.refusal(route, token, **body) == DENIED, verb
        if level == "read":
            assert api.send_verb(route, reader, **body).status_code in (200, 400, 404), verb
    assert max(summary.head for summary in db.scopes()) == head
    assert api.call("erase_key", eraser, key="k") == {"erased": 1}


def test_other_sites_and_proxies_are_refused(api, new_token):
    def status(**headers):
        return api.post("/v1/head", json={"scope": "acme"}, headers=headers).status_code

    own = str(api.base_url).rstrip("/")
    assert status(Origin=own) == status(Host="localhost:8420") == 200
    assert status(Origin="http://site.example") == status(Origin="null") == status(Origin="http://127.0.0.1:1") == 403
    assert status(Host="site.example") == status(Host="localhost.site.example") == status(Forwarded="for=x") == 421
    assert api.get("/metrics", headers={"Host": "site.example"}).status_code == 421
    assert status(Host="memory.example", Authorization=f"Bearer {new_token('read')}") == 200


def test_beyond_loopback_nobody_gets_in_without_a_token(url):
    async def ask():
        async with memdb.connect_async(url, embedder=None) as db:
            await Gate(TokenChecks(db), "0.0.0.0", is_loopback=False).grant_for(Headers({"host": "localhost"}))

    with pytest.raises(RefusalError, match="needs a token"):
        asyncio.run(ask())


def test_only_the_owner_handles_tokens(one_server, db, guest):
    db.grant_access(guest.role, None, "erase")
    with memdb.connect(guest.url, embedder=None) as theirs:
        for statement in (tokens.create("mine", None, "erase", None), tokens.listing(), tokens.revoke(1)):
            with pytest.raises(memdb.AccessDeniedError):
                theirs._store.all(statement)
    with pytest.raises(memdb.InvalidInputError, match="scope is empty"):
        db._store.all(tokens.create("mine", [""], "read", None))


def test_mcp_serves_the_tokens_scope_at_its_level(api, db, new_token, tmp_path):
    async def call(token, tool, query="", /, **arguments):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, verify=False) as http,
            Client(streamable_http_client(str(api.base_url.join(f"/mcp{query}")), http_client=http)) as client,
        ):
            return (await client.call_tool(tool, arguments)).content[0].text

    async def session():
        assert "Saved" in await call(writer, "memorize", text="The tea is green", key="tea")
        assert "green" in await call(reader, "remember", query="tea green")
        assert "may only read" in await call(reader, "forget", key="tea", confirm=True)
        assert "no read access" in await call(writer, "remember", "?scope=rival", query="tea")
        assert "several scopes" in await call(both, "remember", query="tea")
        assert "don't know" in await call(both, "remember", "?scope=rival", query="tea green")
        assert "allowed folders" in await call(writer, "knowledge", action="index", source=str(tmp_path))

    writer, reader, both = new_token("write", "acme"), new_token("read", "acme"), new_token("read", "acme", "rival")
    asyncio.run(session())
    assert db.scope("acme").get("tea").text == "The tea is green"
    assert api.post("/mcp", json={}).status_code == 401
