"""Who made a change: habitude by its own journal, or else whoever the hub names."""

from habitude_client.acting.commands import Command, commands
from habitude_client.acting.proposal import Proposal
from habitude_client.home.events import Cause
from habitude_client.home.model import Thing
from habitude_client.home.values import Direction, meaning
from habitude_client.hubs.hub import Report, answers_within
from habitude_client.state.folder import State
from habitude_client.state.marks import Mark, marks
from habitude_protos.vocabulary import Kind

_SETTLING = 3_000
"""For how many milliseconds after its answer a device may go on reporting levels, as it fades."""
_CLOCKS_DIFFER = 2_000
_LATEST_ECHO = 300_000
"""Of a command that got no answer. A hub that hangs for minutes still works through what it was sent."""
_AT_REST = frozenset({"off", "standby", "idle", "paused", "returning", "docked"})


class Causes:
    def __init__(self, state: State) -> None:
        self._state = state
        self._answered: dict[tuple[int, str], int] = {}
        """When each recent command was first echoed by each thing."""

    def of(self, thing: Thing, report: Report, at: int, *, value_changed: bool) -> tuple[Cause, str | None]:
        """The cause, and the person or automation. `at` is by our clock if the report is live."""
        if command := self._echoed(thing, report, at, value_changed):
            if command.undoes and command.proposal.thing == thing.id:
                return Cause.PERSON, command.proposal.person
            return Cause.HABITUDE, None
        if report.follows:
            return Cause.AUTOMATION, None
        # An event has room for one name, so the mark of an automation that a person set off counts only now.
        if report.cause is Cause.AUTOMATION or self._is_machine(report.automation):
            return Cause.AUTOMATION, report.automation or report.person
        return report.cause, report.person

    def _is_machine(self, name: str | None) -> bool:
        return name is not None and marks(self._state).get(name.casefold()) is Mark.MACHINE

    def _echoed(self, thing: Thing, report: Report, at: int, value_changed: bool) -> Command | None:
        self._answered = {key: then for key, then in self._answered.items() if at - then < _LATEST_ECHO}
        for command in reversed(commands(self._state, at - _LATEST_ECHO)):
            proposal, target = command.proposal, self._state.home.by_id.get(command.proposal.thing)
            if target is None or not _could_cause(command, thing, at):
                continue
            if _is_wanted(target, proposal, thing, report.value):
                # A command explains one change. If it comes a second time, someone else made it.
                answered = self._answered.get((command.serial, thing.id))
                if answered is None:
                    self._answered[command.serial, thing.id] = at
                    return command
                if answered is not None and not value_changed and at - answered < _SETTLING:
                    return command
        return None


def _could_cause(command: Command, thing: Thing, at: int) -> bool:
    patience = _LATEST_ECHO if command.is_unconfirmed() else answers_within(thing)
    return command.may_have_effect() and -_CLOCKS_DIFFER <= at - command.at < patience


def _is_wanted(target: Thing, proposal: Proposal, thing: Thing, value: str) -> bool:
    """A scene may set its members to anything, but a group sends them all one way."""
    if thing.id not in (target.members or ()):
        return target is thing and (proposal.is_met_by(value) or _is_its_way(proposal.value, value))
    meant = meaning(value)
    return (
        target.kind is Kind.SCENE or not meant or meant.direction in (proposal.direction, Direction.SETTING)
    )


def _is_its_way(wanted: str, value: str) -> bool:
    """A thermostat that is turned on says "heat", and a television that is turned off says "standby"."""
    if wanted == "on":
        return value not in ("off", "standby", "docked")
    return wanted in _AT_REST and value in _AT_REST
