"""The OpenAPI document is true: for a generated client, and for whatever its schemas allow."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema
from jsonschema import Draft202012Validator

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)
# What a verb needs to get past its checks, which values drawn from a schema seldom do.
LIKELY = {
    **dict.fromkeys(("text", "query", "about", "pattern"), "tea"),
    "scope": "acme",
    "scopes": ["acme"],
    "key": "k",
    "thread": "chat",
    "source": "guide",
    "turns": [3],
    "facts": [],
    "card_id": 1,
    "to_id": 2,
    "card_ids": [1, 2],
    "reward": 1,
    "threshold": 0.5,
    "settings": {"timezone": "UTC"},
    "cards": [{"text": "milk"}],
    "messages": [{"role": "user", "content": "hi"}],
    "filename": "a.csv",
    "content": "dGV4dAp0ZWEK",
}
# These would load models of their own.
NOT_DRAWN = {"/v1/learn", "rerank"}
LAST = ("retract", "forget", "delete", "erase", "erase_card", "erase_cards", "erase_key", "erase_thread", "erase_scope")


@pytest.mark.parametrize("examples", [5, pytest.param(150, marks=pytest.mark.slow)])
def test_every_reply_fits_the_document_and_none_is_a_server_error(api, mem, examples):
    mem.remember_many([{"text": "green tea", "key": "k"}, {"text": "black tea"}])
    mem.add_messages("chat", [("user", "I like tea")])
    mem.documents.index_text("guide", "Steep the tea.")
    document, answered = api.get("/openapi.json").json(), set()
    routes = {
        path: item["post"] for path, item in document["paths"].items() if "post" in item and path not in NOT_DRAWN
    }

    def check(path, body):
        reply = api.post(path, content=json.dumps(body), headers={"Content-Type": "application/json"})
        assert reply.status_code < 500, (path, body, reply.text)
        described = routes[path]["responses"]["200" if reply.is_success else "default"]["content"]
        assert reply.headers["Content-Type"] in described
        schema = described[reply.headers["Content-Type"]]["schema"] | {"components": document["components"]}
        for line in reply.content.splitlines():
            Draft202012Validator(schema).validate(json.loads(line))
        answered.update([path] * reply.is_success)

    def explore(path):
        name = routes[path]["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        schema = document["components"]["schemas"][name]
        likely = {name: LIKELY[name] for name in schema.get("required", [])}
        likely |= {"card_ids": [1, 2]} if path == "/v1/consolidate" else {}
        check(path, likely)
        fields = {name: field for name, field in schema["properties"].items() if name not in NOT_DRAWN}
        changes = st.sampled_from(sorted(fields)).flatmap(
            lambda name: st.tuples(st.just(name), from_schema(fields[name]) | ANY_JSON)
        )

        @settings(max_examples=examples, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(st.lists(changes, min_size=1, max_size=3))
        def drawn(changed):
            check(path, likely | dict(changed))

        return drawn

    in_order = sorted(routes, key=lambda path: LAST.index(verb) if (verb := path.rpartition("/")[2]) in LAST else -1)
    explorers = [explore(path) for path in in_order]
    assert routes.keys() == answered
    for explorer in explorers:
        explorer()


@pytest.mark.slow  # It installs packages.
def test_a_generated_client_works_from_node(api, new_token, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("node"), tmp_path / "client")
    (folder / "openapi.json").write_bytes(api.get("/openapi.json").content)
    environment = os.environ | {"MEMDB_ADDRESS": str(api.base_url), "MEMDB_TOKEN": new_token("erase", "acme")}
    for command in ("install --no-audit --no-fund --no-package-lock --ignore-scripts", "test"):
        done = subprocess.run(["npm", *command.split()], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "the client works" in done.stdout
