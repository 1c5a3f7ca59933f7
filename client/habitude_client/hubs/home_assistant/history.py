"""What the recorder remembers. Its history has the states, and its logbook says who made them."""

from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import suppress
from operator import itemgetter

from habitude_client.home.events import HOUR, to_datetime
from habitude_client.home.model import Home
from habitude_client.hubs.home_assistant.causes import Causes
from habitude_client.hubs.home_assistant.connection import Connection, Json, Refused
from habitude_client.hubs.home_assistant.entities import Context, milliseconds, value_of
from habitude_client.hubs.hub import Report, User
from habitude_client.hubs.skipping import skip

_WINDOW = 2 * HOUR
"""As much of a large home as makes a reply of a few MiB."""
_FURTHEST = 366 * 24 * HOUR


async def read_history(
    connection: Connection, home: Home, users: Mapping[str, User], since: int | None, until: Mapping[str, int]
) -> AsyncGenerator[list[Report]]:
    """`until` is when each entity last changed before we subscribed. Anything later comes live."""
    end, ids = max(until.values(), default=0) + 1, [thing.id for thing in home.things]
    if not ids or (since is not None and since >= end):
        return
    try:
        await _wait_for_recorder(connection, end)
        start = end - _FURTHEST if since is None else max(since - 1, end - _FURTHEST)
        if end - start > 12 * _WINDOW:
            start = await _beginning(connection, ids, start, end)
        reader = _Reader(home, users)
        for begin in range(start, end, _WINDOW):
            period = _period(begin, min(begin + _WINDOW, end))
            if states := await _states(connection, ids, period, with_first=False):
                entries = await connection.call("logbook/get_events", **period)
                with suppress(Refused):
                    # Only recent versions have this. Without it a group's members count as actions.
                    entries += await connection.call("logbook/get_action_calls", **period)
                yield [each for each in reader.read(states, entries) if each.at <= until.get(each.address, 0)]
    except Refused:
        skip("Home Assistant's history", "its `history` or `logbook` integration is not set up")


class _Reader:
    def __init__(self, home: Home, users: Mapping[str, User]) -> None:
        self._home, self._causes = home, Causes(home, users)
        self._runs: dict[str, str] = {}
        """The context of each automation's latest run. The logbook names the automation, not the context."""

    def read(self, states: Mapping[str, list[Json]], entries: list[Json]) -> Iterator[Report]:
        changes = {
            (each["entity_id"], milliseconds(each["when"])): each for each in entries if "state" in each
        }
        timeline = [(each["when"], None, each) for each in entries if "state" not in each]
        rows = [(row["lu"], id, row) for id, listed in states.items() for row in listed]
        for seconds, id, told in sorted([*timeline, *rows], key=itemgetter(0)):
            at = milliseconds(seconds)
            if id is None:
                self._note(told, at)
                continue
            report = Report(at, id, value_of(id, told["s"] or "", at))
            if not self._home.by_id[id].controllable:
                yield report
            elif entry := changes.get((id, at)):
                yield self._causes.explain(report, self._context(entry), value_changed=True)
            else:
                # The logbook leaves out an entity's first state after a start.
                yield report._replace(restated=True)

    def _note(self, entry: Json, at: int) -> None:
        context = Context(entry.get("context_id"), None, entry.get("context_user_id"))
        if "service" in entry:
            self._causes.called(context, entry["domain"], entry["service"], entry["service_data"] or {}, at)
        elif entry.get("domain") == "automation" and context.id:
            self._runs[entry["entity_id"]] = context.id
            parent = self._runs.get(entry.get("context_entity_id", ""))
            self._causes.triggered(context._replace(parent_id=parent), entry["name"], entry.get("source"))

    def _context(self, entry: Json) -> Context:
        if entry.get("context_event_type") == "automation_triggered":
            return Context(self._runs.get(entry.get("context_entity_id", "")), parent_id="earlier")
        by_program = entry.get("context_event_type") or entry.get("context_entity_id")
        return Context(None, by_program, entry.get("context_user_id"))


async def _wait_for_recorder(connection: Connection, at: int) -> None:
    """It writes every five seconds. A stream of the logbook makes it write now, and says when it has."""
    start = to_datetime(at - 1000).isoformat()
    async with connection.subscribed("logbook/event_stream", start_time=start) as stream:
        while all(message.get("partial") for message in await stream.take()):
            pass


async def _beginning(connection: Connection, ids: list[str], early: int, late: int) -> int:
    """A time shortly before the first state that is still kept, by bisection."""
    while late - early > _WINDOW:
        middle = (early + late) // 2
        if await _states(connection, ids, _period(middle - 1, middle), with_first=True):
            late = middle
        else:
            early = middle
    return early


async def _states(
    connection: Connection, ids: list[str], period: Mapping[str, str], *, with_first: bool
) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = await connection.call(
        "history/history_during_period",
        entity_ids=ids,
        include_start_time_state=with_first,
        minimal_response=True,
        no_attributes=True,
        **period,
    )
    return found


def _period(start: int, end: int) -> dict[str, str]:
    return {"start_time": to_datetime(start).isoformat(), "end_time": to_datetime(end).isoformat()}
