"""What becomes of a proposal that nobody asked for."""

from dataclasses import dataclass

from habitude_client.acting.commands import Command, issue
from habitude_client.acting.consent import Consent, consent_of
from habitude_client.acting.guard import is_guarded
from habitude_client.acting.holds import why_held
from habitude_client.acting.modes import addressed, why_not_ask, why_still
from habitude_client.acting.present import value_of
from habitude_client.acting.proposal import Proposal, same_value
from habitude_client.acting.questions import Question, ask, questions
from habitude_client.home.aspects import level_id
from habitude_client.home.events import MINUTE
from habitude_client.state.folder import State
from habitude_client.state.pausing import is_paused

_ASK_AGAIN_AFTER = 30 * MINUTE


@dataclass(frozen=True, slots=True)
class Declined:
    proposal: Proposal
    why: str


type Verdict = Command | Question | Declined


def judge(state: State, proposal: Proposal, now: int) -> Verdict:
    """A command or a question is journalled. A guarded thing is at most asked about."""
    thing = state.home.by_id.get(proposal.thing)
    if thing is None or not thing.controllable:
        return Declined(proposal, "It is not a thing that can be controlled.")
    consent = consent_of(state, proposal.source, proposal.direction)
    if consent is Consent.WATCH:
        return Declined(proposal, "It is only allowed to watch.")
    if is_paused(state, now):
        return Declined(proposal, "habitude is paused.")
    if (
        why := why_still(state, proposal, now)
        or _why_needless(state, proposal, now)
        or why_held(state, proposal, now)
    ):
        return Declined(proposal, why)
    if consent is Consent.ACT and not is_guarded(state.home, thing):
        return issue(state, proposal, now, asked=False)
    for earlier in questions(state, now - _ASK_AGAIN_AFTER):
        if (
            earlier.proposal.thing == thing.id
            and earlier.proposal.is_met_by(proposal.value)
            and not earlier.answer
        ):
            return Declined(proposal, "That was asked a short while ago.")
    if why := why_not_ask(state, now):
        return Declined(proposal, why)
    return ask(state, addressed(state, proposal), now)


def _why_needless(state: State, proposal: Proposal, now: int) -> str | None:
    present = value_of(state, proposal.thing, now)
    if present is None:
        return "It is unavailable."
    if proposal.is_met_by(present) and all(
        same_value(level, value_of(state, level_id(proposal.thing, aspect), now))
        for aspect, level in proposal.levels.items()
    ):
        return "It is so already."
    return None
