"""Find teachers, distil them into this node's prior, and discard them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.federation.applicants import SHORTLIST, Applicant, NoTeacher, gather
from habitude_client.federation.casting import Role, cast, speaks_for
from habitude_client.federation.catalogues import Catalogue, OwnCatalogue, ServerCatalogue
from habitude_client.federation.connection import connect_as
from habitude_client.federation.describing import public_part
from habitude_client.federation.joining import membership_of
from habitude_client.federation.lesson import Lesson, Taught
from habitude_client.federation.offers import Closeness, Offer, offers
from habitude_client.federation.outcomes import awaited_outcomes
from habitude_client.federation.past import public_past
from habitude_client.federation.rounds.adopting import fetch_common_model
from habitude_client.federation.scope import Scope, scope_of
from habitude_client.habits.borrowing import to_borrow
from habitude_client.home.model import Home
from habitude_client.rehearsal.auditions import Audition
from habitude_client.state.erasing import unless_erased
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one
from habitude_protos.habit_templates import Template
from habitude_protos.weights import Weights
lazy from habitude_client.training.tutoring import Tutor, tutor

_TRUST_IN_OWN_CHOICE = 0.3
_MOST_LENDERS = 4


def find_teachers(
    state: State, room: str | None = None, thing: str | None = None, progress: Progress = unwatched
) -> list[Offer]:
    wanted = scope_of(state, room, thing, progress).wanted
    with connect_as(membership_of(state)) as server:
        return offers(wanted, ServerCatalogue(server).find(wanted, SHORTLIST))


def learn(
    state: State,
    room: str | None = None,
    thing: str | None = None,
    sources: tuple[Path, ...] = (),
    progress: Progress = unwatched,
) -> Lesson:
    """From the federation, or from `sources`: teacher files, and the folders of one's own other nodes.

    Learning the whole home starts afresh. A room or a thing adds to what was learned.
    """
    scope = scope_of(state, room, thing, progress)
    own = OwnCatalogue.of(sources, progress) if sources else None
    with only_one(state.folder, "training"), unless_erased(state) as check:
        past = public_past(state, scope.around)
        audition = Audition.on(past, range(len(past)))
        search = partial(gather, scope=scope, auditioning=bool(audition), progress=progress)
        applicants, common = (search(own), None) if own else _ask_federation(state, search)
        if not applicants:
            return Lesson(scope.name, (), common=common)
        prior = state.prior.base if scope.is_whole else state.prior.best
        roles = cast(applicants, prior, audition, _TRUST_IN_OWN_CHOICE if own else 0)
        taught = distil_roles(prior, state.home, scope, roles, progress)
        adopted = audition is None or audition.likelihood(taught) >= audition.likelihood(state.prior.best)
        check()
        if adopted:
            state.change_prior(taught, taught_by=None if own else awaited_outcomes(state, roles))
        state.journal.set(**to_borrow(state, _templates(applicants), replacing=scope.is_whole))
    heard = tuple(Taught(role.offer, role.share, role.trust) for role in roles)
    auditioned = len({each.offer.teacher for each in applicants}) if audition else 0
    return Lesson(scope.name, heard, auditioned, adopted, common)


def _ask_federation(
    state: State, search: Callable[[Catalogue], list[Applicant]]
) -> tuple[list[Applicant], int | None]:
    """Its teachers, and the version of its common model if the node now builds on that. One is enough."""
    try:
        with connect_as(membership_of(state)) as server:
            applicants = search(ServerCatalogue(server))
    except NoTeacher:
        if version := _common_version(state):
            return [], version
        raise
    return applicants, _common_version(state)


def _common_version(state: State) -> int | None:
    common = fetch_common_model(state)
    return common.version if common and common.adopted else None


def _templates(applicants: Sequence[Applicant]) -> list[Template]:
    """Of those that are alike. A borrowed habit has to prove itself anyway, so it needs no audition."""
    return [
        template
        for each in applicants[:_MOST_LENDERS]
        if each.offer.closeness is not Closeness.UNLIKE
        for template in each.habits
    ]


def distil_roles(
    prior: Weights, home: Home, scope: Scope, roles: Sequence[Role], progress: Progress = unwatched
) -> Weights:
    plan, public = Floorplan(home), public_part(home).by_id
    teachable = np.array([each.id in public for each in plan.things])
    tutors = [
        Tutor(
            role.model,
            teachable & speaks_for(role.offer, plan.kind, plan.room_type[plan.room]),
            role.share * role.trust,
            role.trust,
        )
        for role in roles
    ]
    return tutor(prior, plan, tutors, np.array([each.id in scope.things for each in plan.things]), progress)
