from dataclasses import replace
from datetime import timedelta

from habitude_client.home.model import Thing
from habitude_client.state.ignoring import heed, ignore
from habitude_protos.vocabulary import Kind
from tests.client.state.traces import NOW, answers, imported
from tests.homes import live, regular_days


def test_an_ignored_thing_is_not_journalled_imported_or_suggested(state, node, tmp_path):
    live(node, regular_days(2))
    before, events = answers(node), list(state.journal.events())
    ignore(state, thing="LIGHT.desk")
    node.observe("light.desk", "on", at=NOW - timedelta(days=1))
    (tmp_path / "h.csv").write_text("entity_id,state,last_changed\nlight.desk,on,2026-03-10T10:00:00Z\n")
    result = imported(state, tmp_path / "h.csv")
    assert (result.added, result.forgotten, result.unknown_things) == (0, 1, {})
    assert "light.desk" not in [thing for thing, *_ in answers(node)]
    assert list(state.journal.events()) == events
    heed(state, thing="light.desk")
    assert answers(node) == before


def test_an_ignored_room_stays_so_when_it_gains_things_or_a_new_name(state, flat):
    ignore(state, room="study")
    things = [replace(each, room="Den") if each.room == "Study" else each for each in flat.things]
    rooms = frozendict({"Den" if name == "Study" else name: kind for name, kind in flat.rooms.items()})
    state.change_home(
        replace(flat, rooms=rooms, things=(*things, Thing("light.new", Kind.LIGHT, "Den", True)))
    )
    assert {thing.room for thing in state.home.things} == set(state.home.rooms) == {"Kitchen", "Hall"}
