"""History in and out, as CSV."""

import asyncio
import io
import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from dataclasses import asdict
from itertools import batched
from pathlib import Path

from fastapi import HTTPException, Request
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from habitude_base.errors import HabitudeError, StorageError
from habitude_client.home.history import write_history
from habitude_client.home.history_table import HistoryFormat
from habitude_client.home.times import DateOrder
from habitude_client.service.children import Job
from habitude_client.state.folder import State
from habitude_client.state.scrubbing import UPLOADS
from habitude_client.web import chores
from habitude_client.web.view import Running, View

view = View("history")

_CSV = {"content": {"text/csv": {"schema": {"type": "string"}}}}
_EVENTS_AT_ONCE = 250
"""A millisecond or two of work, after which the hub has its turn."""
_tidying: set[asyncio.Task[None]] = set()


@view.api.post("/import", status_code=202, openapi_extra={"requestBody": _CSV})
async def import_(
    request: Request,
    resident: Running,
    name: str = "history.csv",
    dates: DateOrder | None = None,
    thing_column: str | None = None,
    value_column: str | None = None,
    time_column: str | None = None,
    encoding: str = "utf-8-sig",
) -> Job:
    """The body is the file, of up to 2 GiB. `name` is for messages about it."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(422, "Send the file itself as the body, and no form: curl --data-binary @FILE.")
    format = HistoryFormat(thing_column, value_column, time_column, dates, encoding)
    uploads = resident.state.folder / UPLOADS
    with ExitStack() as tidy:
        try:
            uploads.mkdir(mode=0o700, exist_ok=True)
            folder = Path(tempfile.mkdtemp(dir=uploads))
            tidy.callback(shutil.rmtree, folder, ignore_errors=True)
            path = folder / (re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "history.csv")
            with path.open("wb") as file:
                async for chunk in request.stream():
                    await asyncio.to_thread(file.write, chunk)
        except OSError as error:
            raise StorageError(f"Cannot keep the file in {uploads}: {error.strerror}.") from error
        except ClientDisconnect:
            raise HabitudeError("The upload broke off.") from None
        job = resident.jobs.start(chores.import_upload, str(path), asdict(format))
        _tidying.add(task := asyncio.create_task(_after(job, tidy.pop_all())))
        task.add_done_callback(_tidying.discard)
    return job


@view.api.get("/export", response_class=StreamingResponse, responses={200: _CSV})
async def export(resident: Running) -> StreamingResponse:
    """All history, in the form that `import` reads."""
    saved_as = {"content-disposition": 'attachment; filename="history.csv"'}
    return StreamingResponse(_rows(resident.state), media_type="text/csv", headers=saved_as)


async def _after(job: Job, tidy: ExitStack) -> None:
    with tidy, suppress(HabitudeError):
        await job.outcome()


async def _rows(state: State) -> AsyncIterator[bytes]:
    write_history((), header := io.BytesIO())
    yield header.getvalue()
    for page in batched(state.journal.events(_EVENTS_AT_ONCE), _EVENTS_AT_ONCE, strict=False):
        write_history(page, rows := io.BytesIO())
        yield rows.getvalue().removeprefix(header.getvalue())
        await asyncio.sleep(0)
