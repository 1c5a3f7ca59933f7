import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from habitude_protos.weights import LARGEST_MODEL, BadModel, decode, encode, starter

GOOD = encode(starter())
HEADER = 8 + int.from_bytes(GOOD[:8], "little")


def with_output(values):
    return encode(dict(starter(), output=values))


def test_a_model_comes_back_as_it_was():
    assert encode(decode(GOOD)) == GOOD


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (GOOD[:-9], "damaged"),
        (b"", "damaged"),
        (GOOD + bytes(LARGEST_MODEL), "larger than the limit"),
        (with_output(starter()["output"] * np.nan), "not finite"),
        (with_output(starter()["output"] * 1e30), "too large"),
        (with_output(starter()["output"][1:]), "wrong shapes"),
        (safetensors.numpy.save(dict(starter())), "another version"),
    ],
    ids=lambda value: value if isinstance(value, str) else len(value),
)
def test_a_bad_model_is_refused(content, fault):
    with pytest.raises(BadModel, match=fault):
        decode(content)


@given(st.integers(0, HEADER - 1), st.integers(1, 255))
def test_no_change_to_the_header_gives_another_error_or_another_model(place, flip):
    changed = bytearray(GOOD)
    changed[place] ^= flip
    try:
        model = decode(bytes(changed))
    except BadModel:
        return
    assert encode(model) == GOOD
