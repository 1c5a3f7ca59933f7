"""Starts jobs in child processes, and keeps what they report."""

import asyncio
import itertools
import json
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

from habitude_base.errors import HabitudeError
from habitude_base.files import MIB
from habitude_client import jobs
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

_REMEMBERED = 20
_ANSWER_SECONDS = 600
"""A job that waits for an answer holds its memory, so it does not wait long."""


class Phase(StrEnum):
    RUNNING = auto()
    ASKING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass
class Job:
    """`preview` and `result` are the job's dataclasses as plain JSON."""

    serial: int
    name: str
    phase: Phase = Phase.RUNNING
    stage: str = "Starting"
    done: float = 0
    preview: Any = None
    result: Any = None
    error: str | None = None
    _erased_at: int | None = field(default=None, repr=False)
    """The last erasure before it began."""
    _task: asyncio.Task[None] = field(init=False, repr=False)
    _answer: asyncio.Future[bool] = field(init=False, repr=False)

    @property
    def finished(self) -> bool:
        return self.phase not in (Phase.RUNNING, Phase.ASKING)

    def answer(self, yes: bool) -> None:
        if self.phase is not Phase.ASKING:
            raise HabitudeError("That job is not waiting for an answer.")
        self.phase = Phase.RUNNING
        self._answer.set_result(yes)

    def cancel(self) -> None:
        if not self.finished:
            self.phase, self.error = Phase.CANCELLED, "It was cancelled."
            self._task.cancel()

    async def outcome(self) -> Any:
        """Wait for the result. A job that fails raises its error here."""
        await asyncio.wait([self._task])
        if self.error:
            raise HabitudeError(self.error)
        return self.result


class Jobs:
    def __init__(self, state: State, changed: Callable[[], None]) -> None:
        self._state, self._changed = state, changed
        self._serials = itertools.count(1)
        self.recent: dict[int, Job] = {}
        """By serial number, oldest first."""
        self._unlisted: dict[str, Job] = {}

    def start[**P](self, work: jobs.Work[P], *given: P.args, **named: P.kwargs) -> Job:
        """For example `start(jobs.learn, room="Kitchen")`."""
        if self.running(work):
            raise HabitudeError(f"The job {work.__name__!r} is under way already.")
        job = Job(next(self._serials), work.__name__, _erased_at=self._erased_at())
        job._task = asyncio.create_task(self._run(job, self._order(work, given, named)))
        for old in [each for each in self.recent.values() if each.finished][:-_REMEMBERED]:
            del self.recent[old.serial]
        self.recent[job.serial] = job
        self._changed()
        return job

    async def quietly[**P](self, work: jobs.Work[P], *given: P.args, **named: P.kwargs) -> Any:
        """The result of a job that is neither listed nor logged. Cancelling the caller ends it."""
        self._unlisted[work.__name__] = job = Job(0, work.__name__)
        try:
            await _in_child(job, self._order(work, given, named), lambda: None)
        finally:
            self._unlisted.pop(work.__name__, None)
        if job.error:
            raise HabitudeError(job.error)
        return job.result

    def running(self, work: jobs.Work[...]) -> Job | None:
        known = (*self.recent.values(), *self._unlisted.values())
        return next((job for job in known if job.name == work.__name__ and not job.finished), None)

    def forget_erased(self) -> None:
        """What a job has found or shown may tell of history that has been erased since it began."""
        erased_at = self._erased_at()
        for job in [each for each in self.recent.values() if each._erased_at != erased_at]:
            if job.phase is Phase.ASKING:
                job.cancel()
            if job.finished:
                del self.recent[job.serial]

    async def stop(self) -> None:
        for job in self.recent.values():
            job.cancel()
        await asyncio.gather(*(job._task for job in self.recent.values()), return_exceptions=True)

    def _erased_at(self) -> int | None:
        erased_at: int | None = self._state.journal.setting("erased_at")
        return erased_at

    def _order(self, work: jobs.Work[...], given: object, named: object) -> str:
        name = f"{work.__module__}:{work.__name__}"
        return json.dumps({"folder": str(self._state.folder), "work": name, "given": given, "named": named})

    async def _run(self, job: Job, order: str) -> None:
        try:
            await _in_child(job, order, self._changed)
        finally:
            if not job.finished:
                job.phase = Phase.FAILED if job.error else Phase.DONE
            if job.phase is Phase.FAILED:
                # It may have failed because of an erasure, and someone is waiting to hear so.
                job.preview, job._erased_at = None, self._erased_at()
            _log.log(
                logging.WARNING if job.error else logging.INFO, "Job %s: %s", job.name, job.error or "done."
            )
            self.forget_erased()
            self._changed()


async def _start_child() -> asyncio.subprocess.Process:
    pipe, command = asyncio.subprocess.PIPE, (sys.executable, "-Pm", jobs.__name__)
    # In a session of its own, so that Ctrl-C reaches only us, and we end it.
    child = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, limit=16 * MIB, start_new_session=True
    )
    # If memory runs short, Linux should end the job and not the resident or the hub.
    with suppress(OSError):
        Path(f"/proc/{child.pid}/oom_score_adj").write_text("1000")
    return child


async def _in_child(job: Job, order: str, changed: Callable[[], None]) -> None:
    try:
        child = await _start_child()
    except OSError as error:
        job.error = f"It could not be run: {error.strerror}."
        return
    assert child.stdin
    assert child.stdout
    try:
        child.stdin.write(f"{order}\n".encode())
        async for line in child.stdout:
            # A kill can cut the last line short.
            match json.loads(line) if line.endswith(b"\n") else None:
                case {"progress": [stage, done]}:
                    job.stage, job.done = stage, done
                case {"preview": preview}:
                    child.stdin.write(f"{json.dumps(await _ask(job, preview, changed))}\n".encode())
                case {"result": result}:
                    job.result, job.done = result, 1
                case {"error": error}:
                    job.error = error
            changed()
        if (code := await child.wait()) == -signal.SIGKILL:
            job.error = "The system ended it, most likely for lack of memory. The old model stays."
        elif code:
            job.error = f"It failed with status {code}, and the log says why. The old model stays."
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()


async def _ask(job: Job, preview: Any, changed: Callable[[], None]) -> bool:
    job.phase, job.preview, job._answer = Phase.ASKING, preview, asyncio.Future()
    changed()
    await asyncio.wait([job._answer], timeout=_ANSWER_SECONDS)
    job.phase = Phase.RUNNING
    return job._answer.done() and job._answer.result()
