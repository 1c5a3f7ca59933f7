"""A home of any size, whose sensors report every one to five minutes and whose people switch at random."""

from collections.abc import Iterator

import numpy as np

from habitude_client.home.aspects import Aspect
from habitude_client.home.events import DAY
from habitude_client.home.model import Home, Thing
from habitude_client.hubs.assembling import assemble
from habitude_client.hubs.hub import Report
from habitude_protos.vocabulary import MEASURED, SENSORS, Kind

START = 20_454 * DAY
ROOMS = ("Kitchen", "Living room", "Bedroom", "Bathroom", "Hall", "Office", "Garage", "Garden")
# Of 60 things: how many of each kind, and how often a day each changes or reports.
MIX = {
    Kind.LIGHT: (14, 6),
    Kind.PLUG: (6, 2),
    Kind.BLIND: (3, 2),
    Kind.SPEAKER: (1, 6),
    Kind.MOTION: (3, 120),
    Kind.DOOR: (2, 20),
    Kind.WINDOW: (3, 2),
    Kind.OTHER: (7, 2),
    Kind.TEMPERATURE: (7, 288),
    Kind.HUMIDITY: (5, 288),
    Kind.ILLUMINANCE: (3, 720),
    Kind.POWER: (6, 1440),
}
_WATCHED = SENSORS | {Kind.DOOR, Kind.WINDOW, Kind.OTHER}
_DOMAINS = {Kind.LIGHT: "light", Kind.PLUG: "switch", Kind.BLIND: "cover", Kind.SPEAKER: "media_player"}


def made_up_home(size: int) -> Home:
    kinds = [kind for kind, (count, _) in MIX.items() for _ in range(count)]
    kinds = kinds[:: max(len(kinds) // size, 1)] * (size // len(kinds) + 1)
    things = (
        Thing(f"{_domain(kind)}.number_{n}", kind, ROOMS[n % len(ROOMS)], kind not in _WATCHED, key=str(n))
        for n, kind in enumerate(kinds[:size])
    )
    return assemble("Made up", things, timezone="Europe/Berlin")


def _domain(kind: Kind) -> str:
    return _DOMAINS.get(kind, "sensor" if kind in MEASURED else "binary_sensor")


def reports_of(thing: Thing, day: int, chance: np.random.Generator) -> Iterator[Report]:
    count = MIX[thing.kind][1]
    values: Iterator[str]
    if thing.kind in MEASURED:
        times = (np.arange(count) + chance.random(count)) / count
        values = map(str, _readings(thing.kind, times, chance).tolist())
    else:
        times = np.sort(chance.uniform(0.25, 0.95, count))
        values = iter((["open", "closed"] if thing.kind is Kind.BLIND else ["on", "off"]) * (count // 2))
    for at, value in zip((START + (day + times) * DAY).astype(int).tolist(), values, strict=True):
        if thing.kind is Kind.LIGHT and value == "on":
            yield Report(at, thing.id, value, {Aspect.BRIGHTNESS: str(chance.choice([30, 60, 100]))})
        else:
            yield Report(at, thing.id, value)


def _readings(kind: Kind, times: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    sun, noise = -np.cos(2 * np.pi * times), chance.normal(size=len(times))
    match kind:
        case Kind.TEMPERATURE:
            return (20 + 2 * sun + 0.1 * noise).round(1)
        case Kind.HUMIDITY:
            return (50 - 8 * sun + noise).round(1)
        case Kind.ILLUMINANCE:
            clouds = np.repeat(chance.uniform(0.3, 1, len(times) // 10), 10)
            return np.asarray(600 * sun.clip(0) * clouds * (1 + 0.05 * noise)).round()
    is_running = np.repeat(chance.random(len(times) // 30) < 0.3, 30)
    return (np.where(is_running, 120, 1) * (1 + 0.05 * noise)).round(1)
