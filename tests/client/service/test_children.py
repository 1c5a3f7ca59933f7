import asyncio
import os
import signal
from pathlib import Path

import pytest

from habitude_base.errors import HabitudeError
from habitude_client.service.children import Jobs, Phase
from habitude_client.service.resident import Resident
from habitude_client.state.erasing import erase_all
from habitude_client.state.folder import State
from tests.servers import eventually


def _job(work):
    """The child finds this module by its place in the checkout."""
    work.__module__ = "tests.client.service.test_children"
    return work


@_job
def idle(state, parent):
    pass


@_job
def talk(state, parent, word):
    print("A library that prints is no message.")
    parent.progress("Half", 0.5)
    return [state.home.name, word, parent.agrees({"pid": os.getpid()})]


@_job
def starve(state, parent):
    print('{"result": "cut sho', end="", file=parent._hears, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture
def jobs(state, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    return Jobs(state, lambda: None)


async def asking(job):
    async def asks():
        return job.phase is not Phase.RUNNING

    await eventually(asks)
    assert job.phase is Phase.ASKING, job.error
    return job


def test_a_job_reports_asks_and_answers(jobs):
    async def story():
        job = await asking(jobs.start(talk, "hello"))
        assert (job.stage, job.done) == ("Half", 0.5)
        with pytest.raises(HabitudeError, match="under way already"):
            jobs.start(talk, "again")
        job.answer(True)
        assert await job.outcome() == ["Flat", "hello", True]

    asyncio.run(story())


def test_stopping_ends_the_child(jobs):
    async def story():
        job = await asking(jobs.start(talk, "hello"))
        await jobs.stop()
        assert job.phase is Phase.CANCELLED
        with pytest.raises(ProcessLookupError):
            os.kill(job.preview["pid"], 0)

    asyncio.run(story())


def test_a_job_that_the_system_ends_says_that_the_old_model_stays(jobs):
    with pytest.raises(HabitudeError, match=r"lack of memory\. The old model stays"):
        asyncio.run(jobs.quietly(starve))
    assert not jobs.recent


@pytest.mark.usefixtures("jobs_in_threads")
def test_what_jobs_found_or_show_goes_when_another_process_erases_history(state):
    async def is_forgotten():
        return list(resident.jobs.recent.values()) == [later]

    async def story():
        nonlocal later
        living = asyncio.create_task(resident.live())
        (await asking(finished := resident.jobs.start(talk, "finished"))).answer(True)
        await finished.outcome()
        waiting = await asking(resident.jobs.start(talk, "waiting"))
        with State.open(state.folder) as other:
            erase_all(other, 0)
        later = resident.jobs.start(idle)
        await eventually(is_forgotten)
        assert waiting.phase is Phase.CANCELLED
        living.cancel()
        await asyncio.wait([living])

    resident, later = Resident(state), None
    asyncio.run(story())
