import json
import re
from contextlib import suppress
from datetime import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitude_base.errors import HabitudeError
from habitude_client.routines.checking import check
from habitude_client.routines.controller import Controller
from habitude_client.routines.drawing import draw
from habitude_client.routines.listing import rows_of
from habitude_client.routines.shelf import Files
from tests.client.routines.writing import EXAMPLES, HOME, compiled, wanting

NAMES = ("presentation", "film-night", "going-to-bed")
ROUTINE, PDDL = ((EXAMPLES / f"presentation.{ending}").read_text() for ending in ("yaml", "pddl"))


def refusal(routine, pddl=PDDL):
    with pytest.raises(HabitudeError) as raised:
        compiled(routine, pddl)
    assert "\n" not in str(raised.value)
    return str(raised.value)


def line_of(text, part):
    return text.count("\n", 0, text.index(part)) + 1


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("sequence:", "sequense:", "unknown key 'sequense'; the nearest known is 'sequence'"),
        ("effects:", "efects:", "the nearest known is 'effects'"),
        ("binary_sensor.corridor", "binary_sensor.coridor", "the nearest known is 'binary_sensor.corridor'"),
        ("{projector1: on", "{projektor1: on", "the nearest known is 'projector1'"),
        ("canvas1: closed", "canvas1: close", "unknown value 'close'; the nearest known is 'closed'"),
        ("canvas1: closed", "canvas1: on", "for cover.canvas, unknown value 'on'"),
        ("canvas1: closed", "canvas1: 20%", "A level is written like"),
        ("canvas1: closed", "canvas1: ", "expected a value for cover.canvas"),
        ("canvas1: closed", "canvas1: closed, cover.canvas: open", "cover.canvas is given twice"),
        ("canvas1: closed", "binary_sensor.bed: on", "cannot be controlled"),
        ("canvas1: closed", "light.l0: {brightnes: 5}", "the nearest known is 'brightness'"),
        ("canvas1: closed", "light.l0: {brightness: 255}", "from 1 to 100, not '255'"),
        ("corridor: on", "corridor: onn", "the nearest known is 'on'"),
        ("corridor: on", "corridor: below 3", "is never below 3"),
        ("binary_sensor.corridor: on", "sensor.lux: 20", "is a quantity"),
        ("binary_sensor.corridor: on", "sensor.lux: 'below 1,000'", "is a quantity"),
        ("20 min", "20", "not a length of time with its unit"),
        ("20 min", "20 minits", "'20 minits' is not a length of time"),
        ("20 min", "1:30", "not a length of time with its unit"),
        ("20 min", "0 s", "from 1 s"),
        ("takes: 20 min", "weight: 2", "only under choice or any_order"),
        ("    takes: 20 min", "\ttakes: 20 min", "not tabs"),
        ("takes: 20 min", "takes: a: b", "put quotes around a text with a colon"),
        ("    takes: 20 min", "  takes: 20 min", "Line it up"),
        ("corridor: on", "corridor:on", "a space after the colon"),
        ("binary_sensor.corridor: on", "sensor.lux: > 20", "write `above`"),
        ("takes: 20 min", "takes: *long", "unknown anchor"),
        ("takes: 20 min", "takes: \0", "control character"),
        ("form: tables", "form: unfold", "the nearest known is 'unfolded'"),
        ("form: tables", "noise: 10", "expected 0.1% to 40%"),
        ("form: tables", "between: 9 to 11 pm", "expected two times"),
        ("form: tables", "Routine: Another", "given twice"),
        ("isdown: closed", "isdown: closd", "the nearest known is 'closed'"),
    ],
)
def test_a_mistake_in_a_routine_names_its_line_and_the_nearest_known_name(right, wrong, told):
    message = refusal(ROUTINE.replace(right, wrong, 1))
    assert message.startswith(f"r.yaml, line {line_of(ROUTINE, right)}: ")
    assert told in message


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        (":effect (isdown ?c)", ":effect (isdwn ?c)", "predicate 'isdwn'; the nearest known is 'isdown'"),
        (":effect (isdown ?c)", ":effect (isdown ?x)", "parameter '?x'; the known ones are '?c'"),
        (":effect (isdown ?c)", ":effect (isdown canvs1)", "the nearest known is 'canvas1'"),
        (":effect (isdown ?c)", ":effect (isdown ?c ?c)", "takes 1 names, not 2"),
        (":effect (isdown ?c)", ":effect (when (ison ?c) (isdown ?c))", "beyond STRIPS"),
        (":effect (isdown ?c)", ":effect (on binary_sensor.bed)", "cannot be controlled"),
        (":effect (isdown ?c)", ":efect (isdown ?c)", "the nearest known is ':effect'"),
        (":parameters (?c - canvas)", ":parameters (?c - kanvas)", "the nearest known is 'canvas'"),
        (":parameters (?c - canvas)", ":parameters (?c -)", "a dash stands between"),
        ("projector1 - projector", "projektor1 - projector", "the nearest known is 'projector1'"),
        ("(:constants", "(:constant", "the nearest known is ':constants'"),
        ("(:action canvasup", "(:action canvasdown", "given twice"),
        ("(define (domain", "((define (domain", "never closed"),
        ("(define (domain", ")(define (domain", "never opened"),
    ],
)
def test_so_does_a_mistake_in_pddl(right, wrong, told):
    message = refusal(ROUTINE, PDDL.replace(right, wrong, 1))
    assert message.startswith(f"r.pddl, line {line_of(PDDL, right)}: ")
    assert told in message


def test_a_predicate_that_no_thing_shows_is_explained():
    assert "no thing shows 'isdown'. Say in the routine" in refusal(ROUTINE.replace("  isdown: closed\n", ""))


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f"---\n{text}\n...\n",
        lambda text: text.replace("  ", "\xa0 "),
        lambda text: text.replace(": on", ": True").replace(": off", ': "OFF"'),
        lambda text: text.replace("zone: on", "zone: Detected").replace("binary_sensor", "Binary_Sensor"),
        lambda text: text.replace("binary_sensor.door_zone", "door zone"),
        lambda text: text.replace("takes:", "Takes :").replace("if_left", "if left"),
        lambda text: text.replace("20 min", "00:20:00").replace("30 s", "0,5 Minutes").replace("20 s", "20s"),
        lambda text: re.sub(r"sensors: \{(.*)\}", r"sensors:\n      - \1", text),
    ],
    ids=["windows", "markers", "pasted", "truth", "case", "names", "keys", "durations", "dashes"],
)
def test_a_file_as_people_type_and_save_it_gives_the_same_model(tmp_path, retyped):
    (tmp_path / "presentation.pddl").write_text("\ufeff" + PDDL.upper().replace("\n", "\r\n"))
    (tmp_path / "r.yaml").write_text(retyped(ROUTINE))
    model, clean = Files.read(tmp_path / "r.yaml", HOME).compile(HOME), compiled(ROUTINE, PDDL)
    assert rows_of(model) == rows_of(clean)
    assert [edge[:3] for edge in model.chain.edges] == [edge[:3] for edge in clean.chain.edges]
    assert [each.pattern for each in model.chain.slices] == [each.pattern for each in clean.chain.slices]


@pytest.mark.parametrize("typed", ["21:30 and 02:00", "21.30-2", "9:30 PM to 2am", "21:30:00 – 02:00:00"])
def test_hours_may_cross_midnight(typed):
    hours = compiled(f"between: {typed}\n{wanting('light.l0: on')}").routine.between
    assert [hours.include(time(hour)) for hour in (21, 22, 0, 1, 2, 12)] == [
        False,
        True,
        True,
        True,
        False,
        False,
    ]


def test_a_pddl_file_without_actions_is_refused():
    assert refusal(ROUTINE, "; nothing yet") == "r.pddl, line 1: the file has no (:action ...)."


def test_a_pasted_code_fence_is_named(tmp_path):
    (tmp_path / "r.yaml").write_text(f"\n```yaml\n{ROUTINE}```\n")
    with pytest.raises(HabitudeError, match="line 2: a code fence"):
        Files.read(tmp_path / "r.yaml", HOME)


def test_a_short_name_is_found_however_its_accents_are_stored():
    model = compiled("things: {cafe\u0301: light.l0}\n" + wanting("Café: on"))
    assert [each.thing.id for each in model.devices.variables] == ["light.l0"]


def test_a_missing_pddl_file_names_the_line_that_asks_for_it(tmp_path):
    (tmp_path / "r.yaml").write_text(ROUTINE)
    with pytest.raises(HabitudeError, match=r"r\.yaml, line 8: Cannot read .*presentation\.pddl"):
        Files.read(tmp_path / "r.yaml", HOME)


def test_a_routine_that_could_never_act_or_be_noticed_is_refused():
    assert "no task has effects" in refusal("sequence: [{task: T, sensors: {binary_sensor.s0: on}}]", None)
    assert "never be noticed" in refusal(wanting("light.l0: on").replace("s0: on", "s0: off"), None)


def test_a_task_that_looks_like_the_one_before_it_is_pointed_out():
    routine = ROUTINE.replace("takes: 20 min", "effects: {light.l0: off}")
    [warning] = check(compiled(routine, PDDL), HOME).warnings
    assert "line 23: the sensors cannot always tell 'Present' from 'Move Front'" in warning


def test_a_first_task_too_short_to_be_sure_of_is_pointed_out():
    [warning] = check(compiled(wanting("light.l0: on").replace("T,", "T, takes: 4 s,")), HOME).warnings
    assert "'T' takes 4 s, and one sensor needs 32 s" in warning


@pytest.mark.parametrize(
    ("operator", "size"), [("any_order", "16,106,127,361"), ("concurrent", "1,073,741,824")]
)
def test_a_model_that_would_explode_is_refused_with_its_size_and_what_to_change(operator, size):
    tasks = json.dumps([{"task": f"t{n}"} for n in range(30)])
    message = refusal(f"{wanting('light.l0: on')}\n  - {{task: Chores, {operator}: {tasks}}}", None)
    assert message.startswith(f"r.yaml, line 3: the routine would have {size} stages")
    assert "the 30 parts of 'Chores': put some of them in a sequence" in message


def test_aliases_and_nesting_cannot_make_a_small_file_endless():
    levels = [f"  - &l{n + 1} {{sequence: [*l{n}, *l{n}, *l{n}]}}" for n in range(60)]
    assert "can have 200 tasks" in refusal("\n".join(["sequence:", "  - &l0 {task: T}", *levels]), None)
    assert "nested more than 40 deep" in refusal("- " * 500_000, None)
    assert "nested more than 40 deep" in refusal(ROUTINE, "(" * 500_000)


def mutations(text):
    """The text with a few of its words lost, doubled, or swapped for another of its own or for anything."""
    words = re.findall(r"[\w.?-]+|\s+|.", text)
    others = st.sampled_from(sorted({*words, *"[]{}()&*!|>?=-", "", "any", "not", "0", "-1", "1e999", "²"}))
    edits = st.lists(
        st.tuples(st.integers(0, len(words) - 1), others | st.text(max_size=4)), min_size=1, max_size=3
    )
    return edits.map(lambda found: "".join(dict(found).get(n, word) for n, word in enumerate(words)))


def compiles_or_names_a_line(routine, pddl):
    try:
        model = compiled(routine, pddl)
    except HabitudeError as error:
        assert re.fullmatch(r"r\.(yaml|pddl), line \d+: .+\.", str(error))  # noqa: PT017
        return
    check(model, HOME)
    draw(model.routine.root)
    with suppress(HabitudeError):
        rows_of(model)
    Controller(model).step((1,) * len(model.sensors.variables), (0,) * len(model.devices.variables), 0)


def texts_of(name):
    found = Files.read(EXAMPLES / f"{name}.yaml", HOME)
    return found.routine.text, found.pddl and found.pddl.text


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=100)
@given(data=st.data())
def test_a_fuzzed_routine_compiles_or_names_a_line(name, data):
    routine, pddl = texts_of(name)
    compiles_or_names_a_line(data.draw(mutations(routine) | st.text()), pddl)


@pytest.mark.parametrize("name", NAMES[:2])
@settings(max_examples=100)
@given(data=st.data())
def test_fuzzed_pddl_compiles_or_names_a_line(name, data):
    routine, pddl = texts_of(name)
    compiles_or_names_a_line(routine, data.draw(mutations(pddl) | st.text()))
