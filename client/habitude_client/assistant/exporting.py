"""Hands a habit over to Home Assistant, and stops our copy."""

from dataclasses import dataclass
from pathlib import Path

lazy import yaml

from habitude_base.errors import HabitudeError
from habitude_client.acting.modes import manners
from habitude_client.assistant.automations import Translation
from habitude_client.habits.book import find, show
from habitude_client.habits.choices import Choice, check, choose
from habitude_client.habits.habit import Habit
from habitude_client.habits.watcher import Watcher
from habitude_client.home.values import Direction
from habitude_client.hubs.access import HubKind, read_access
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.state.folder import State
lazy from habitude_client.hubs.home_assistant.rest import save_automation


@dataclass(frozen=True, slots=True)
class Exported:
    id: str
    yaml: str
    """One entry for automations.yaml."""
    message: str


def automation_for(state: State, watcher: Watcher, habit: Habit) -> Json:
    """It keeps today's quiet hours, and the levels that go with the hour at which the habit last fired."""
    rule, shown, graph = habit.rule, show(state, watcher, habit), watcher.situations.graph
    check(state, rule, Choice.EXPORTED)
    off_in = {each.key: each.off for each in graph.situations} if graph else {}
    levels = watcher.levels.choose(
        rule.thing, rule.value, habit.record.last_right(max(watcher.trials.now, 0))
    )
    quiet_hours = manners(state).quiet_hours if rule.direction is Direction.ON else None
    return {
        "id": f"habitude_{rule.key}",
        "alias": shown.sentence.removesuffix("."),
        "description": f"Found by habitude. It had been right {shown.right} times and wrong {shown.wrong}.",
    } | Translation(state.home, watcher.spelled, off_in).automation(rule, levels, quiet_hours)


def export(state: State, watcher: Watcher, id: str, to: Path | None = None) -> Exported:
    """As text, and into a new file if one is named."""
    habit = find(watcher, id)
    text = _yaml(automation_for(state, watcher, habit))
    if to:
        try:
            with to.open("x", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise HabitudeError(
                f"Cannot write {to}: {error.strerror}. The habit goes on as before."
            ) from None
    choose(state, habit, Choice.EXPORTED)
    message = "habitude's copy has stopped. Add this to automations.yaml, and reload automations."
    return Exported(habit.rule.key, text, message)


async def install(state: State, watcher: Watcher, id: str) -> Exported:
    """Straight into the node's Home Assistant. Doing it again replaces the automation."""
    habit, access = find(watcher, id), read_access(state.folder)
    if access is None or access.kind is not HubKind.HOME_ASSISTANT:
        raise HabitudeError("This node is not connected to Home Assistant. Export the habit as text instead.")
    automation = automation_for(state, watcher, habit)
    await save_automation(access, automation)
    choose(state, habit, Choice.EXPORTED)
    return Exported(
        habit.rule.key, _yaml(automation), "Home Assistant runs it now, and our copy has stopped."
    )


def _yaml(automation: Json) -> str:
    return yaml.safe_dump([automation], sort_keys=False, allow_unicode=True, width=1000)
