"""What a new node gains from teachers: one just like it, or only unlike ones.

Each home makes a teacher from the first half of its actions, 1,000 at most. Students start afresh at twelve
places in the second half, for 50 actions each.
"""

from collections import defaultdict
from statistics import fmean

from benchmarks.matching import Federation, scope_for, uses
from benchmarks.options import parser, recorded, simulated
from habitude.lab.cold_starts import cold_starts
from habitude.terminal import progress_bars, table
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.network import untrained
from habitude_client.federation.applicants import NoTeacher, gather
from habitude_client.federation.casting import cast
from habitude_client.federation.describing import descriptor_of, public_part
from habitude_client.federation.learning import distil_roles
from habitude_client.home.model import Home
from habitude_client.rehearsal.restarts import Past
from habitude_client.training.graduating import graduate
from habitude_protos.teacher import Teacher
from habitude_protos.weights import Weights, starter


def teacher_of(past: Past) -> Teacher:
    [earlier] = past.stretches([range(min(len(past) // 2, 1000))])
    public = Past.latest(Floorplan(public_part(past.plan.home)), earlier)
    model, skill = graduate(starter(), public)
    return Teacher(descriptor_of(past.plan.home, public.plan.things, uses(public, len(public))), skill, model)


def taught(home: Home, teachers: dict[str, Teacher]) -> list[Weights]:
    scope = scope_for(public_part(home))
    try:
        roles = cast(gather(Federation(teachers), scope, auditioning=False), starter(), None)
    except NoTeacher:
        return [starter()]
    return [starter(), distil_roles(starter(), home, scope, roles)]


def main() -> None:
    recordings = recorded(parser(__doc__, homes=True).parse_args().homes) or simulated(1200)
    pasts = {str(n): Past(Floorplan(each.home), each.events) for n, each in enumerate(recordings)}
    teachers: dict[str, Teacher] = {}
    results = defaultdict(list)
    with progress_bars() as progress:
        for name, past in pasts.items():
            progress("Training teachers", len(teachers) / len(pasts))
            teachers[name] = teacher_of(past)
        for done, (name, past) in enumerate(pasts.items()):
            progress("Teaching students", done / len(pasts))
            [later] = past.stretches([range(len(past) // 2, len(past))])
            others = {other: teacher for other, teacher in teachers.items() if other != name}
            for way, priors in {
                "from scratch": [untrained(0)],
                "the starter": [starter()],
                "only other homes teach": taught(past.plan.home, others),
                "its own first half teaches too": taught(past.plan.home, teachers),
            }.items():
                cold = cold_starts(Past(past.plan, later), priors, starts=12)
                ten, fifty = cold.first_ten, cold.overall
                results[way].append((ten.first_choice, fifty.first_choice, fifty.told_on, fifty.corrections))
    table(
        ("", "first_ten", "first_choice", "told_on", "corrections"),
        (
            (way, *(f"{fmean(column):.3f}" for column in zip(*rows, strict=True)))
            for way, rows in results.items()
        ),
    )


if __name__ == "__main__":
    main()
