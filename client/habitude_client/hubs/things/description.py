"""The parts of a Thing Description (1.0 and 1.1) that a consumer over HTTP needs."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from habitude_client.hubs.hub import HubError

type Json = Mapping[str, Any]

READ, WRITE, OBSERVE, INVOKE = "readproperty", "writeproperty", "observeproperty", "invokeaction"
_JSON = "application/json"
_METHODS = {READ: "GET", WRITE: "PUT", OBSERVE: "GET", INVOKE: "POST"}


class Key(NamedTuple):
    """Where an API key goes: in a `header`, the `query`, or a variable of the `uri`."""

    place: str
    name: str


@dataclass(frozen=True, slots=True)
class Form:
    url: str
    method: str
    security: frozenset[str]
    """The schemes that it asks for."""
    streams: bool = False
    """Server-sent events, rather than long polling."""
    content_type: str = _JSON
    key: Key | None = None


@dataclass(frozen=True)
class Description:
    source: str
    document: Json
    origin: str = ""
    """What relative links lead to, in a file that has no `base`."""

    @staticmethod
    def parse(source: str, text: str, origin: str = "") -> list[Description]:
        """A directory or a gateway lists several in one document."""
        try:
            parsed = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise HubError(f"it is not valid JSON ({error})") from error
        listed = parsed if isinstance(parsed, list) else [parsed]
        if not listed or not all(
            isinstance(each, dict) and isinstance(each.get("title"), str) for each in listed
        ):
            raise HubError("it is no Thing Description, which has a title")
        return [Description(source, each, origin) for each in listed]

    @property
    def title(self) -> str:
        return str(self.document["title"])

    def affordances(self, section: str) -> dict[str, Json]:
        return dict(self.document.get(section) or {})

    def form(self, affordance: Json, operation: str) -> Form | None:
        """The first that we can use. One that names no operation has those that the standard gives it."""
        barred = {WRITE} if affordance.get("readOnly") else set()
        barred |= {READ, OBSERVE} if affordance.get("writeOnly") else set()
        implied = [INVOKE] if operation == INVOKE else [READ, WRITE]
        for form in affordance.get("forms") or ():
            operations = set(listed(form.get("op")) or implied) - barred
            method = form.get("htv:methodName") if len(operations) == 1 else None
            if operation in operations and (usable := self._usable(form, operation, method)):
                return usable
        return None

    def _usable(self, form: Json, operation: str, method: str | None) -> Form | None:
        schemes = list(self._schemes(form.get("security") or self.document.get("security")))
        key = next(filter(None, map(_key, schemes)), None)
        # Optional variables of a URI template are left out, and a key is the only one that we can fill.
        url = re.sub(r"\{[?&][^}]*\}", "", urljoin(self._base(), form["href"]))
        unfilled = set(re.findall(r"\{(.*?)\}", url)) - {key.name if key and key.place == "uri" else None}
        content_type, subprotocol = form.get("contentType", _JSON), form.get("subprotocol")
        streams = operation == OBSERVE and subprotocol == "sse"
        if unfilled or urlsplit(url).scheme not in ("http", "https", ""):
            return None
        if not (streams or "json" in content_type.lower()):
            return None
        if operation == OBSERVE and subprotocol not in ("sse", "longpoll"):
            return None
        security = frozenset(each["scheme"] for each in schemes)
        return Form(url, method or _METHODS[operation], security, streams, content_type, key)

    def _base(self) -> str:
        return urljoin(self.source if is_url(self.source) else self.origin, self.document.get("base") or "")

    def _schemes(self, names: object) -> Iterator[Json]:
        definitions, waiting = self.document.get("securityDefinitions") or {}, listed(names)
        for name in waiting:
            definition = definitions.get(name, {})
            parts = listed(definition.get("allOf") or definition.get("oneOf"))
            waiting += [part for part in parts if part not in waiting]
            if definition.get("scheme", "nosec") not in ("nosec", "combo"):
                yield definition


def _key(scheme: Json) -> Key | None:
    place = scheme.get("in", "query")
    if scheme["scheme"] == "apikey" and "name" in scheme and place in ("header", "query", "uri"):
        return Key(place, str(scheme["name"]))
    return None


def listed(value: object) -> list[str]:
    """JSON-LD lets one string stand for a list of one."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))
