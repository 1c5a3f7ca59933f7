"""Which of a hub's users and automations the resident says are people, and which machines.

The journal keeps the hub's word and applies marks as it is read, so one reaches back, and can be taken back.
"""

from habitude_client.state.folder import State
from habitude_client.state.journal import Mark, raise_epoch

__all__ = ["Mark", "mark", "marks"]

_FIRST_SEEN = "SELECT person, min(at) FROM events WHERE person IS NOT NULL GROUP BY person"


def marks(state: State) -> dict[str, Mark]:
    return state.journal.marks()


def mark(state: State, name: str, given: Mark | None) -> None:
    """Say what a hub's user or automation is, or with None leave that to the hub again."""
    folded = name.strip().casefold()
    with state.journal.database.writing(synced=True) as connection:
        others = marks(state)
        if others.pop(folded, None) is not given:
            state.journal.put(marks=others | ({folded: given} if given else {}) or None)
            firsts = [at for person, at in connection.execute(_FIRST_SEEN) if person.casefold() == folded]
            if firsts:
                raise_epoch(connection, min(firsts))
