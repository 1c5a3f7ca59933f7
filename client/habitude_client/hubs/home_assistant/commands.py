"""The actions, once called services, that give an entity a value and levels."""

from collections.abc import Mapping
from typing import NamedTuple

from habitude_client.acting.proposal import same_value
from habitude_client.home.aspects import Aspect
from habitude_client.home.values import meaning, tidy
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.hubs.home_assistant.entities import CHOICES, LEVELS, domain_of
from habitude_client.hubs.hub import cannot_set

_SWITCHED = {"on": "turn_on", "off": "turn_off"}
_ARMED = {f"armed_{how}": f"alarm_arm_{how}" for how in ("home", "away", "night", "vacation")}

OPERATED: Mapping[str, Mapping[str, str]] = {
    **dict.fromkeys(("light", "switch", "input_boolean", "fan", "humidifier", "siren"), _SWITCHED),
    **dict.fromkeys(("climate", "water_heater"), _SWITCHED),
    "scene": {"on": "turn_on"},
    "cover": {"open": "open_cover", "closed": "close_cover"},
    "valve": {"open": "open_valve", "closed": "close_valve"},
    "lock": {"locked": "lock", "unlocked": "unlock", "open": "open"},
    "media_player": _SWITCHED
    | {"standby": "turn_off", "playing": "media_play", "paused": "media_pause", "idle": "media_stop"},
    "vacuum": dict.fromkeys(("on", "cleaning"), "start")
    | dict.fromkeys(("off", "docked", "returning"), "return_to_base")
    | {"paused": "pause", "idle": "stop"},
    "alarm_control_panel": _ARMED | {"disarmed": "alarm_disarm"},
    "input_select": {},
}
"""The service for each value, by domain."""

_ANY_OTHER_VALUE = {
    "climate": ("set_hvac_mode", "hvac_mode"),
    "water_heater": ("set_operation_mode", "operation_mode"),
    "input_select": ("select_option", "option"),
}
_FEATURES = {
    "media_player": {
        "media_pause": 1,
        "turn_on": 128,
        "turn_off": 256,
        "media_stop": 4096,
        "media_play": 16384,
    },
    "climate": {"turn_off": 128, "turn_on": 256},
    "water_heater": {"turn_off": 8, "turn_on": 8},
    "cover": {"open_cover": 1, "close_cover": 2},
    "valve": {"open_valve": 1, "close_valve": 2},
    "vacuum": {"pause": 4, "stop": 8, "return_to_base": 16, "start": 8192},
    "lock": {"open": 1},
}
"""The bit of `supported_features` without which an entity refuses a service."""
_NEXT_BEST = {"turn_on": "media_play", "turn_off": "media_pause", "media_pause": "media_stop"}
"""Many a speaker has no power to switch, and a radio stream cannot be paused."""
_SETTERS = {"temperature": "set_temperature", "volume_level": "volume_set", "source": "select_source"}


class Call(NamedTuple):
    domain: str
    service: str
    data: Json
    """Without the entity."""


def calls_for(
    address: str,
    value: str,
    levels: Mapping[Aspect, str] = frozendict(),
    attributes: Mapping[str, object] = frozendict(),
) -> list[Call]:
    """In order. A light takes its levels as it is turned on; anything else takes a call for each.

    Without the entity's `attributes`, it is taken to do all that its domain can.
    """
    domain, calls = domain_of(address), [_setting(address, value, attributes)]
    for field, scale in LEVELS.get(domain, {}).items():
        if scale.aspect in levels and value != "off":
            level = {field: scale.theirs(levels[scale.aspect])}
            if field in _SETTERS:
                calls.append(Call(domain, _SETTERS[field], level))
            else:
                calls[0].data.update(level)
    return calls


def _setting(address: str, value: str, attributes: Mapping[str, object]) -> Call:
    domain, meant = domain_of(address), meaning(value)
    services = {
        word: found
        for word, service in OPERATED.get(domain, {}).items()
        if (found := _supported(domain, service, attributes.get("supported_features")))
    }
    if meant and meant.key in services:
        return Call(domain, services[meant.key], {})
    if domain not in _ANY_OTHER_VALUE:
        raise cannot_set(address, value, services)
    listed = attributes.get(CHOICES[domain])
    choices = list(map(str, listed)) if isinstance(listed, list) else [value]
    if not (alike := [each for each in choices if same_value(tidy(each), tidy(value))]):
        raise cannot_set(address, value, dict.fromkeys([*services, *choices]))
    service, field = _ANY_OTHER_VALUE[domain]
    return Call(domain, service, {field: value if value in alike else alike[0]})


def _supported(domain: str, service: str, features: object) -> str | None:
    needed = _FEATURES.get(domain, {}).get(service)
    if needed is None or not isinstance(features, int) or features & needed:
        return service
    if domain == "media_player" and service in _NEXT_BEST:
        return _supported(domain, _NEXT_BEST[service], features)
    return None
