"""Forgetting and moving out. Each also withdraws a teacher that was trained on what it erased."""

from dataclasses import dataclass

from habitude_base.errors import HabitudeError, counted
from habitude_client.state import erasing
from habitude_client.state.folder import State
from habitude_client.state.membership import read_membership
from habitude_client.state.selection import Selection
lazy from habitude_client.federation import sharing


@dataclass(frozen=True)
class Forgotten:
    events: int
    withdrawn: bool
    """Whether a teacher was deleted from the server."""
    withdrawal_failure: str | None
    """Why the server still has it. `run` keeps trying."""

    @property
    def message(self) -> str:
        erased = f"Erased {counted(self.events, 'event')}."
        if self.withdrawal_failure:
            return (
                f"{erased} The server still has a teacher that learned from them: {self.withdrawal_failure} "
                "`habitude run` keeps trying to withdraw it, or run `habitude withdraw`."
            )
        return f"{erased} The teacher that learned from them is withdrawn." if self.withdrawn else erased


def forget(state: State, selection: Selection, now: int) -> Forgotten:
    return _withdrawing(state, erasing.erase(state, selection, now))


def reset(state: State, now: int) -> Forgotten:
    return _withdrawing(state, erasing.erase_all(state, now))


def _withdrawing(state: State, events: int) -> Forgotten:
    if not state.journal.setting("withdrawal_due"):
        return Forgotten(events, False, None)
    try:
        withdrawn = read_membership(state.folder) is not None and sharing.withdraw(state)
    except HabitudeError as error:
        return Forgotten(events, False, str(error))
    state.journal.set(withdrawal_due=None)
    return Forgotten(events, withdrawn, None)
