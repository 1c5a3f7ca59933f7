"""What the service may do in the federation by itself. Without standing consent it sends nothing."""

import asyncio
import logging
from dataclasses import dataclass, replace

from habitude_base.errors import HabitudeError
from habitude_base.plain import plain
from habitude_client import jobs
from habitude_client.home.events import DAY, HOUR
from habitude_client.service import clock
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State
from habitude_client.state.membership import read_membership
from habitude_client.state.pausing import Activity, is_paused
lazy from habitude_client.federation import sharing

_log = logging.getLogger("habitude")

_LOOK_SECONDS = 60


@dataclass(frozen=True)
class Standing:
    share: bool = False
    """Renew the teacher that this home shares, monthly."""
    learn: bool = False
    """Ask for better teachers, weekly. That sends a descriptor."""
    outcomes: bool = False
    """Tell the server whether a teacher helped, once that is known."""


def standing(state: State) -> Standing:
    """Consent that was given in one federation does not carry over to another."""
    stored, membership = state.journal.setting("standing"), read_membership(state.folder)
    return (
        Standing(**stored["to"])
        if stored and membership and stored["as"] == membership.member
        else Standing()
    )


def change_standing(
    state: State, share: bool | None = None, learn: bool | None = None, outcomes: bool | None = None
) -> Standing:
    """Whatever is None stays as it is."""
    given = {"share": share, "learn": learn, "outcomes": outcomes}
    changed = replace(standing(state), **{name: each for name, each in given.items() if each is not None})
    if changed == Standing():
        state.journal.set(standing=None)
    elif membership := read_membership(state.folder):
        state.journal.set(standing={"as": membership.member, "to": plain(changed)})
    else:
        raise HabitudeError("This node is in no federation. `habitude join INVITE` comes first.")
    return changed


def due(state: State, now: int) -> list[jobs.Work[[]]]:
    allowed, last = standing(state), state.journal.setting("upkeep") or {}
    learning = not is_paused(state, now, Activity.LEARNING)
    chores: list[tuple[jobs.Work[[]], object, int]] = [
        (jobs.withdraw, state.journal.setting("withdrawal_due"), HOUR),
        # Before learning, which would replace the teachers that are to be judged.
        (jobs.report_outcomes, allowed.outcomes and state.journal.setting("taught_by"), DAY),
        (jobs.learn, allowed.learn and learning, 7 * DAY),
        (renew, _may_renew(state) and learning, 30 * DAY),
    ]
    return [
        work for work, wanted, every in chores if wanted and abs(now - last.get(work.__name__, 0)) >= every
    ]


def renew(state: State, parent: jobs.Parent) -> object:
    """Training takes a while, so consent is looked up again just before sending."""
    return sharing.share(state, agrees=lambda _: _may_renew(state), progress=parent.progress)


def _may_renew(state: State) -> bool:
    """A teacher that was withdrawn stays so, and a first one is shared only after its preview."""
    return standing(state).share and state.journal.setting("shared") is not None


async def keep_up(resident: Resident) -> None:
    """One chore at a time, and only while the resident has no job of their own under way."""
    state, failed = resident.state, dict[str, int]()
    while True:
        work = None
        try:
            if all(job.finished for job in resident.jobs.recent.values()):
                now = clock.now()
                rested = (each for each in due(state, now) if abs(now - failed.get(each.__name__, 0)) >= HOUR)
                if work := next(rested, None):
                    await resident.jobs.start(work).outcome()
                    state.journal.set(upkeep=(state.journal.setting("upkeep") or {}) | {work.__name__: now})
                    continue
        except HabitudeError as error:
            _log.debug("Upkeep: %s", error)
            if work:
                failed[work.__name__] = clock.now()
        await asyncio.sleep(_LOOK_SECONDS)
