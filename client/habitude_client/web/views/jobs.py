"""Slow work, which a child process does: following it, answering it and calling it off."""

from fastapi import HTTPException

from habitude_client.service.children import Job
from habitude_client.service.resident import Resident
from habitude_client.web.fields import Fields, Flag, Serial
from habitude_client.web.view import Running, View

view = View("jobs")


class Agreement(Fields):
    yes: Flag


def latest_jobs(resident: Resident) -> dict[str, Job]:
    """The latest of each name."""
    return {job.name: job for job in resident.jobs.recent.values()}


@view.api.get("/jobs")
async def recent(resident: Running) -> list[Job]:
    """Oldest first."""
    return list(resident.jobs.recent.values())


@view.api.get("/jobs/{serial}")
async def job(resident: Running, serial: Serial) -> Job:
    """Its `result` is what the command of the same name prints with `--json`."""
    if serial not in resident.jobs.recent:
        raise HTTPException(404, f"There is no job number {serial}.")
    return resident.jobs.recent[serial]


@view.api.post("/jobs/{serial}/answer")
async def answer(resident: Running, serial: Serial, agreement: Agreement) -> Job:
    """Say yes or no to the `preview` of a job that is asking."""
    asking = await job(resident, serial)
    asking.answer(agreement.yes)
    return asking


@view.api.post("/jobs/{serial}/cancel")
async def cancel(resident: Running, serial: Serial) -> Job:
    running = await job(resident, serial)
    running.cancel()
    return running
