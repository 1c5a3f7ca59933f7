import pytest

from habitude import HabitudeError
from habitude_client.home.durations import read_duration


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("90m", 90),
        ("1h30min", 90),
        ("1,5 Hours", 90),
        ("1 week", 10080),
        ("01:30:30", 90.5),
        ("day", 1440),
        ("30 s", 0.5),
    ],
)
def test_lengths_of_time_are_read_as_typed(text, minutes):
    assert read_duration(text) == 60_000 * minutes


@pytest.mark.parametrize(
    "text", ["", "3", "2 months", "-1h", "1h and more", "99999999h", "1,500 min", "1:30"]
)
def test_other_lengths_are_refused(text):
    with pytest.raises(HabitudeError, match="such as 30m"):
        read_duration(text)
