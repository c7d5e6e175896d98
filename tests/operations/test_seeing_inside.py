import json

import psycopg
import pytest

import memdb


def test_stats_count_each_scope_apart(db, mem, plain, sql, cli):
    assert db.stats() == []
    for city in ("Porto", "Lisbon", "Riga"):
        last = mem.remember(f"Anna lives in {city}", key="city")
    mem.retract(last.id)
    mem.erase_card(mem.remember("secret").id)
    plain.remember("no vector yet", valid_from="2101-01-01")
    db.scope("evil \x1b[2J").remember("long " * 200)

    acme, other = db.stats()
    counts = {"events": 7, "facts": 2, "cards": 4, "effective": 1, "tombstones": 1, "erased": 1, "unembedded": 1}
    assert vars(acme).items() >= (counts | {"scope": "acme", "head": mem.head()}).items()
    assert (other.cards, other.journal_bytes > 1000, other.derived_bytes > 1000) == (1, True, True)
    assert db.stats("acme") == [acme]
    assert set(vars(db.stats("nobody")[0]).values()) == {"nobody", 0}
    assert sql.execute("select * from memdb.stats('acme')").fetchone()._asdict() == vars(acme)

    assert json.loads(cli("stats", "--scope", "acme", "--json").stdout) == [vars(acme)]
    table = cli("stats").stdout
    assert table.splitlines()[-1].split()[:7] == ["all", "2", "3", "5", "2", "1", "1"]
    assert "\x1b[2J" not in table


@pytest.mark.usefixtures("one_server")
def test_a_scope_that_asks_for_it_notifies_once_a_commit_and_tells_nothing(db, mem, sql, url):
    def ask(query):
        return sql.execute(f"select memdb.{query}").fetchone()[0]

    def heard():
        sql.execute("notify fence")
        arrived = []
        while not arrived or arrived[-1].channel != "fence":
            arrived += listener.notifies(timeout=60, stop_after=1)
        return [(notice.channel, notice.payload) for notice in arrived[:-1]]

    mem.remember("unheard")
    assert ask("notify_channel('acme')") is None
    channel, other = ask("set_notify('acme', true)"), ask("set_notify('other', true)")
    assert ask("notify_channel('acme')") == ask("set_notify('acme', true)") == channel != other

    with psycopg.connect(url, autocommit=True) as listener:
        listener.execute(f"listen {channel}; listen fence")
        db.scope("other").remember("elsewhere")
        mem.search("unheard")
        with pytest.raises(memdb.NotFoundError):
            mem.retract(999)
        with db.transaction() as together:
            together.scope("acme").remember("one")
            together.scope("acme").forget("k")
            assert heard() == []
        assert heard() == [(channel, "")]

        assert ask("set_notify('acme', false)") is None
        assert ask("set_notify('acme', true)") != channel
        heard()
        mem.remember("on a channel that an old listener does not know")
        assert heard() == []


@pytest.mark.usefixtures("one_server")
def test_a_tenant_sees_inside_its_own_scope_only(db, mem, sql, guest):
    mem.remember("ours")
    db.scope("other").remember("theirs")
    [channel] = sql.execute("select memdb.set_notify('acme', true)").fetchone()
    db.grant_access(guest.role, "acme", "write")
    with memdb.connect(guest.url, embedder=None) as theirs, psycopg.connect(guest.url, autocommit=True) as tenant:
        assert theirs.stats() == db.stats("acme")
        assert theirs.verify("acme").ok
        for call in (theirs.verify, lambda: theirs.verify("other"), lambda: theirs.stats("other")):
            with pytest.raises(memdb.AccessDeniedError):
                call()
        assert tenant.execute("select memdb.notify_channel('acme')").fetchone() == (channel,)
        for query in ("channel from memdb.locks", "memdb.set_notify('acme', true)", "memdb.repair('acme')"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                tenant.execute(f"select {query}")
