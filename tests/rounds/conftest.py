import pytest

from habitude_client.federation.rounds import contributor, judging
from tests.server.conftest import (  # noqa: F401
    _shared_redis,
    anyio_backend,
    redis_url,
    replicas,
    server,
    store,
    store_url,
)


@pytest.fixture
def brief_training(monkeypatch):
    monkeypatch.setattr(contributor, "_RESTARTS", [20] * 3)
    monkeypatch.setattr(contributor, "_STEPS", 3)
    monkeypatch.setattr(judging, "_RESTARTS", [20] * 2)
