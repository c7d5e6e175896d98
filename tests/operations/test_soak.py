import json
import os
import shutil

import pytest

import memdb
from memdb.soak.audit import audit
from memdb.soak.diary import Diary


def test_every_promise_outlives_one_kill_of_each_kind(cli):
    in_memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 2**29 else ""
    report = json.loads(cli("soak", "--kills", 6, "--writers", 2, "--json", TMPDIR=in_memory).stdout)
    assert report["kills"] == dict.fromkeys(["backend", "connections", "follower", "reader", "server", "writer"], 1)
    assert report["writes"]["acknowledged"] >= 60
    assert report["reads"]["events followed"] == report["writes"]["events in the journal"]
    assert report["ok"]


@pytest.mark.usefixtures("one_server")
def test_the_audit_notices_each_broken_promise(url, sql, tmp_path):
    writer = Diary(tmp_path, "writer")
    with memdb.connect(url, embedder=None) as db:
        for name, size, stored in [("lost", 1, 0), ("doubled", 1, 2), ("refused", 1, 1), ("half", 2, 1)]:
            writer.note("tried", name, size)
            card = {"text": "x", "metadata": {"write": name, "to_come": size - 1}, "embedding": [1] * 8}
            db.scope("north").remember_many([card] * stored)
        writer.note("acknowledged", "lost", [("north", 99)])
        writer.note("refused", "refused")
        Diary(tmp_path, "reader").note("read", "north", 4, "x", [1])
        Diary(tmp_path, "follower").note("followed", "north", [1, 2, 4])
        sql.execute("delete from memdb.texts where card_id = 1")
        *breaches, faults = audit(db, tmp_path, {}).promises.values()
    assert breaches == [["lost"], ["doubled"], ["refused"], ["half"], ["north at 4"], ["north at 4"], ["north"]]
    assert len(faults) == 1
