"""Things from `bridge/devices` and `bridge/groups`. A device describes itself by its `exposes`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from habitude_base.errors import quoted
from habitude_client.home.aspects import Aspect
from habitude_client.home.inference import infer_kind, infer_room, is_guess
from habitude_client.home.model import Thing
from habitude_client.hubs.assembling import new_id
from habitude_client.hubs.mqtt.points import Point
from habitude_client.hubs.scales import Scale, finite
from habitude_client.hubs.skipping import skip
from habitude_protos.vocabulary import Kind

type Json = Mapping[str, Any]

_PUBLISHED, _SETTABLE, _GETTABLE = 1, 2, 4
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError)

_SENSORS = {
    "occupancy": Kind.MOTION,
    "presence": Kind.OCCUPANCY,
    "illuminance": Kind.ILLUMINANCE,
    "illuminance_lux": Kind.ILLUMINANCE,
    "temperature": Kind.TEMPERATURE,
    "humidity": Kind.HUMIDITY,
    "power": Kind.POWER,
    "smoke": Kind.ALARM,
    "gas": Kind.ALARM,
    "carbon_monoxide": Kind.ALARM,
    "water_leak": Kind.OTHER,
    "vibration": Kind.OTHER,
}
_SET_POINTS = ("occupied_heating_setpoint", "current_heating_setpoint", "occupied_cooling_setpoint")
_OPENINGS = frozenset(
    {Kind.DOOR, Kind.FRONT_DOOR, Kind.GARAGE_DOOR, Kind.GATE, Kind.WINDOW, Kind.CABINET, Kind.FRIDGE}
)


class _Offer(NamedTuple):
    """What one of a device's `exposes` amounts to."""

    domain: str
    feature: Json
    words: Mapping[str, object] = frozendict()
    levels: Mapping[str, Scale] = frozendict()
    kind: Kind | None = None
    """None leaves it to the names."""


def find_points(devices: list[Any], groups: list[Any]) -> dict[str, Point]:
    """By id. Whatever is malformed is reported and left out."""
    points: dict[str, Point] = {}
    by_endpoint: dict[tuple[str, str | None], list[Point]] = {}
    understood = set()
    for number, device in enumerate(devices, 1):
        try:
            for point in list(_of_device(device, points)):
                if point.thing.controllable:
                    by_endpoint.setdefault((device["ieee_address"], None), []).append(point)
                    for endpoint, name in point.endpoints.items():
                        if point.field.endswith(f"_{name}"):
                            by_endpoint.setdefault((device["ieee_address"], endpoint), []).append(point)
            if _definition(device) or device.get("type") == "Coordinator":
                understood.add(device["ieee_address"])
        except _MALFORMED:
            skip(f"device {_called(device, number)}", "its description is malformed")
    for number, group in enumerate(groups, 1):
        try:
            held = [
                by_endpoint.get((each["ieee_address"], str(each["endpoint"])))
                or by_endpoint.get((each["ieee_address"], None), [])
                for each in group["members"]
            ]
            # One that is disabled or unsupported obeys the group all the same, and may be anything.
            strangers = sorted({each["ieee_address"] for each in group["members"]} - understood)
            if whole := _of_group(group, [point for member in held for point in member], strangers, points):
                points[whole.thing.id] = whole
        except _MALFORMED:
            skip(f"group {_called(group, number)}", "its description is malformed")
    return points


def _definition(device: Json) -> Json | None:
    return None if device.get("disabled") else device.get("definition")


def _of_device(device: Json, points: dict[str, Point]) -> Iterator[Point]:
    if not (definition := _definition(device)):
        return
    topic = _topic(device)
    offers = {offer.feature["property"]: offer for each in definition["exposes"] if (offer := _offer(each))}
    if "illuminance_lux" in offers:
        # Before version 2, `illuminance` is a raw count beside it.
        offers.pop("illuminance", None)
    operated = any(offer.domain not in ("sensor", "binary_sensor", "event") for offer in offers.values())
    endpoints = _endpoints(device, {offer.feature.get("endpoint") for offer in offers.values()})
    for field, (domain, feature, words, levels, kind) in offers.items():
        measures = domain in ("sensor", "binary_sensor", "event")
        part = field if measures and (operated or len(offers) > 1) else feature.get("endpoint")
        name = f"{topic} {part}" if part else topic
        id = new_id(domain, name, points)
        controllable = not measures and bool(feature["access"] & _SETTABLE)
        thing = Thing(
            id,
            kind or _kind(domain, topic, str(definition.get("description", ""))),
            _room(topic),
            controllable,
            name,
            guessed=controllable and is_guess(id),
            key=f"{device['ieee_address']}/{field}",
        )
        can_be_asked = bool(feature["access"] & _GETTABLE)
        alias = str(device["ieee_address"])
        points[id] = Point(thing, topic, field, words, levels, can_be_asked, alias, endpoints)
        yield points[id]


def _offer(exposed: Json) -> _Offer | None:
    features = {each["name"]: each for each in exposed.get("features", ())}
    match exposed["type"], features:
        case _ if exposed.get("category") == "config":
            return None
        case "light" | "switch" | "fan" as domain, {"state": {"type": "binary"} as state}:
            return _Offer(domain, state, _pair(state, "on", "off"), _light_levels(features))
        case "lock", {"state": state} if "child" not in state["property"]:
            return _Offer("lock", state, _pair(state, "locked", "unlocked"))
        case "cover", {"state": state}:
            return _Offer("cover", state, {"open": "OPEN", "closed": "CLOSE"})
        case "climate", _ if set_points := [features[name] for name in _SET_POINTS if name in features]:
            if len((mode := features.get("system_mode", {})).get("values", ())) < 2:
                return _Offer("climate", set_points[0])
            levels = {set_points[0]["property"]: Scale(Aspect.SET_POINT)}
            return _Offer("climate", mode, {word: word for word in mode["values"]}, levels)
    return _sensor(exposed) if exposed.get("access", 0) & _PUBLISHED else None


def _sensor(exposed: Json) -> _Offer | None:
    match exposed["type"], exposed["name"]:
        case _, "action":
            moved = "vibration" in exposed.get("values", ())
            return None if moved else _Offer("event", exposed, kind=Kind.BUTTON)
        case "binary", "contact":
            # `value_on` is false here, and means that the contact is broken.
            return _Offer("binary_sensor", exposed, _pair(exposed, "on", "off"))
        case "binary", name if name in _SENSORS:
            return _Offer("binary_sensor", exposed, _pair(exposed, "on", "off"), kind=_SENSORS[name])
        case "numeric", name if name in _SENSORS:
            return _Offer("sensor", exposed, kind=_SENSORS[name])
    return None


def _pair(feature: Json, on: str, off: str) -> dict[str, object]:
    return {on: feature["value_on"], off: feature["value_off"]}


def _light_levels(features: Mapping[str, Json]) -> dict[str, Scale]:
    levels = {}
    if dimmer := features.get("brightness"):
        levels[dimmer["property"]] = Scale(Aspect.BRIGHTNESS, finite(dimmer.get("value_max")) or 254)
    if warmth := features.get("color_temp"):
        levels[warmth["property"]] = Scale(Aspect.COLOUR_TEMPERATURE, mireds=True)
    return levels


def _kind(domain: str, topic: str, product: str) -> Kind:
    """The resident's name for it says more than the maker's."""
    by_name, by_product = (infer_kind(f"{domain}.", name) for name in (topic, product))
    if domain == "binary_sensor":
        return by_name if by_name in _OPENINGS else Kind.DOOR
    vague = by_name is infer_kind(f"{domain}.")
    # A relay that is sold as a light switch may be wired to anything.
    return by_product if vague and by_product not in (Kind.LIGHT, Kind.FAN) else by_name


def _of_group(
    group: Json, members: list[Point], strangers: list[str], points: Mapping[str, Point]
) -> Point | None:
    domains = {point.thing.id.partition(".")[0] for point in members}
    if not (domain := next((each for each in ("light", "switch", "cover") if each in domains), None)):
        return None
    topic, rooms = _topic(group), {point.thing.room for point in members}
    model = next(point for point in members if point.thing.id.startswith(f"{domain}."))
    thing = replace(
        model.thing,
        id=new_id(domain, topic, points),
        room=_room(topic) or (rooms.pop() if len(rooms) == 1 else None),
        name=topic,
        members=(*dict.fromkeys(point.thing.id for point in members), *strangers),
        key=f"group/{group['id']}",
    )
    levels = _light_levels({name: {"property": name} for name in ("brightness", "color_temp")})
    return Point(
        thing, topic, "state", model.words, levels if domain == "light" else {}, alias=str(group["id"])
    )


def _endpoints(device: Json, exposed: set[str | None]) -> dict[str, str]:
    """Each exposed endpoint's name, by itself and by its number where the description tells."""
    numbered = {
        number: name
        for number, each in (device.get("endpoints") or {}).items()
        for name in (f"l{number}", each.get("name"))
        if name and name in exposed
    }
    return numbered | {name: name for name in exposed if name}


def _topic(described: Json) -> str:
    name = described["friendly_name"]
    if not isinstance(name, str) or not name or {"+", "#", "\0"} & set(name):
        raise ValueError(name)
    return name


def _room(topic: str) -> str | None:
    """A name such as "Kitchen/Ceiling" has its room as a folder. Any other may mention one."""
    folders = [folder.strip() for folder in topic.split("/")[:-1] if folder.strip()]
    if named := [folder for folder in folders if infer_room(folder)] or folders:
        return named[-1].replace("_", " ").capitalize()
    return infer_room(topic)


def _called(described: object, number: int) -> str:
    name = described.get("friendly_name") if isinstance(described, dict) else None
    return quoted(name) if name else f"number {number}"
