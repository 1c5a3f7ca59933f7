from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from habitude import HabitudeError
from habitude_client.home.times import read_typed_day, read_typed_time

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 26, 0, 30, tzinfo=BERLIN)


@pytest.mark.parametrize(
    "typed",
    ["yesterday 19:00", "Yesterday 7pm", "25.03.2026 19:00", "2026-03-25 7:00 PM", "25 March 2026 7 pm"],
)
def test_a_typed_time_is_by_the_home_s_clock(typed):
    assert read_typed_time(typed, NOW) == datetime(2026, 3, 25, 19, tzinfo=BERLIN)
    assert read_typed_day(typed, NOW) is None


@pytest.mark.parametrize("typed", ["yesterday", "2026-03-25", "20260325", "25.3.2026", "March 25, 2026"])
def test_a_day_can_be_typed_alone(typed):
    assert read_typed_day(typed, NOW) == date(2026, 3, 25)


@pytest.mark.parametrize(
    "typed", ["now", "7am", "March", "Monday", "12", "1774465200", "", "2026-03-25 18", "25.3.2026 18.30"]
)
def test_what_is_not_a_whole_date_is_no_day(typed):
    assert read_typed_day(typed, NOW) is None


def test_a_day_that_could_be_two_is_refused():
    with pytest.raises(HabitudeError, match="day or the month first"):
        read_typed_day("03/04/2026", NOW)
