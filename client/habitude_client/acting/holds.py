"""When a thing is left alone: after a person has changed it, and when habitude would make it flicker."""

from habitude_client.acting.commands import Command, commands
from habitude_client.acting.present import changed_by_people
from habitude_client.acting.proposal import HOLD, Proposal
from habitude_client.home.events import MINUTE
from habitude_client.home.model import Home
from habitude_client.home.values import Direction
from habitude_client.state.folder import State

OVERRIDE_HOLD = 60 * MINUTE
"""For a change soon after habitude's own, which says that habitude was wrong."""

_SHORTEST_ON = MINUTE // 2
"""Longer than a light sensor takes to notice the lamp."""
_RESTLESS = 6
"""So many commands within HOLD are a loop, and the thing then rests for OVERRIDE_HOLD."""


def why_held(state: State, proposal: Proposal, now: int) -> str | None:
    since = now - OVERRIDE_HOLD - HOLD
    linked = _linked(state.home, proposal.thing)
    ours = [
        each for each in commands(state, since) if each.proposal.thing in linked and each.may_have_effect()
    ]
    unasked = [each for each in ours if not each.asked]
    wishes = [each.at for each in ours if each.asked and each.proposal.source != proposal.source]
    wishes += [at for id in linked for at in changed_by_people(state, id, now - OVERRIDE_HOLD, now)]
    objections = [each.at for each in ours if each.undoes]
    objections += [at for at in wishes if any(0 <= at - each.at < proposal.objection for each in unasked)]
    if any(now - at < OVERRIDE_HOLD for at in objections):
        return "Someone has overruled habitude here within the hour."
    if any(now - at < proposal.hold for at in wishes):
        return "Someone has just changed it."
    return _why_resting([each for each in unasked if each.proposal.thing == proposal.thing], proposal, now)


def _why_resting(unasked: list[Command], proposal: Proposal, now: int) -> str | None:
    if not unasked:
        return None
    last = unasked[0]
    if now - last.at < _SHORTEST_ON:
        if last.proposal.is_met_by(proposal.value) and last.proposal.levels == proposal.levels:
            return "It has just been sent."
        if proposal.direction is Direction.OFF:
            return "habitude has only just set it."
    if len(unasked) >= _RESTLESS and last.at - unasked[_RESTLESS - 1].at < HOLD:
        return "It was switched back and forth, and rests for an hour."
    return None


def _linked(home: Home, id: str) -> set[str]:
    """A thing, its members, and the groups and scenes that it is in."""
    groups = {each.id for each in home.things if each.members and id in each.members}
    return {id, *(home.by_id[id].members or ()), *groups}
