"""Filters for templates: a home's things and times as its residents say them."""

from collections.abc import Callable
from datetime import date, datetime

from habitude_client.acting.proposal import Levels
from habitude_client.habits.sentences import Wording
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import to_datetime
from habitude_client.service import clock
from habitude_client.state.folder import State
from habitude_client.web.icons import icon_of
from habitude_protos.vocabulary import Kind

_LEVELS = {
    Aspect.BRIGHTNESS: "{}%",
    Aspect.COLOUR_TEMPERATURE: "{}\N{NO-BREAK SPACE}K",
    Aspect.SET_POINT: "{}°",
    Aspect.VOLUME: "volume {}",
    Aspect.CHANNEL: "channel {}",
}
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}


class Filters:
    def __init__(self, state: State) -> None:
        self._state = state

    def by_name(self) -> dict[str, Callable[..., str]]:
        return {"label": self.label, "deed": self.deed, "when": self.when, "icon": self.icon, "day": _day}

    def label(self, id: str) -> str:
        """A thing's name. One that is gone has only its id."""
        thing = self._state.whole_home.by_id.get(id)
        return thing.label if thing else id

    def deed(self, id: str, value: str, levels: Levels = frozendict()) -> str:
        """Such as "Turn on Desk lamp at 40%, 2700 K"."""
        home = self._state.whole_home
        said = Wording(home).deed(id, value) if id in home.by_id else f"set {id} to {value}"
        deed = said[0].upper() + said[1:]
        told = [form.format(levels[aspect]) for aspect, form in _LEVELS.items() if aspect in levels]
        return f"{deed} at {', '.join(told)}" if told else deed

    def icon(self, id: str) -> str:
        thing = self._state.whole_home.by_id.get(id)
        return icon_of(thing.kind if thing else Kind.OTHER)

    def when(self, at: int | datetime) -> str:
        """Such as "today 07:30", by the home's clock."""
        zone = self._state.home.zone
        then = (to_datetime(at) if isinstance(at, int) else at).astimezone(zone)
        today = to_datetime(clock.now()).astimezone(zone).date()
        day = _day(then) if then.year == today.year else f"{_day(then)} {then.year}"
        return f"{_NEAR_DAYS.get((then.date() - today).days, day)} {then:%H:%M}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b}"
