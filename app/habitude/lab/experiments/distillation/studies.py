"""Teachers pass on one environment, or one device (figure 2). The paper's figures are from section 4.4."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from statistics import fmean

from habitude.lab.experiments.designs import DistillationDesign
from habitude.lab.experiments.distillation import models
from habitude.lab.experiments.distillation.starter import starter_right
from habitude.lab.experiments.distillation.users import Use, User, recorded_user, simulated_user
from habitude.lab.experiments.results import Finding, Results, Study, Unit
from habitude.lab.simulator import Recording
from habitude.lab.simulator.chance import Dice
from habitude_base.errors import HabitudeError, counted
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.arrays import Flags
from habitude_client.home.model import Thing

PAPER = "Sharing Knowledge to Promote Proactive Multi-environments in the WoT"
TEACHER, STUDENT, SCRATCH = "teacher", "student", "from scratch"

_FEWEST_LEARNED = 20
_FEWEST_SCORED = 5
_LEAST_EFFORT = 100
"""In uses. With the steps of fewer, a newcomer's training stops before it has learned a day's hours."""
_MOSTLY = 0.8
NEW_STUDENT, NEW_SCRATCH = (f"{name}, on {_FEWEST_LEARNED} uses" for name in (STUDENT, SCRATCH))
_PAPER_RIGHT = {TEACHER: 0.9404, STUDENT: 0.947, SCRATCH: 0.8421}
"""The last is from the one pair of table 3."""


@dataclass(frozen=True)
class _Veteran:
    user: User
    model: models.Model
    qualified: Flags


def run(
    design: DistillationDesign, recordings: Sequence[Recording] = (), progress: Progress = unwatched
) -> Results:
    """On simulated users, unless there are recordings."""
    users = [recorded_user(each) for each in recordings]
    users = users or [simulated_user(design.seed, number, design.actions) for number in range(design.users)]
    users = [user for user in users if _parts(user, _device)]
    if not users:
        raise HabitudeError(
            "These histories are too short: no thing is used about thirty times, early and late."
        )
    veterans = []
    for number, user in enumerate(users):
        progress("Training teachers", number / len(users))
        model = models.teacher(user, Dice("teacher", design.seed, number))
        veterans.append(_Veteran(user, model, model.right(user.qualifying)))
    passed = [each.qualified.mean() >= design.threshold for each in veterans]
    about = f"{counted(len(users), 'recorded home' if recordings else 'simulated user')}."
    if recordings and (turning := _share_turned(users)) > _MOSTLY:
        about += (
            f" {turning:.0%} of uses only switch a thing back. The paper's models are not"
            " told how a thing stands, so they can only guess those."
        )
    if not any(passed):
        about += f" None reaches {design.threshold:.0%}, so all teach. The paper would have no pairs here."
    teachers = [each for each, passes in zip(veterans, passed, strict=True) if passes] or veterans
    filtering = [
        Finding.of("right", "every model", Unit.SHARE, [each.qualified for each in veterans]),
        Finding.of(f"reach {design.threshold:.0%}", "every model", Unit.SHARE, [[each] for each in passed]),
    ]
    studies = [
        Study("Who may teach", about, filtering),
        _teach("A whole environment", teachers, _environment, _PAPER_RIGHT, design, progress),
        _teach("A single device", teachers, _device, {}, design, progress),
    ]
    return Results(PAPER, not recordings, design, studies)


def _teach(
    title: str,
    teachers: Sequence[_Veteran],
    part_of: Callable[[Thing], str],
    paper: dict[str, float],
    design: DistillationDesign,
    progress: Progress,
) -> Study:
    dice = Dice(title, design.seed)
    offers = [[(each.model, part) for part in _parts(each.user, part_of)] for each in teachers]
    for offered in offers:
        dice.shuffle(offered)
    # No teacher has a second student until each has one.
    pairs = [pair for pair in chain(*zip_longest(*offers)) if pair][: design.pairs]
    right: dict[str, list[Flags]] = {}
    for done, (teacher, part) in enumerate(pairs):
        progress(title, done / len(pairs))
        seed = dice.getrandbits(32)
        for name, hits in {
            TEACHER: teacher.right(part.scored),
            STUDENT: models.student(part.learned, design, seed, teacher).right(part.scored),
            SCRATCH: models.student(part.learned, design, seed, None).right(part.scored),
            NEW_STUDENT: _newcomer(part, design, seed, teacher).right(part.scored),
            NEW_SCRATCH: _newcomer(part, design, seed, None).right(part.scored),
            "our starter, learning as it goes": starter_right(part, learns=True),
            "our starter, with no history": starter_right(part, learns=False),
        }.items():
            right.setdefault(name, []).append(hits)

    def gain(over: str, of: str = STUDENT) -> Finding:
        reported = paper[of] - paper[over] if over in paper else None
        return Finding.gain(f"student over {over}", right[of], right[over], reported)

    findings = [Finding.of("right", name, Unit.SHARE, runs, paper.get(name)) for name, runs in right.items()]
    about = f"{counted(len(pairs), 'pair')}, each scored on its latest uses."
    return Study(title, about, [*findings, gain(TEACHER), gain(SCRATCH), gain(NEW_SCRATCH, NEW_STUDENT)])


def _share_turned(users: Sequence[User]) -> float:
    turned: list[bool] = []
    for user in users:
        settings = defaultdict[str, list[str]](list)
        for use in user.learned:
            earlier = settings[use.thing.id]
            turned.append(earlier[-2:-1] == [use.setting] != earlier[-1:])
            earlier.append(use.setting)
    return fmean(turned)


def _newcomer(
    part: User, design: DistillationDesign, seed: int, teacher: models.Model | None
) -> models.Model:
    """Ours: the paper's students have all the teacher's uses, and a real one only its first few.

    It asks its teacher, if it has one, about each of its things at each hour.
    """
    things = [thing for thing in part.home.things if teacher and thing.controllable]
    imagined = [Use(0, hour, thing, "") for thing in things for hour in range(24)]
    as_many_steps = replace(
        design,
        epochs=design.epochs * max(len(part.learned), _LEAST_EFFORT) // _FEWEST_LEARNED,
        batch_size=design.batch_size * (_FEWEST_LEARNED + len(imagined)) // _FEWEST_LEARNED,
    )
    return models.student(part.learned[:_FEWEST_LEARNED], as_many_steps, seed, teacher, imagined)


def _parts(user: User, part_of: Callable[[Thing], str]) -> list[User]:
    """Those with enough uses to learn from and to be scored on."""

    def part(name: str) -> User:
        return user.only(lambda thing: part_of(thing) == name)

    parts = map(part, sorted({part_of(use.thing) for use in user.scored}))
    return [
        each for each in parts if len(each.learned) >= _FEWEST_LEARNED and len(each.scored) >= _FEWEST_SCORED
    ]


def _environment(thing: Thing) -> str:
    return thing.room or ""


def _device(thing: Thing) -> str:
    return thing.id
