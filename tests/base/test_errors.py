import pytest

from habitude_base.errors import unknown

FEW = ["light.hall", "light.kitchen"]


@pytest.mark.parametrize(
    ("typed", "known", "hint"),
    [
        ("Light.Hal", FEW, "; the nearest known is 'light.hall'"),
        ("hall", FEW, "; the nearest known is 'light.hall'"),
        ("fan", FEW, "; the known ones are 'light.hall', 'light.kitchen'"),
        ("fan", [f"light.number_{n}" for n in range(21)], ""),
        ("fan", [], ""),
    ],
)
def test_an_unknown_name_gets_a_hint_only_if_one_helps(typed, known, hint):
    assert unknown("thing", typed, known) == f"unknown thing {typed!r}{hint}"
