"""One instant as the learner sees it. Asking and learning both start from here."""

import bisect
import math
import zlib
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from habitude_client.deciding.arrays import Flags, Floats, Ints, fade, ranks
from habitude_client.deciding.candidates import Candidates
from habitude_client.deciding.scene import NOTHING, Scene

LONG_AGO = 1e6
"""Seconds. Anything older is as good as never."""

KEYS = (
    *("last_event", "last_action", "last_two", "last_switch_on", "room_pair"),
    *("last_sensor", "all_on", "action_and_pause", "person"),
)
TRACES = 4

_RECENT_SECONDS = np.array([[15], [240]], np.float32)
_PAUSES = (1.5, 12, 90, 1200)
"""Seconds that tell one gesture from one chore, one visit to a room, and one part of the day."""
_PAIR = 1 << 24


@dataclass(frozen=True, slots=True)
class Moment:
    at: float
    hour: float
    weekend: bool
    ambient: list[float]
    since_action: float
    since_event: float
    seen: int
    """Actions so far."""
    keys: tuple[int, ...]
    """What came just before, in the order of KEYS. Two moments are alike where a key is equal."""

    # By open candidate:
    number: Ints
    seat: Ints
    thing: Ints
    thing_seat: Ints
    direction: Ints
    kind: Ints
    room: Ints
    is_here: Flags
    uses: Floats
    age: Floats
    """Seconds since the thing changed."""
    idle: Floats
    """Seconds since anyone was seen in its room."""
    rank: Ints
    """How many candidates' things changed more recently."""

    # By thing seat:
    recent: Floats
    """Two rows: how fresh each thing's last change is, over seconds and over minutes."""
    trace: Floats
    """TRACES rows that describe recent activity and the present state."""


def moment_of(
    scene: Scene, candidates: Candidates, seated: Ints, thing_seats: Ints, at: float, person: str | None
) -> Moment:
    """`seated` is the thing in each seat, and `thing_seats` the seat of each thing."""
    plan = scene.plan
    number, thing, direction, seat = candidates.open()
    room, here = plan.room[thing], scene.room_of(person)
    at, hour, weekend, since_action = clock_of(scene, at)
    age, idle, ages = (
        np.minimum(at - times, LONG_AGO).astype(np.float32)
        for times in (scene.changed_at[thing], scene.room_active_at[room], scene.changed_at[seated])
    )
    recent = fade(ages / _RECENT_SECONDS)
    recent[recent < 1e-4] = 0
    on = scene.on[seated]
    trace = np.empty((TRACES, len(seated)), np.float32)
    trace[0] = recent[0] * (2 * on - 1)
    trace[1] = recent[1]
    trace[2] = fade(ranks(ages) / 2) * (ages < LONG_AGO)
    trace[3] = (on + scene.level[seated] / 2) / 2
    keys = (
        scene.last_event,
        scene.last_action,
        scene.last_action * _PAIR + scene.previous_action,
        scene.last_switch_on,
        here * _PAIR + scene.there,
        scene.last_sensor,
        scene.all_on,
        scene.last_action * _PAIR + bisect.bisect(_PAUSES, at - scene.action_at),
        NOTHING if person is None else zlib.crc32(person.encode(errors="replace")),
    )
    return Moment(
        at=at,
        hour=hour,
        weekend=weekend,
        ambient=scene.ambient,
        since_action=since_action,
        since_event=min(at - scene.event_at, LONG_AGO),
        seen=scene.actions,
        keys=keys,
        number=number,
        seat=seat,
        thing=thing,
        thing_seat=thing_seats[thing],
        direction=direction,
        kind=plan.kind[thing],
        room=room,
        is_here=room == here,
        uses=scene.uses[thing],
        age=age,
        idle=idle,
        rank=ranks(age),
        recent=recent,
        trace=trace,
    )


def clock_of(scene: Scene, at: float) -> tuple[float, float, bool, float]:
    """A moment's `at`, `hour`, `weekend` and `since_action`."""
    # A question about the past is answered as if nothing had changed since.
    at = max(at, scene.event_at)
    local = datetime.fromtimestamp(at, scene.plan.home.zone)
    return at, local.hour + local.minute / 60, local.weekday() >= 5, min(at - scene.action_at, LONG_AGO)


def clock_hands(hour: float) -> tuple[float, float]:
    """The time of day as a point on a circle, so that 23:59 is next to 00:00."""
    angle = hour * math.tau / 24
    return math.sin(angle), math.cos(angle)
