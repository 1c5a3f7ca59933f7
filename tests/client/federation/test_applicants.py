import numpy as np
import pytest

from habitude_client.deciding.network import scores, untrained
from habitude_client.deciding.question import Example, Question
from habitude_client.federation.applicants import gather
from habitude_client.federation.casting import cast
from habitude_client.federation.catalogues import OwnCatalogue
from habitude_client.federation.scope import Scope
from habitude_client.home.values import Direction
from habitude_client.rehearsal.auditions import Audition
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.vocabulary import KIND_NUMBER, Kind
from habitude_protos.weights import FEATURE_COUNT, starter
from habitude_recommender.ranking import Wanted
from tests.servers import descriptor

KITCHEN, BATHROOM = "light fridge kettle stove", "light tap shower toilet"


def roles(flat, **homes):
    catalogue = OwnCatalogue(
        {name: Teacher(home, Skill(0.7, 0.5, 512), starter()) for name, home in homes.items()}
    )
    scope = Scope("this home", frozenset(), Wanted(descriptor(kitchen=KITCHEN, bathroom=BATHROOM)), flat)
    return cast(gather(catalogue, scope, auditioning=False), starter(), None)


def test_rooms_are_matched_one_by_one_where_no_whole_home_fits(flat):
    found = roles(
        flat,
        cook=descriptor(kitchen=KITCHEN, office="light fan tv", garage="plug heater"),
        bather=descriptor(bathroom=BATHROOM, bedroom="light blind tv speaker"),
    )
    by_room = {each.offer.room_type: each for each in found}
    assert (by_room["kitchen"].offer.teacher, by_room["bathroom"].offer.teacher) == ("cook", "bather")
    assert by_room["kitchen"].trust > 5 * by_room[None].trust


def test_a_like_home_has_all_the_say(flat):
    [role] = roles(
        flat, twin=descriptor(kitchen=KITCHEN, bathroom=BATHROOM), cook=descriptor(kitchen=KITCHEN)
    )
    assert (role.offer.teacher, role.offer.room_type, role.share, role.trust) == ("twin", None, 1, 1)


def test_a_home_that_is_only_much_alike_is_hardly_followed(flat):
    [role] = roles(flat, other=descriptor(kitchen=KITCHEN, bathroom=BATHROOM, office="fan"))
    assert 0.8 < role.offer.likeness < 0.9
    assert role.trust < 0.45


@pytest.mark.parametrize(("actions", "low", "high"), [(30, 0.1, 0.25), (600, 0.7, 0.85)])
def test_a_stranger_who_wins_a_short_audition_is_believed_in_part(flat, actions, low, high):
    rng, model = np.random.default_rng(0), {name: 3 * each for name, each in untrained(0).items()}
    deed = KIND_NUMBER[Kind.LIGHT] * len(Direction)
    questions = [Question(rng.normal(size=(9, FEATURE_COUNT)), np.full((9, 3), deed)) for _ in range(actions)]
    audition = Audition.of([Example(each, int(scores(model, each).argmax())) for each in questions])
    stranger = Teacher(descriptor(kitchen=KITCHEN, office="light fan tv"), Skill(0.7, 0.5, 512), model)
    scope = Scope("this home", frozenset(), Wanted(descriptor(kitchen=KITCHEN, bathroom=BATHROOM)), flat)
    role, *_ = cast(gather(OwnCatalogue({"one": stranger}), scope, auditioning=True), starter(), audition)
    assert low < role.trust < high
