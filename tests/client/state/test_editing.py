from dataclasses import replace
from datetime import timedelta

import pytest

from habitude import HabitudeError
from habitude_client.home.model import Thing
from habitude_client.state.editing import carry_over, edit_thing
from habitude_protos.vocabulary import Kind, RoomType
from tests.client.state.traces import answers
from tests.homes import MONDAY, live, regular_days

EVENING = MONDAY + timedelta(days=6, hours=19)


@pytest.fixture(autouse=True)
def _six_days_and_a_half(node):
    live(node, [row for row in regular_days(7) if row[2] < EVENING])


def best(node):
    return node.suggest(EVENING)[0].thing


def test_a_thing_that_goes_and_comes_back_is_known_as_before(state, node, flat):
    before = answers(node)
    state.change_home(flat.only(lambda thing: thing.id != "light.desk"))
    assert best(node) != "light.desk"
    state.change_home(flat)
    assert answers(node) == before


def test_new_things_names_and_rooms_leave_what_was_learned(state, node, flat):
    state.change_home(replace(flat, things=(Thing("light.a", Kind.LIGHT, "Hall", True), *flat.things)))
    assert best(node) == "light.desk"
    edit_thing(state, "light.desk", room="Guest bedroom", name="Reading lamp")
    assert (best(node), state.home.rooms["Guest bedroom"]) == ("light.desk", RoomType.BEDROOM)


def test_a_thing_with_a_new_id_can_take_over_its_history(state, node, flat):
    with pytest.raises(HabitudeError, match="still in the home"):
        carry_over(state, "light.desk", "light.hall")
    things = (replace(each, id="light.bureau") if each.id == "light.desk" else each for each in flat.things)
    state.change_home(replace(flat, things=tuple(things)))
    assert best(node) != "light.bureau"
    assert carry_over(state, "light.desk", "light.bureau") == 13
    assert best(node) == "light.bureau"


def test_a_sensor_cannot_be_controlled_and_a_name_is_one_line(state):
    assert not edit_thing(state, "light.hall", kind=Kind.MOTION).controllable
    assert edit_thing(state, "light.hall", kind=Kind.LIGHT).controllable
    with pytest.raises(HabitudeError, match="cannot be a name"):
        edit_thing(state, "light.hall", name="two\nlines")
