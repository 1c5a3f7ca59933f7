"""Who made a change, from its context and from the triggers and calls that came before it.

A context alone misleads: a time trigger leaves no trace in it, it sticks to an entity for five seconds
whoever acts next, and a slow device answers without it.
"""

import re
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from habitude_client.home.events import Cause
from habitude_client.home.model import Home
from habitude_client.home.values import Direction, meaning
from habitude_client.hubs.groups import Groups
from habitude_client.hubs.home_assistant.commands import OPERATED
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.hubs.home_assistant.entities import Context, Entity, domain_of
from habitude_client.hubs.home_assistant.momentum import is_momentum
from habitude_client.hubs.hub import Report, User, answers_within
from habitude_protos.vocabulary import Kind

_REMEMBERED = 2_000
"""Contexts. An automation may wait for hours before it acts, so this is a count and not a time."""
_BY_HAND = re.compile(
    r"""Tag\ scanned
    | (state|hold)\ of\ ((input_)?button\..*|sensor\..*_(action|click))
    | mqtt\ topic\ .*/(action|click)
    | event\ '(.*(button|click|remote|keypad|scene_activated|notification_action|action_fired).*
        | (zha|deconz|hue|lutron|knx)_event | zwave_js_value_notification | homematic.keypress)'
    """,
    re.VERBOSE,
)
"""How Home Assistant describes the triggers that take a finger."""
_VOICE_ASSISTANTS = "Home Assistant Cloud"
_DIRECTIONS = {
    (domain, service): meant.direction
    for domain, services in OPERATED.items()
    for value, service in services.items()
    if (meant := meaning(value)) and meant.direction is not Direction.SETTING
}


class Origin(NamedTuple):
    cause: Cause = Cause.UNKNOWN
    person: str | None = None
    automation: str | None = None


@dataclass(slots=True)
class _Call:
    at: int
    context: str | None
    origin: Origin
    direction: Direction | None
    """Where it sends the thing, if that is plain."""


class Causes:
    def __init__(self, home: Home, users: Mapping[str, User]) -> None:
        self._users = users
        self._origins: OrderedDict[str, Origin] = OrderedDict()
        self._broad: OrderedDict[tuple[str | None, str], _Call] = OrderedDict()
        """The latest call in each context and domain that went to an area, a device or a label."""
        self._pending: dict[str, _Call] = {}
        self._last_change: dict[str, tuple[int, Context]] = {}
        self._last_value: dict[str, tuple[str, Origin]] = {}
        self.own: set[str] = set()
        """The entities that this connection is calling just now."""
        self.rearrange(home)

    def rearrange(self, home: Home) -> None:
        self._home, self._groups = home, Groups(home)

    def stands(self, entity: Entity) -> None:
        """How an entity was last changed, before we listened. That context may still stick."""
        self._last_change.setdefault(entity.id, (entity.at, entity.context))
        self._last_value.setdefault(entity.id, (entity.state, Origin()))

    def triggered(self, context: Context, automation: str, source: str | None) -> None:
        """Without a source it was spoken to Assist, or run by hand or by another automation."""
        parent = self._origins.get(context.parent_id or "", Origin())
        subject = self._home.by_id.get((source or "").rpartition(" of ")[2])
        by_hand = not source or _BY_HAND.fullmatch(source) or (subject and subject.kind is Kind.BUTTON)
        if by_hand and parent.cause in (Cause.UNKNOWN, Cause.PERSON):
            self._remember(context, Origin(Cause.PERSON, parent.person, automation))
        else:
            self._remember(context, Origin(Cause.AUTOMATION, None, automation))

    def called(self, context: Context, domain: str, service: str, data: Json, at: int) -> None:
        named = data.get("entity_id") or []
        targets = [each.strip() for each in named.split(",")] if isinstance(named, str) else named
        origin = Origin(Cause.HABITUDE) if self.own.intersection(targets) else self._origin(context)
        self.own.difference_update(targets)
        self._remember(context, origin)
        call = _Call(at, context.id, origin, _DIRECTIONS.get((domain, service)))
        if followed := [id for id in targets if id in self._home.by_id and domain_of(id) == domain]:
            for id in followed:
                self._pending[id] = call
                self._groups.aim(id, at)
        if len(followed) < len(targets) or data.keys() & {"area_id", "device_id", "floor_id", "label_id"}:
            self._broad[context.id, domain] = call
            _trim(self._broad)

    def explain(self, report: Report, context: Context, *, value_changed: bool) -> Report:
        id, value = report.address, report.value
        before, earlier = self._last_value.get(id, ("", Origin()))
        if not value_changed:
            self._last_value[id] = value, earlier
            return report._replace(**self._origin(context)._asdict())
        origin = self._behind_change(report, context)
        if before == "arming" and value.startswith("armed"):
            origin = earlier
        self._last_change[id], self._last_value[id] = (report.at, context), (value, origin)
        follows = self._groups.follows(id, report.at)
        by_itself = is_momentum(domain_of(id), before, value, earlier.cause, origin.cause)
        return report._replace(**origin._asdict(), follows=follows or by_itself)

    def _behind_change(self, report: Report, context: Context) -> Origin:
        id, meant = report.address, meaning(report.value)
        direction = meant.direction if meant else Direction.SETTING
        then, before = self._last_change.get(id, (0, None))
        if (call := self._pending.pop(id, None)) and report.at - call.at < answers_within(
            self._home.by_id[id]
        ):
            if _fits(call, direction):
                return call.origin
            if context.id in (call.context, None):
                return Origin()
        broad = self._broad.get((context.id, domain_of(id)))
        if broad and not _fits(broad, direction):
            return Origin()
        is_stuck = context.id and context == before and not (broad and broad.at >= then)
        # A player that was turned on goes on to play by itself. Being turned off takes someone else.
        if is_stuck and (domain_of(id) not in ("media_player", "vacuum") or report.value == "off"):
            return Origin()
        return self._origin(context)

    def _origin(self, context: Context) -> Origin:
        if known := self._origins.get(context.id or ""):
            return known
        if context.user_id:
            user = self._users.get(context.user_id)
            if user is None or user.name == _VOICE_ASSISTANTS:
                return Origin(Cause.PERSON)
            return (
                Origin(Cause.AUTOMATION, None, user.name) if user.system else Origin(Cause.PERSON, user.name)
            )
        return Origin(Cause.AUTOMATION) if context.parent_id else Origin()

    def _remember(self, context: Context, origin: Origin) -> None:
        if context.id:
            self._origins[context.id] = origin
            _trim(self._origins)


def _fits(call: _Call, direction: Direction) -> bool:
    return call.direction in (None, direction) or direction is Direction.SETTING


def _trim[K, V](remembered: OrderedDict[K, V]) -> None:
    if len(remembered) > _REMEMBERED:
        remembered.popitem(last=False)
