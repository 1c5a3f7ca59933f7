import io
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from habitude import HabitudeError
from habitude_client.home.events import Cause, Event, to_milliseconds
from habitude_client.home.history import HistoryReader, write_history
from habitude_client.home.history_table import LARGEST_FILE, HistoryFormat
from habitude_client.home.times import DateOrder

BERLIN = ZoneInfo("Europe/Berlin")
NOW = to_milliseconds(datetime(2027, 1, 1, tzinfo=UTC))
ROWS = [
    ("light.desk", "off", datetime(2026, 3, 2, 7, 5, tzinfo=BERLIN)),
    ("light.hall", "on", datetime(2026, 3, 2, 18, 30, 15, tzinfo=BERLIN)),
    ("light.desk", "on", datetime(2026, 7, 14, 0, 10, tzinfo=BERLIN)),
]
EVENTS = [Event(to_milliseconds(at), thing, value) for thing, value, at in ROWS]
HEADER = "entity_id,state,last_changed\n"


def lines(spell=datetime.isoformat):
    return [f'{thing},{value},"{spell(at)}"\n' for thing, value, at in ROWS]


CLEAN = HEADER + "".join(lines())


@pytest.fixture(scope="module")
def read(flat, tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "history.csv"

    def events(content, **format):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        events.reader = HistoryReader(flat, HistoryFormat(**format), NOW)
        return sorted(events.reader.events(path))

    events.path = path
    return events


SHAPES = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "upper case": CLEAN.upper(),
    "headings as words": CLEAN.replace(HEADER, "Entity ID,State,Last changed\n"),
    "a title": "History of the flat\nexported, by hand\n\n" + CLEAN,
    "a spreadsheet's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "ragged": HEADER + lines()[0].replace("\n", ",21.5,x\n") + "".join(lines()[1:]),
    "grouped by entity": HEADER + lines()[0] + lines()[2] + lines()[1],
    "files joined end to end": "".join(f"\ufeff{HEADER}{line}" for line in lines()),
    "a later header in another order": HEADER
    + "".join(lines()[:2])
    + f"last_changed,entity_id,state\n{ROWS[2][2]},light.desk,on\n",
    "date and time apart": "date,time,entity,value\n"
    + "".join(f"{at:%d.%m.%Y},{at:%H:%M:%S},{thing},{value}\n" for thing, value, at in ROWS),
    "no last newline": CLEAN.rstrip(),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_file_as_people_save_it_gives_the_same_events(read, shape):
    assert read(SHAPES[shape]) == EVENTS


@pytest.mark.parametrize(
    "spell",
    [
        *(
            lambda at, pattern=pattern: at.strftime(pattern)
            for pattern in (
                "%Y-%m-%d %H:%M:%S",
                "%Y/%m/%d %H:%M:%S",
                "%d/%m/%Y %H:%M:%S",
                "%m/%d/%Y %I:%M:%S %p",
                "%d.%m.%y, %H:%M:%S",
                "%d %b %Y %H:%M:%S",
                "%A, %B %d, %Y %H:%M:%S",
                "%Y-%m-%d %H:%M:%S %Z",
                "%a, %d %b %Y %H:%M:%S %z",
            )
        ),
        lambda at: f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
        lambda at: round(at.timestamp()),
        lambda at: round(at.timestamp() * 1000),
        lambda at: (at - datetime(1899, 12, 30, tzinfo=BERLIN)) / timedelta(days=1),
    ],
    ids=lambda spell: str(spell(ROWS[2][2])),
)
def test_times_may_be_spelled_in_many_ways(read, spell):
    assert read(HEADER + "".join(lines(spell))) == EVENTS


def test_an_ambiguous_date_names_the_option_that_settles_it(read):
    file = HEADER + "light.desk,off,02/03/2026 07:05\n"
    with pytest.raises(HabitudeError, match=r"line 2: .*02/03/2026.*--dates day-first"):
        read(file)
    assert read(file, dates=DateOrder.DAY_FIRST) == EVENTS[:1]


def test_the_hour_that_happens_twice_keeps_its_order(read):
    rows = (("on", "02:50"), ("off", "02:10"))
    first, second = read(HEADER + "".join(f"light.desk,{value},2026-10-25 {at}\n" for value, at in rows))
    assert (first.value, second.at - first.at) == ("on", 20 * 60_000)


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_that_hour_reads_the_same_in_either_direction(read, step):
    clocks = ["01:10", "01:50", "02:30", "02:10", "02:50", "03:30", "04:10"]
    rows = [f"light.desk,{value},2026-10-25 {at}\n" for value, at in enumerate(clocks)]
    events = read(HEADER + "".join(rows[::step]))
    assert {each.value: each.at - events[0].at for each in events} == {
        f"{n}": n * 2_400_000 for n in range(7)
    }


def test_other_columns_can_be_named(read):
    file = CLEAN.replace(HEADER, "Gerät,Zustand,Wann\n")
    with pytest.raises(HabitudeError, match=r"Gerät, Zustand, Wann.*--thing-column"):
        read(file)
    assert read(file, thing_column="gerät", value_column="Zustand", time_column="Wann") == EVENTS


def test_unknown_things_and_the_future_are_counted(read):
    extra = "light.attic,on,2026-03-02 08:00\n" * 2 + "light.desk,on,2031-01-01 00:00\n"
    assert read(CLEAN + extra) == EVENTS
    assert (read.reader.unknown_things, read.reader.from_the_future) == ({"light.attic": 2}, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (HEADER + "light.desk,on,yesterday\n", "line 2: .*yesterday.* is not a date"),
        (HEADER + "light.desk,on,2026-03-02\n", "line 2: .* is not a date with a time of day"),
        (HEADER + "light.desk,on\n", "line 2"),
        (HEADER + "light.desk,on,2026-03-02 07:00 EST\n", "not this home's time zone"),
        (HEADER[:-1] + ",cause\nlight.desk,on,2026-03-02 07:00,persn\n", "persn.*person"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (HEADER + "x" * (2 << 20), "limit of 1 MiB"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(HabitudeError, match=message):
        read(content)


def test_a_file_past_the_limit_is_refused_unread(flat, tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LARGEST_FILE + 1)
    with pytest.raises(HabitudeError, match="limit of 2 GiB"):
        next(HistoryReader(flat, HistoryFormat(), NOW).events(path))


texts = st.text("=+-@'\",;\n aé1", min_size=1, max_size=6).map(str.strip).filter(bool)


def values_read(read, typed):
    rows = (f'light.desk,"{value}",2026-03-02 10:0{minute}\n' for minute, value in enumerate(typed))
    return [event.value for event in read(HEADER + "".join(rows))]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["1,234.5", "1,234", "−3.25"], ["1234.5", "1234", "-3.25"]),
        (["1,234", "1.234,5", "-0,125"], ["1.234", "1234.5", "-0.125"]),
        (["1\xa0234,5", "12 000", "1’234.5"], ["1234.5", "12000", "1234.5"]),
        (["192.168.100.200", "255,128,100", "1.234"], ["192.168.100.200", "255,128,100", "1.234"]),
    ],
)
def test_a_spreadsheet_s_numbers_are_numbers(read, typed, meant):
    assert values_read(read, typed) == meant


@pytest.mark.parametrize("typed", [["1,234", "18"], ["1,234", "1.5", "1,5"]])
def test_a_comma_that_nothing_settles_is_refused(read, typed):
    with pytest.raises(HabitudeError, match="line 2: the comma in '1,234'"):
        values_read(read, typed)


def test_text_that_looks_like_a_spreadsheet_s_number_survives_a_round_trip(read):
    values = ["1,234", "12 000", "−3", "'1.234,5"]
    events = [Event(at, "light.desk", value) for at, value in enumerate(values)]
    write_history(events, file := io.BytesIO())
    assert read(file.getvalue()) == events


@given(st.lists(st.tuples(st.integers(0, NOW), texts, st.sampled_from(Cause), st.none() | texts), max_size=8))
def test_a_round_trip_loses_nothing(read, rows):
    events = [
        Event(at + n, "light.desk", *rest) for n, (at, *rest) in enumerate(sorted(rows, key=lambda r: r[0]))
    ]
    events = [event for event in events if event.at <= NOW]
    write_history(events, file := io.BytesIO())
    assert read(file.getvalue()) == events


def test_a_value_with_a_comma_between_digits_survives_a_round_trip(read):
    events = [Event(1, "light.desk", "1,5")]
    write_history(events, file := io.BytesIO())
    assert read(file.getvalue()) == events
    assert read(HEADER.replace(",", ";") + "light.desk;1,5;2026-03-02 07:00\n")[0].value == "1.5"


def test_no_exported_cell_is_a_formula():
    write_history([Event(0, "=a", "@b", Cause.PERSON, "+c"), Event(0, "t", "-3.5")], file := io.BytesIO())
    assert file.getvalue().decode().splitlines()[1:] == [
        "'=a,'@b,1970-01-01T00:00:00.000Z,person,'+c",
        "t,-3.5,1970-01-01T00:00:00.000Z,unknown,",
    ]
