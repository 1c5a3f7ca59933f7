"""A node's life through the HTTP API of `habitude run`.

The cost is the service's, with its children's. Learning from all history again, which some calls set going,
comes after the reply and is left out: `import` on the command line shows it.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.interfaces.costs import FLOOR, SMALL, Costs, once, usually
from benchmarks.interfaces.homes import Subject
from benchmarks.timing import cpu_of
from habitude_client.state.folder import State
from habitude_client.state.tokens import token_for
from tests.hubs.programs import until
from tests.hubs.service import Run

type Writes = tuple[tuple[str, dict[str, object]], ...]

MAKING: Writes = (
    ("POST join", {"invite": "{invite}"}),
    ("POST drafts/check", {"text": "{routine}"}),
    ("POST drafts/simulate", {"text": "{routine}"}),
    ("POST routines", {"text": "{routine}"}),
)
CHANGING: Writes = (
    ("POST commands", {"thing": "{lamp}", "value": "on"}),
    ("POST commands/{serial}/undo", {}),
    ("POST do", {"kind": "light", "value": "on"}),
    ("POST rejections", {"thing": "{lamp}", "value": "on"}),
    ("POST habits/{id}/choice", {"choice": "ask"}),
    ("POST habits/{id}/export", {}),
    ("POST situations/{id}/name", {"name": "Evening"}),
    ("POST habits/mode", {"mode": "home"}),
    ("POST habits/manners", {"questions_a_day": 2}),
    ("POST drafts/check", {}),
    ("POST drafts/simulate", {}),
    ("POST routines", {"confirmed": True}),
    ("POST routines/{id}/consent", {}),
    ("DELETE routines/{id}", {}),
    ("POST pause", {}),
    ("POST resume", {}),
    ("POST logins", {"person": "Resident"}),
    ("POST logins/revoke", {"person": "Resident"}),
    ("POST teachers", {}),
    ("POST learn", {}),
    ("POST share", {}),
    ("PATCH standing", {"outcomes": False}),
    ("PUT contribution", {}),
    ("DELETE contribution", {}),
    ("POST withdraw", {}),
    ("POST leave", {}),
    ("POST import, of what is known already", {}),
    ("POST marks", {"name": "Cleaner", "mark": "machine"}),
    ("PATCH things", {"id": "{lamp}", "name": "Lamp"}),
    ("PATCH rooms", {"name": "{room}", "type": "office"}),
    ("POST ignored", {"thing": "{lamp}"}),
    ("POST forget", {"room": "{room}", "confirmed": True}),
    ("POST reset", {"confirmed": True}),
)
_OF_A_ROUTINE = ("POST drafts/check", "POST drafts/simulate", "POST routines")
_TRAINING = ("POST learn", "POST share")
"""Only in the small home: the same work is timed at each size in Python and on the command line."""
_IDLE = 0.05
"""The share of a core below which the service has nothing left to do."""


def run(subject: Subject, folder: Path, costs: Costs) -> list[str]:
    """Gives every call that the API has."""
    with _running(folder) as (pid, client):
        clock = partial(cpu_of, pid)
        calls = all_calls(client.get("openapi.json").raise_for_status().json())

        def write(call: str, fields: dict[str, object]) -> None:
            _settle(pid)
            if (aimed := _aimed(client, call)) and (subject.size == SMALL or call not in _TRAINING):
                send = partial(_send, client, aimed, **_body(subject, call, fields))
                costs.add(call, subject.size, once(partial(_see_through, client, pid, send), clock))

        _settle(pid)
        costs.add(FLOOR, subject.size, usually(lambda: client.get("nothing"), clock))
        for call, fields in MAKING:
            write(call, fields)
        for call in calls:
            if call.startswith("GET") and (aimed := _aimed(client, call)):
                costs.add(call, subject.size, usually(partial(_send, client, aimed), clock))
        for call, fields in CHANGING:
            write(call, fields)
    return calls


def all_calls(description: dict[str, Any]) -> list[str]:
    paths = description["paths"]
    return [f"{method.upper()} {path.removeprefix('/api/')}" for path in paths for method in paths[path]]


def _aimed(client: httpx.Client, call: str) -> str | None:
    """One such as `DELETE routines/{id}` goes to the first that is listed, if there is any."""
    if "{" not in call:
        return call.partition(",")[0]
    collection = call.split()[1].partition("/")[0]
    listed = _send(client, f"GET {collection}").json()
    return next(map(call.format_map, listed if isinstance(listed, list) else listed[collection]), None)


def _body(subject: Subject, call: str, fields: dict[str, object]) -> dict[str, object]:
    if call.startswith("POST import"):
        history = Path(subject.names["folder"], "history.csv").read_bytes()
        return {"content": history, "headers": {"content-type": "text/csv"}}
    if call in _OF_A_ROUTINE:
        return {"json": fields | {"text": Path(subject.names["folder"], "reading.yaml").read_text()}}
    return {"json": {k: v.format_map(subject.names) if isinstance(v, str) else v for k, v in fields.items()}}


def _send(client: httpx.Client, call: str, **options: Any) -> httpx.Response:
    method, path = call.split()
    reply = client.request(method, path, **options)
    if reply.is_error:
        sys.exit(f"{call} failed: {reply.text}")
    return reply


def _see_through(client: httpx.Client, pid: int, send: partial[httpx.Response]) -> None:
    """A job is followed until its process has ended, and agreed to if it asks."""
    if (reply := send()).status_code != httpx.codes.ACCEPTED:
        return
    job = reply.json()
    while job["phase"] in ("running", "asking") or psutil.Process(pid).children():
        if job["phase"] == "asking":
            _send(client, f"POST jobs/{job['serial']}/answer", json={"yes": True})
        time.sleep(0.2)
        job = _send(client, f"GET jobs/{job['serial']}").json()
    assert job["phase"] == "done", job


def _settle(pid: int, seconds: float = 0.1) -> None:
    """So that what one call set going is not charged to the next."""
    while (
        once(partial(time.sleep, seconds), partial(cpu_of, pid)).seconds > _IDLE * seconds
        or psutil.Process(pid).children()
    ):
        pass


@contextmanager
def _running(folder: Path) -> Iterator[tuple[int, httpx.Client]]:
    login = {"authorization": f"Bearer {token_for(folder, administrator=True).secret}"}
    with Run(folder, "--listen", "127.0.0.1:0") as service, State.open(folder) as state:
        address = until(lambda: state.journal.setting("page"), service.log)
        with httpx.Client(base_url=f"{address}/api/", headers=login, timeout=600) as client:
            yield service.process.pid, client
