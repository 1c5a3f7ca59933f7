"""How much say each teacher gets: by its likeness, or by its audition once the home has some history."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from habitude_client.deciding.arrays import Flags, Floats, Ints
from habitude_client.deciding.portable import kinds_and_room_types
from habitude_client.federation.applicants import Applicant
from habitude_client.federation.offers import Offer
from habitude_client.rehearsal.auditions import Audition, best_mixture
from habitude_protos.vocabulary import KIND_NUMBER, ROOM_TYPE_NUMBER
from habitude_protos.weights import Weights

_SHARPNESS = 6
"""Like homes even out each other's quirks. Averaged with two unlike ones, one loses most of its worth."""
_LEAST_SHARE = 0.05
_LEAST_TRUST = 0.03
_HALF_SURE = 150
"""The actions on which an audition is believed by half."""


@dataclass(frozen=True)
class Role:
    offer: Offer
    model: Weights
    share: float
    """Its part in what is said about the same things."""
    trust: float
    """How far that may move the student, from 0 to 1."""


def cast(
    applicants: Sequence[Applicant], prior: Weights, audition: Audition | None, least_trust: float = 0
) -> list[Role]:
    """Those for the whole scope come first and then those for each room type, each by their share."""
    roles = []
    for _, rivals in groupby(applicants, lambda each: each.offer.room_type):
        group = list(rivals)
        trusts = np.array([max(each.offer.trust, least_trust) for each in group])
        if audition:
            shares, won = _by_audition(group, prior, audition)
            # Some of what the best of many wins on a short history is luck, unless its likeness bears it out.
            trusts = won * (trusts + (1 - trusts) * audition.actions / (audition.actions + _HALF_SURE))
        else:
            shares = np.array([each.offer.score for each in group]) ** _SHARPNESS
        shares = shares * (shares >= min(_LEAST_SHARE * shares.sum(), shares.max()))
        roles += [
            Role(
                group[n].offer,
                group[n].model,
                float(shares[n] / shares.sum()),
                max(float(trusts[n]), _LEAST_TRUST),
            )
            for n in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
        ]
    return roles


def speaks_for(offer: Offer, kinds: Ints, room_types: Ints) -> Flags:
    known = np.isin(kinds, [KIND_NUMBER[kind] for kind in offer.kinds])
    return known if offer.room_type is None else known & (room_types == ROOM_TYPE_NUMBER[offer.room_type])


def _by_audition(group: Sequence[Applicant], prior: Weights, audition: Audition) -> tuple[Floats, float]:
    """Each teacher's share, and how much they win from the prior, which takes part too."""
    own, tags = audition.chances(prior), kinds_and_room_types(audition.rows.tags)
    said = [audition.amended(own, each.model, speaks_for(each.offer, *tags)) for each in group]
    shares = best_mixture(np.array([audition.foretold(chances) for chances in (own, *said)]))
    return shares[1:] + np.finfo(float).tiny, float(1 - shares[0])
