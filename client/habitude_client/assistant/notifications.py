"""Questions as actionable notifications on the phone of the person who was chosen to be asked."""

import asyncio
import logging
import secrets
from contextlib import suppress

from habitude_base.errors import HabitudeError, quoted
from habitude_client.acting.guard import is_guarded
from habitude_client.acting.judging import Verdict
from habitude_client.acting.questions import OPEN_FOR, Question, answer, open_questions
from habitude_client.habits.sentences import Wording
from habitude_client.hubs.hub import Hub, HubError
from habitude_client.service import clock
from habitude_client.service.resident import Resident
lazy from habitude_client.hubs.home_assistant.connection import Json
lazy from habitude_client.hubs.home_assistant.hub import HomeAssistant

_log = logging.getLogger("habitude")

_NOTIFY = "notify."


class Notifications:
    def __init__(self, resident: Resident) -> None:
        self._resident = resident
        self._asked = asyncio.Event()
        self._sent: dict[int, str] = {}
        """For each open question, the secret in its buttons. An old notification cannot answer a new one."""

    def hear(self, verdict: Verdict) -> None:
        if isinstance(verdict, Question):
            self._asked.set()

    async def accompany(self, hub: Hub) -> None:
        if isinstance(hub, HomeAssistant):
            taps = hub.connection.subscribed("subscribe_events", event_type="mobile_app_notification_action")
            async with taps as events, asyncio.TaskGroup() as group:
                group.create_task(self._keep_asking(hub))
                async for event in events:
                    await self._tapped(hub, event)

    async def _keep_asking(self, hub: HomeAssistant) -> None:
        while True:
            self._asked.clear()
            waiting = open_questions(self._resident.state, clock.now())
            self._sent = {
                each.serial: self._sent[each.serial] for each in waiting if each.serial in self._sent
            }
            for question in waiting:
                if question.serial not in self._sent and (person := question.proposal.person):
                    self._sent[question.serial] = secrets.token_hex(8)
                    try:
                        for service in await services_for(hub, person):
                            await hub.call("notify", service, self.message(question))
                    except HubError as error:
                        _log.warning("The question is only on the page: %s", error)
            await self._asked.wait()

    def message(self, question: Question) -> Json:
        home, proposal, secret = self._resident.state.home, question.proposal, self._sent[question.serial]
        deed = Wording(home).deed(proposal.thing, proposal.value)
        locked = {"authenticationRequired": True} if is_guarded(home, home.by_id[proposal.thing]) else {}
        buttons = [
            {"action": f"HABITUDE_YES_{secret}", "title": "Yes"} | locked,
            {"action": f"HABITUDE_NO_{secret}", "title": "No"},
        ]
        return {
            "title": "habitude",
            "message": f"{deed[0].upper()}{deed[1:]}? {proposal.reason}",
            "data": {"tag": f"habitude-{proposal.thing}", "timeout": OPEN_FOR // 1000, "actions": buttons},
        }

    async def _tapped(self, hub: HomeAssistant, event: Json) -> None:
        button, _, secret = str(event["data"].get("action")).rpartition("_")
        serial = next((serial for serial, each in self._sent.items() if each == secret), None)
        if serial is None or button not in ("HABITUDE_YES", "HABITUDE_NO"):
            return
        user = hub.users.get(event["context"].get("user_id"))
        # It may have been answered on the page, or have expired. A failed command is journalled as such.
        with suppress(HabitudeError):
            yes = button == "HABITUDE_YES"
            if command := answer(self._resident.state, serial, yes, clock.now(), user.name if user else None):
                await self._resident.send(command)
        self._resident.changes.announce()


async def notify_questions(resident: Resident) -> None:
    notifications = Notifications(resident)
    resident.listeners.append(notifications.hear)
    resident.link.companions.append(notifications.accompany)


async def services_for(hub: HomeAssistant, person: str) -> list[str]:
    """The phones that a person is tracked by, or the one service that is named as notify.NAME."""
    if person.startswith(_NOTIFY):
        return [person.removeprefix(_NOTIFY)]
    offered = (await hub.connection.call("get_services")).get("notify", {})
    phones = [
        f"mobile_app_{tracker.partition('.')[2]}"
        for each in await hub.connection.call("get_states")
        if each["entity_id"].startswith("person.")
        and person.casefold() in (each["entity_id"], each["attributes"].get("friendly_name", "").casefold())
        for tracker in each["attributes"].get("device_trackers", ())
    ]
    if found := [phone for phone in phones if phone in offered]:
        return found
    raise HubError(f"{quoted(person)} has no phone in Home Assistant. Name one, as notify.mobile_app_NAME.")
