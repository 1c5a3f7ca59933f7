"""What the proven habits would do now."""

from datetime import datetime
from functools import partial

from habitude_client.acting.guard import is_guarded
from habitude_client.acting.modes import HABIT
from habitude_client.acting.proposal import Proposal
from habitude_client.deciding.ranking import Suggestion
from habitude_client.habits.choices import stopped
from habitude_client.habits.naming import situation_names
from habitude_client.habits.sentences import Wording
from habitude_client.habits.timing import HOLD
from habitude_client.habits.trials import Firing
from habitude_client.habits.watcher import Watcher
from habitude_client.habits.watching import watching
from habitude_client.home.events import MINUTE, SECOND, to_milliseconds
from habitude_client.state.folder import State

_WORTH_DOING = MINUTE
"""For how long a firing is reported, so that a caller who asks once a minute misses none."""
_FRESH = 5 * SECOND


def anticipate(state: State, at: datetime) -> list[Suggestion]:
    """Whatever their consent, since nothing is done. A guarded thing is never among them."""
    watcher, now = watching(state).complete(), to_milliseconds(at)
    home = watcher.home
    return [
        Suggestion(
            habit.rule.thing,
            watcher.spelled(habit.rule.thing, habit.rule.value),
            habit.record.reliability,
            partial(str, _sentence(state, watcher, Firing(fired, habit))),
            watcher.levels.choose(habit.rule.thing, habit.rule.value, fired, watcher.only_person),
        )
        for fired, habit in _due(state, watcher, now - _WORTH_DOING, now)
        if not is_guarded(state.home, home.by_id[habit.rule.thing])
    ]


class Proposing:
    """Proposes each firing once, and only while it is fresh: after a restart nothing stale is done."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._proposed: dict[str, int] = {}

    def proposals(self, watcher: Watcher, now: int) -> list[Proposal]:
        firings = _due(self._state, watcher, now - _FRESH, now)
        new = [each for each in firings if self._proposed.get(each.habit.rule.key) != each.at]
        self._proposed = {key: at for key, at in self._proposed.items() if now - at <= _FRESH}
        self._proposed |= {each.habit.rule.key: each.at for each in new}
        return [self._proposal(watcher, firing) for firing in new]

    def _proposal(self, watcher: Watcher, firing: Firing) -> Proposal:
        rule = firing.habit.rule
        return Proposal(
            rule.thing,
            watcher.spelled(rule.thing, rule.value),
            HABIT + rule.key,
            _sentence(self._state, watcher, firing),
            watcher.levels.choose(rule.thing, rule.value, firing.at, watcher.only_person, explore=True),
            hold=HOLD,
            objection=watcher.trials.objection(firing.habit),
        )


def _due(state: State, watcher: Watcher, since: int, until: int) -> list[Firing]:
    firings = watcher.trials.due(since, until)
    left_out = stopped(state) if firings else {}
    return [each for each in firings if each.habit.rule.key not in left_out]


def _sentence(state: State, watcher: Watcher, firing: Firing) -> str:
    rule = firing.habit.rule
    return Wording(state.home, situation_names(state)).sentence(rule, watcher.spelled(rule.thing, rule.value))
