"""Rounds as an operator sees them, on the command line and the dashboard."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

from habitude_protos.rounds import Stage
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_server.rounds import keys
from habitude_server.rounds.accountant import DELTA, composed
from habitude_server.rounds.lease import tidy
from habitude_server.rounds.plan import DAY, Plan
from habitude_server.rounds.versions import current_version
from habitude_server.stores import Store


@dataclass(frozen=True)
class Round:
    number: int
    opened: datetime
    plan: Plan
    stage: Stage
    parent: int
    task: int
    members: int
    answered: int
    judges: int
    better: int
    first_choice: float
    first_choice_before: float
    fault: str

    @classmethod
    def of(cls, record: wire.RoundRecord) -> Self:
        return cls(
            record.number,
            datetime.fromtimestamp(record.opened, UTC),
            Plan.from_wire(record.plan),
            Stage.from_wire(record.stage),
            record.parent,
            record.task,
            record.members,
            record.answered,
            record.judges,
            record.better,
            record.first_choice,
            record.first_choice_before,
            record.fault,
        )

    @property
    def is_open(self) -> bool:
        return self.stage in (Stage.GATHERING, Stage.TRAINING, Stage.JUDGING)

    @property
    def done(self) -> float:
        """The share of its tasks that have been answered."""
        if not self.is_open:
            return 1
        if not (self.task and self.members):
            return 0
        return (self.task - 1 + self.answered / self.members) / (self.plan.passes + 1)

    @property
    def summary(self) -> str:
        match self.stage:
            case Stage.GATHERING:
                return f"Waiting for members: {self.members} ready, and it needs {self.plan.members}."
            case Stage.TRAINING if not self.task:
                return f"{self.members} members are training."
            case Stage.TRAINING:
                return (
                    f"Pass {self.task} of {self.plan.passes}: {self.answered} of {self.members} have trained."
                )
            case Stage.JUDGING:
                return f"{self.answered} of {self.members} members have judged the new model."
            case Stage.FAILED:
                return self.fault
        return (
            f"{self.better} of {self.judges} members found the new model better. Its first choice was right "
            f"{self.first_choice:.0%} of the time in the median home, against {self.first_choice_before:.0%}."
        )

    @property
    def outcome(self) -> str:
        said = {Stage.PUBLISHED: "published its model", Stage.REJECTED: "left the common model as it was"}
        became = said.get(self.stage, "is open" if self.is_open else "failed")
        return f"Round {self.number} {became}. {self.summary}"


@dataclass(frozen=True)
class Schedule:
    plan: Plan
    days: float
    due: datetime

    @classmethod
    def of(cls, record: wire.ScheduleRecord) -> Self:
        return cls(Plan.from_wire(record.plan), record.every / DAY, datetime.fromtimestamp(record.due, UTC))

    @property
    def summary(self) -> str:
        return (
            f"The server holds a round every {'day' if self.days == 1 else f'{self.days:g} days'}: "
            f"{self.plan.strategy}, with at least {self.plan.members} members. "
            f"The next is due at {self.due:%Y-%m-%d %H:%M} UTC."
        )


@dataclass(frozen=True)
class History:
    version: int
    rounds: tuple[Round, ...]
    """The latest first."""
    schedule: Schedule | None
    requested: bool
    """Whether a round has been asked for, and no replica has opened it yet."""
    epsilon: float
    """Spent by all private rounds together, whether or not they were published."""
    delta: float = DELTA


async def history(store: Store) -> History:
    await tidy(store)
    records = [wire.RoundRecord.FromString(stored) async for _, stored in store.scan(keys.RECORD)]
    schedule, requested = await store.get_many([keys.SCHEDULE, keys.REQUEST])
    return History(
        (await current_version(store)).number,
        tuple(map(Round.of, reversed(records))),
        Schedule.of(wire.ScheduleRecord.FromString(schedule)) if schedule else None,
        requested is not None,
        composed(record.plan.epsilon for record in records if record.spent),
    )
