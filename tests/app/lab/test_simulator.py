import pytest

from habitude.lab.simulator import Household
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.rehearsal.restarts import Past


@pytest.mark.parametrize("seed", range(4))
def test_a_household_lives_the_same_life_again_in_order_and_only_changes_things(seed):
    recording = Household.of(seed).live(200)
    assert recording == Household.of(seed).live(200)
    times, values = [event.at for event in recording.events], {}
    assert times == sorted(times)
    for event in recording.events:
        assert values.get(event.thing) != event.value
        values[event.thing] = event.value
    assert values.keys() == recording.home.by_id.keys()
    assert len(Past(Floorplan(recording.home), recording.events)) > 150


def test_relatives_share_a_flat_but_not_a_life():
    one, other = (Household.of(1).relative(people).live(50) for people in (1, 2))
    assert one.home.things == other.home.things
    assert one.events != other.events
