import uuid

import pytest

import memdb


@pytest.fixture(scope="module")
def shared_db(server):
    with memdb.connect(server.create_store()) as db:
        yield db


@pytest.fixture
def own(shared_db):
    """An empty scope with the default model, in a store that the file's tests share."""
    return shared_db.scope(uuid.uuid4().hex)
