import pytest


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("memdb.models.runtime.source.cache_folder", lambda: tmp_path / "cache")
