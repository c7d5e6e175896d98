"""Passwords and keys reach no error, log or repr, wherever they are given."""

import logging
import socket
import traceback

import pytest
from psycopg.conninfo import make_conninfo

import memdb
from tests.support import endpoint

SECRET = "zqx" + "wombat"  # in two, so that a traceback's own source lines do not hold it


def failure_of(call):
    with pytest.raises(memdb.MemdbError) as caught:
        call()
    return "".join(traceback.format_exception(caught.value)) + repr(caught.value)


def test_a_database_password(url, caplog):
    caplog.set_level(logging.DEBUG)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        refusing = f"postgresql://someone:{SECRET}@127.0.0.1:{deaf.getsockname()[1]}/memory"
        for address in (refusing, f"{refusing}?nonsense", f"mysql://someone:{SECRET}@/x", f"password={SECRET} '"):
            assert SECRET not in failure_of(lambda address=address: memdb.connect(address, embedder=None))
        assert SECRET not in failure_of(
            lambda: memdb.connect(make_conninfo(url, password=SECRET, dbname="absent"), embedder=None)
        )
        with memdb.connect(url, embedder=None, read_url=refusing) as db:
            assert SECRET not in f"{db!r} {db.scope('acme')!r} {db.preflight()}"
    assert "replica failed" in caplog.text
    assert SECRET not in caplog.text


def test_an_endpoints_key_though_the_server_repeats_it(caplog):
    caplog.set_level(logging.DEBUG)
    with endpoint(lambda _: (401, {"error": f"{SECRET} is not a key"})) as (address, _):
        for base_url, key in [(address, SECRET), (address.replace("://", f"://someone:{SECRET}@"), None)]:
            embedder = memdb.OpenAIEmbedder("m", base_url, api_key=key)
            judge = memdb.ChatJudge("m", base_url, api_key=key)
            summarizer = memdb.ChatSummarizer("m", base_url, api_key=key)
            for call, arguments in [
                (embedder.embed_query, ["x"]),
                (judge.select, ["question", "x", ["x"]]),
                (summarizer, [["x"]]),
            ]:
                assert SECRET not in failure_of(lambda call=call, arguments=arguments: call(*arguments))
            assert SECRET not in f"{embedder!r} {embedder.name} {judge!r} {summarizer!r}"
    assert SECRET not in caplog.text
