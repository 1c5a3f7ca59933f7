"""The service on a real broker: signals, other processes, a full disk and a clock that moves."""

import asyncio
import json
import resource
import signal
import sys
from pathlib import Path

import pytest

from benchmarks import year
from habitude_client.acting.consent import Consent, give_consent
from habitude_client.acting.proposal import Proposal
from habitude_client.home.events import Cause, Event
from habitude_client.service import clock
from habitude_client.state.folder import State
from tests.hubs.programs import until
from tests.hubs.service import Run, Service

LAMP, MOTION = "light.hall_lamp", "binary_sensor.hall_motion"
HOUR = 3_600_000


def last(folder, thing):
    with State.open(folder) as state:
        return [event for event in state.journal.events() if event.thing == thing][-1]


class MotionLight:
    def see(self, event):
        return [Proposal(LAMP, "on", "test", "There is motion.")] if event[1:3] == (MOTION, "on") else []

    def tick(self, now):
        return []


class Broken(MotionLight):
    def see(self, event):
        raise ZeroDivisionError


async def propose(resident):
    give_consent(resident.state, "test", Consent.ACT)
    resident.proposers += [Broken(), MotionLight()]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc and limits another process")
def test_the_command_stays_small_outlives_a_full_disk_and_stops_on_a_signal(mqtt_node, bridge, habitude):
    node = ["--state", mqtt_node]
    with Run(mqtt_node, "--listen", "127.0.0.1:0") as run:
        assert "Another process is running" in habitude("run", "--no-page", *node).err
        done = json.loads(habitude("do", "--kind", "light", "--room", "hall", "--json", *node).out)
        assert done["proposal"]["thing"] == LAMP
        until(lambda: last(mqtt_node, LAMP)[2:4] == ("on", Cause.HABITUDE))
        loaded = Path(f"/proc/{run.process.pid}/maps").read_text()
        assert ("numpy" in loaded, "torch" in loaded, "grpc" in loaded) == (True, False, False)

        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(run.process.pid, resource.RLIMIT_FSIZE, (4000, limits[1]))
        bridge.report("Hall/Lamp", state="OFF")
        until(lambda: "Cannot use" in run.log(), run.log)
        resource.prlimit(run.process.pid, resource.RLIMIT_FSIZE, limits)
        until(lambda: last(mqtt_node, LAMP).value == "off", run.log)

        run.process.send_signal(signal.SIGINT)
        assert run.process.wait() == 0
    assert run.log().endswith("Stopped.\n")
    assert "Traceback" not in run.log()


def test_it_acts_with_consent_past_a_broken_proposer_and_does_not_learn_from_that(mqtt_node, bridge, caplog):
    with Service(mqtt_node, propose) as service:
        bridge.report("Hall/Motion", occupancy=True)
        assert service.wait_for(LAMP, "on").cause is Cause.HABITUDE
        assert service.state.learner().actions == 0
    assert caplog.text.count("Broken failed.") == 1


def test_with_the_clock_set_back_it_journals_in_order_and_does_nothing(mqtt_node, bridge, caplog):
    with State.open(mqtt_node) as state:
        state.journal.append(Event(clock.now() + HOUR, "sensor.hall_lux", "100"))
    with Service(mqtt_node, propose) as service:
        bridge.report("Hall/Motion", occupancy=True)
        for value in ("on", "off"):
            bridge.report("Study/Desk", state=value.upper())
            service.wait_for("light.study_desk", value)
        assert service.state.learner().actions == 2
        assert service.state.journal.rewritten(0)[1] is None
        until(lambda: "which this machine's clock has not" in caplog.text)
    assert not bridge.commands


def test_with_the_clock_set_forward_what_the_hub_says_is_too_old_to_act_on(mqtt_node, bridge, monkeypatch):
    with Service(mqtt_node, propose) as service:
        monkeypatch.setattr(clock, "now", lambda now=clock.now: now() + HOUR)
        bridge.report("Hall/Motion", occupancy=True)
        service.wait_for(MOTION, "on")
        bridge.report("Study/Desk", state="ON")
        service.wait_for("light.study_desk", "on")
    assert not bridge.commands


def test_chatty_sensors_leave_a_small_journal_and_nothing_else_grows(tmp_path):
    samples = []
    asyncio.run(year.live(tmp_path, 15, 8, 4, samples.append))
    early, late = samples
    assert early.events < late.events < late.reports / 10
    assert 0 < early.questions < late.questions < late.commands
    assert late.other_files < 1.5 * early.other_files
    assert late.tasks <= early.tasks + 1


def test_do_without_a_hub_says_so(state, habitude):
    assert "This node has no hub" in habitude("do", "--state", state.folder).err
