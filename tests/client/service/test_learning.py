import asyncio
import logging

import pytest

from habitude_base.errors import HabitudeError
from habitude_client.acting.commands import commands
from habitude_client.service import learning
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State
from tests.homes import live, regular_days


def test_a_long_rebuild_tells_its_progress_and_refuses_a_vague_request(state, node, monkeypatch, caplog):
    monkeypatch.setattr(learning, "_MOMENT_SECONDS", 0)
    monkeypatch.setattr(learning, "_STEP_SECONDS", 0)
    caplog.set_level(logging.INFO, "habitude")
    live(node, rows := regular_days(5))
    resident, shares = Resident(state), []

    async def story():
        with pytest.raises(HabitudeError, match="learning from history, and is 0% through"):
            await resident.do("light")
        suggesting = asyncio.create_task(resident.suggest())
        while not suggesting.done():
            shares.append(resident.learning.progress)
            await asyncio.sleep(0)
        assert suggesting.result()

    asyncio.run(story())
    assert len(shares) > len(rows) / 2
    assert shares == sorted(shares)
    assert shares[-1] > 0.9
    assert (resident.learning.progress, commands(state)) == (None, [])
    assert "Learning from history: 5" in caplog.text
    with State.open(state.folder) as beside:
        assert beside.learning.catch_up(most=1)
