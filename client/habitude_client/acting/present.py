"""How a thing stands, and who last changed it, as far as the journal knows."""

from habitude_client.acting.proposal import same_value
from habitude_client.home.aspects import Aspect, level_id
from habitude_client.home.events import BY_SOMEONE
from habitude_client.home.values import meaning
from habitude_client.state.folder import State


def value_of(state: State, id: str, at: int) -> str | None:
    """The value of a thing or a level, or None if it has none."""
    value = state.journal.value_at(id, at)
    return value if meaning(value or "") else None


def changed_by_people(state: State, thing: str, since: int, until: int) -> list[int]:
    """When a person changed a thing or one of its levels, in order."""
    times = []
    for id in (thing, *(level_id(thing, aspect) for aspect in Aspect)):
        events = state.journal.of_thing(id, since, until)
        if any(each.cause in BY_SOMEONE for each in events):
            before = value_of(state, id, since)
            for at, _, value, cause, _ in events:
                known = meaning(before or "") and meaning(value)
                if known and cause in BY_SOMEONE and not same_value(before, value):
                    times.append(at)
                before = value
    return sorted(times)
