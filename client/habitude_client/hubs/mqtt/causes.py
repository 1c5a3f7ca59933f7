"""Who made a change. zigbee2mqtt does not say, but other programs' commands pass through the broker."""

from collections.abc import Mapping
from typing import Any

from habitude_client.home.events import Cause
from habitude_client.home.model import Home
from habitude_client.hubs.groups import Groups
from habitude_client.hubs.hub import Report
from habitude_client.hubs.mqtt.points import Point
from habitude_protos.vocabulary import Kind

OTHER_PROGRAM = "mqtt"
"""The name under which the resident can mark whatever else sends commands."""

_AFTER_A_PRESS = 2_000
_ANSWERED_WITHIN = 30_000
_MIRRORED_WITHIN = 1_000


class Causes:
    def __init__(self, home: Home) -> None:
        self._groups = Groups(home)
        self._pressed = 0
        self._commands: dict[str, tuple[int, str | None, Cause]] = {}
        self._changed: dict[str, int] = {}

    def commanded(self, point: Point, payload: Mapping[str, Any], at: int) -> None:
        """A program that answers a button at once is doing a person's bidding."""
        if point.is_operated_by(payload):
            cause = Cause.PERSON if at - self._pressed < _AFTER_A_PRESS else Cause.AUTOMATION
            self._commands[point.thing.id] = at, point.value(payload), cause
            self._groups.aim(point.thing.id, at)

    def explain(self, point: Point, report: Report) -> Report:
        """For a report of a change."""
        id, at = point.thing.id, report.at
        if point.thing.kind is Kind.BUTTON:
            self._pressed = at
        self._changed[id] = at
        members = point.thing.members or ()
        if members and all(at - self._changed.get(each, 0) > _MIRRORED_WITHIN for each in members):
            # zigbee2mqtt's own page operates a group without passing through the broker.
            self._groups.aim(id, at)
        report = report._replace(follows=self._groups.follows(id, at))
        then, wanted, cause = self._commands.pop(id, (0, None, Cause.UNKNOWN))
        if at - then < _ANSWERED_WITHIN and wanted in (None, report.value):
            return report._replace(
                cause=cause, automation=OTHER_PROGRAM if cause is Cause.AUTOMATION else None
            )
        return report
