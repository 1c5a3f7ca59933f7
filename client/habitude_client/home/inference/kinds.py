"""Guess what a thing is from its id and its name."""

from collections.abc import Mapping

from habitude_client.home.inference.words import words
from habitude_client.home.typed import as_word
from habitude_protos.vocabulary import SENSORS, Kind

# The first match wins, so "garage door" stands before "door" and "fridge door" is a fridge.
_KIND_WORDS = {
    Kind.ILLUMINANCE: "illuminance, lux, light level, luminance",
    Kind.TEMPERATURE: "temperature, temp, temperatur, temperatuur, temperatura",
    Kind.HUMIDITY: "humidity, luftfeuchtigkeit, luchtvochtigheid, humidité, humedad, umidità",
    Kind.POWER: "power, watts, energy",
    Kind.MOTION: "motion, pir, movement, bewegung, bewegungsmelder, beweging, mouvement, movimiento",
    Kind.OCCUPANCY: "occupancy, occupied, presence",
    Kind.BUTTON: "button, remote",
    Kind.LOCK: "lock, schloss, türschloss, serrure, cerradura, serratura",
    Kind.ALARM: "alarm, siren",
    Kind.CAMERA: "camera",
    Kind.LIGHT: "light, lights, lighting, lamp, lamps, bulb, led, licht, lampe, lumière, luz, luce, lampa",
    Kind.FAN: "fan, ventilator, ventilateur, ventilador, lüfter",
    Kind.GARAGE_DOOR: "garage door, garagentor, garagedeur, porte de garage",
    Kind.FRONT_DOOR: "front door, frontdoor, back door, main door, entrance door, entry door, patio door, "
    "haustür, voordeur",
    Kind.GATE: "gate, hoftor, gartentor, poort, portail, portón, cancello, brama",
    Kind.FRIDGE: "fridge, freezer, refrigerator, kühlschrank, gefrierschrank, koelkast, vriezer, frigo, "
    "congélateur, nevera, congelador",
    Kind.DISHWASHER: "dishwasher, spülmaschine, geschirrspüler, vaatwasser, lave vaisselle, lavavajillas",
    Kind.LAUNDRY: "washing machine, washer, dryer, waschmaschine, trockner, wasmachine, lave linge, lavadora",
    Kind.MICROWAVE: "microwave",
    Kind.STOVE: "stove, oven, hob, cooker, cooktop, herd, backofen, fornuis, horno, forno",
    Kind.TOASTER: "toaster",
    Kind.COFFEE_MAKER: "coffee, espresso, kaffeemaschine, koffie, cafetière, cafetera",
    Kind.KETTLE: "kettle, wasserkocher, waterkoker, bouilloire",
    Kind.CABINET: "cabinet, cupboard, drawer, wardrobe",
    Kind.BLIND: "blind, blinds, curtain, curtains, shade, shades, shutter, shutters, rollo, rollladen, "
    "volet, jalousie, rolluik, gordijn, persiana, tapparella, roleta",
    Kind.DOOR: "door, tür, deur, porte, puerta, porta",
    Kind.WINDOW: "window, fenster, raam, fenêtre, ventana, finestra, okno",
    Kind.THERMOSTAT: "thermostat, set point, setpoint",
    Kind.AIR_CONDITIONER: "air conditioner, aircon, ac",
    Kind.HEATER: "heater, radiator, heizung, heizlüfter, verwarming, chauffage, radiateur, calefactor",
    Kind.HUMIDIFIER: "humidifier, dehumidifier",
    Kind.TV: "tv, television, projector, fernseher, beamer, télé",
    Kind.SPEAKER: "speaker, radio",
    Kind.VALVE: "valve, sprinkler",
    Kind.TAP: "tap, faucet",
    Kind.SHOWER: "shower",
    Kind.TOILET: "toilet, flush",
    Kind.VACUUM: "vacuum",
    Kind.PLUG: "plug, socket, outlet, steckdose, stekker, prise, enchufe, presa, tomada, gniazdko",
}
_OPERATED = frozenset(Kind) - SENSORS
_OPENINGS = frozenset({Kind.BLIND, Kind.GARAGE_DOOR, Kind.GATE, Kind.WINDOW, Kind.DOOR, Kind.FRONT_DOOR})

# Home Assistant's domains that say too little alone: the kinds that the name may pick, and the fallback.
_OPEN_DOMAINS: Mapping[str, tuple[frozenset[Kind], Kind]] = {
    "sensor": (SENSORS, Kind.OTHER),
    "binary_sensor": (frozenset(Kind) - {Kind.LIGHT, Kind.POWER, Kind.TEMPERATURE}, Kind.OTHER),
    "switch": (_OPERATED, Kind.SWITCH),
    "input_boolean": (_OPERATED, Kind.SWITCH),
    "cover": (_OPENINGS, Kind.COVER),
    "media_player": (frozenset({Kind.TV}), Kind.SPEAKER),
    "climate": (frozenset({Kind.AIR_CONDITIONER}), Kind.THERMOSTAT),
    "number": (frozenset({Kind.THERMOSTAT}), Kind.OTHER),
}
_CLOSED_DOMAINS = {kind.value: kind for kind in Kind} | {
    "person": Kind.PRESENCE,
    "device_tracker": Kind.PRESENCE,
    "alarm_control_panel": Kind.ALARM,
    "water_heater": Kind.HEATER,
    "event": Kind.BUTTON,
    "input_button": Kind.BUTTON,
    "input_select": Kind.OTHER,
    "siren": Kind.ALARM,
}
_BARE_DOMAINS = frozenset({"switch", "input_boolean", "cover", "number"})
_READ_ONLY_DOMAINS = frozenset({"sensor", "binary_sensor", "weather", "zone", "update", "automation"})


_KIND_PHRASES = [(words(each), kind) for kind, listed in _KIND_WORDS.items() for each in listed.split(",")]


def infer_kind(id: str, name: str | None = None) -> Kind:
    domain = _domain(id)
    if domain in _CLOSED_DOMAINS and domain not in _OPEN_DOMAINS:
        return _CLOSED_DOMAINS[domain]
    possible, fallback = _OPEN_DOMAINS.get(domain, (frozenset(Kind), Kind.OTHER))
    said = words(f"{id} {name or ''}")
    return next((kind for phrase, kind in _KIND_PHRASES if kind in possible and phrase in said), fallback)


def kind_called(typed: str) -> Kind | None:
    """By our word for it, or by another such as "lamp"."""
    if (word := as_word(typed)) in Kind:
        return Kind(word)
    return dict(_KIND_PHRASES).get(words(typed))


def name_from(id: str, kind: Kind) -> str:
    """What to call a thing: "Hall light" for light.hall, and "Hall motion" for binary_sensor.hall_motion."""
    if not _domain(id):
        return id
    name = id.partition(".")[2].replace("_", " ")
    nouns = [words(kind), *(phrase for phrase, each in _KIND_PHRASES if each is kind)]
    if kind not in (Kind.OTHER, Kind.PRESENCE) and not any(noun in words(name) for noun in nouns):
        name += f" {kind.replace('_', ' ')}"
    return name[:1].upper() + name[1:]


def is_guess(id: str) -> bool:
    """Whether an id leaves open if the thing is harmless. `light.desk` does not, `switch.lamp` does."""
    domain = _domain(id)
    return domain in _BARE_DOMAINS or domain not in _CLOSED_DOMAINS | dict(_OPEN_DOMAINS)


def infer_controllable(id: str, kind: Kind) -> bool:
    return kind not in SENSORS and _domain(id) not in _READ_ONLY_DOMAINS


def _domain(id: str) -> str:
    domain, dot, _ = id.partition(".")
    return domain.lower() if dot else ""
