import pytest

from habitude import HabitudeError, Home
from habitude_client.acting.guard import is_untold
from habitude_client.home.home_file import LARGEST_FILE, draft_home, to_toml
from tests.homes import FLAT


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (path := tmp_path / "home.toml").write_bytes(text.encode())
        return Home.load(path)

    return loaded


def test_only_an_id_is_needed(load):
    lamp, motion = load(
        'things = [{ id = "light.desk", room = "Study" }, "binary_sensor.hall_motion"]'
    ).things
    assert (lamp.kind, lamp.controllable, motion.kind, motion.controllable) == (
        "light",
        True,
        "motion",
        False,
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FLAT.replace("\n", "\r\n"),
        FLAT.replace("room =", "Room =").replace("timezone", "TimeZone"),
        FLAT.replace("Europe/Berlin", "europe/berlin").replace('"kettle"', '" Kettle"'),
        FLAT.replace('room = "Study"', 'room = "study "'),
    ],
    ids=["windows", "keys", "values", "rooms"],
)
def test_a_file_as_people_type_it_gives_the_same_home(load, flat, text):
    assert load(text) == flat


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('kind = "kettle"', 'knid = "kettle"', "line 7: .*knid.*kind"),
        ('"kettle"', '"ketle"', "line 7: .*ketle.*kettle"),
        ('room = "Study" }', 'room = "Studdy" }', "line 9: .*Studdy.*Study"),
        ("Europe/Berlin", "Europe/Berlim", "Berlim.*Europe/Berlin"),
        ("fan.study", "light.desk", "two things have the id .light.desk"),
        ('name = "Flat"', "name = Flat", "line 2: 'name = Flat' is not valid TOML.*goes in quotes"),
        ('name = "Flat"', "name = “Flat”", "line 2: .*straight quotes"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_known_word(load, old, new, message):
    with pytest.raises(HabitudeError, match=message):
        load(FLAT.replace(old, new))


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ('id = "light.b"\ntimezone = "UTC"', "line 6: timezone belongs at the top"),
        ('id = "light.a"', "line 5: two things"),
        ('name = "B"', "line 4: a thing has no id"),
        ('id = "light.b"\nid = "light.c"', r"line 6: .*begins with a line \[\[things"),
    ],
)
def test_a_mistake_in_a_later_thing_is_given_its_own_line(load, last, message):
    with pytest.raises(HabitudeError, match=message):
        load(f'timezone = "UTC"\n[[things]]\nid = "light.a"\n[[things]]\n{last}')


def test_kinds_and_room_types_are_known_by_other_words(load):
    home = load(
        'things = [{ id = "a", kind = "Lamp" }, { id = "b", kind = "oven" }]\nrooms = { Flur = "corridor" }'
    )
    assert ([each.kind for each in home.things], home.rooms) == (["light", "stove"], {"Flur": "hallway"})


def test_a_draft_names_its_things_and_does_not_pass_a_guess_off_as_told(load):
    ids = ["binary_sensor.hall_motion", "light.hall", "person.ada", "switch.aquarium_lamp"]
    text = to_toml(draft_home("Flat", ids))
    *_, hall, _, plug = things = load(text).things
    assert [each.name for each in things] == ["Hall motion", "Hall light", "Ada", "Aquarium lamp"]
    assert (plug.kind, is_untold(plug), is_untold(hall)) == ("light", True, False)
    assert not is_untold(load(text.replace("# kind", "kind")).things[-1])


def test_a_thing_is_found_by_a_name_that_it_alone_has(load):
    home = load("""things = [
        { id = "light.küche", name = "Spots", room = "Living room" },
        { id = "light.a", name = "Lamp" }, { id = "light.b", name = "lamp" },
        { id = "fan.a", name = "light.a" },
    ]""")
    typed = ("spots", "light.ku\N{COMBINING DIAERESIS}che", "LIGHT.A")
    assert [home.thing(each).id for each in typed] == ["light.küche", "light.küche", "light.a"]
    assert home.room("living_room") == "Living room"
    with pytest.raises(HabitudeError, match=r"could be light\.a or light\.b"):
        home.thing("Lamp")


def test_a_written_home_keeps_its_rooms_and_kinds(load, flat):
    again = load(to_toml(flat))
    assert again.rooms == flat.rooms
    assert [(each.id, each.kind, each.room) for each in again.things] == [
        (each.id, each.kind, each.room) for each in flat.things
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (LARGEST_FILE + 1), "16 MiB"),
        (f"things = {[f'light.{n}' for n in range(5001)]}", "5,000 controllable"),
        (f"things = {[f'sensor.{n}' for n in range(20_001)]}", "20,000 things"),
    ],
    ids=["bytes", "controllable", "things"],
)
def test_a_home_past_a_limit_is_refused(load, text, message):
    with pytest.raises(HabitudeError, match=message):
        load(text)
