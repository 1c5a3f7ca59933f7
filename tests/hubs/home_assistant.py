"""A real Home Assistant, whose entities are the made-up Zigbee devices on a real broker."""

import itertools
import json
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import yaml
from websockets.sync.client import connect

from habitude_client.hubs.access import Access, HubKind
from tests.hubs import zigbee
from tests.hubs.programs import INSTALLED, PATIENCE, missing, require, until
from tests.servers import Process

_ISOLATE = ["unshare", "--net", "--map-root-user"]
_CLIENT = "http://127.0.0.1/"
_SETTINGS = """
homeassistant: {name: Flat, time_zone: Europe/Berlin, latitude: 52.5, longitude: 13.4, country: DE}
recorder:
history:
logbook:
conversation:
mobile_app:
automation: !include automations.yaml
script: !include scripts.yaml
input_button: {bedside: {name: Bedside}}
input_select: {house: {name: House, options: [Away, Home]}}
light:
  - {platform: group, name: Study lights, unique_id: study, entities: [light.study_desk, light.study_shelf]}
scene:
  - {id: evening, name: Evening, entities: {light.hall_lamp: "on", light.kitchen_ceiling: "on"}}
"""


class HomeAssistant(Process):
    """Its administrator is called Resident. It can be stopped and started again at the same address."""

    def __init__(self, folder, broker, bridge):
        self.python = require(INSTALLED / "home-assistant/bin/python", "run tests/hubs/install")
        require("ip", "apt-get install iproute2")
        if subprocess.run([require(_ISOLATE[0], "it needs Linux"), *_ISOLATE[1:], "true"]).returncode:
            missing("Home Assistant would scan the network, and no namespace can be made to stop it")
        self.folder, self.broker, self.bridge = folder, broker, bridge
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.token = None
        self._http = httpx.Client(base_url=self.url, trust_env=False, timeout=PATIENCE)
        (folder / "configuration.yaml").write_text(_SETTINGS)
        (folder / "automations.yaml").write_text("[]")
        (folder / "scripts.yaml").write_text("{}")

    @property
    def access(self):
        return Access(HubKind.HOME_ASSISTANT, self.url, secret=self.token)

    def start(self):
        script, descriptor = Path(__file__).with_name("isolated.py"), self.listener.fileno()
        with (self.folder / "output.log").open("a") as log:
            self.process = subprocess.Popen(
                [*_ISOLATE, self.python, "-P", script, str(descriptor), self.broker.socket, self.folder],
                pass_fds=[descriptor],
                stdout=log,
                stderr=log,
            )
        first = self.token is None
        if first:
            self._onboard()
        until(lambda: self._get("/api/config").get("state") == "RUNNING", self.log)
        if first:
            self._furnish()
        lights = ("light.study_lights", "light.hall_lamp", "light.kitchen_ceiling")
        until(lambda: all(self.value(id) in ("on", "off") for id in lights), self.log)

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)

    def log(self):
        return (self.folder / "output.log").read_text()[-3000:]

    def ask(self, type, token=None, **fields):
        """The result of a websocket command."""
        with connect(
            f"ws{self.url[4:]}/api/websocket", proxy=None, max_size=None, open_timeout=PATIENCE
        ) as link:
            link.recv()
            link.send(json.dumps({"type": "auth", "access_token": token or self.token}))
            link.recv()
            link.send(json.dumps({"id": 1, "type": type} | fields))
            answer = json.loads(link.recv(PATIENCE))
        assert answer["success"], answer
        return answer["result"]

    def call(self, action, token=None, **data):
        """As from the app: call("light.turn_on", entity_id="light.hall_lamp")."""
        domain, service = action.split(".")
        self.ask("call_service", token, domain=domain, service=service, service_data=data)

    def state(self, entity):
        return self._get(f"/api/states/{entity}")

    def value(self, entity):
        return self.state(entity).get("state")

    def set_state(self, entity, value, **attributes):
        self.post(f"/api/states/{entity}", {"state": value, "attributes": attributes})

    def remove_state(self, entity):
        self._http.delete(f"/api/states/{entity}", headers=self._headers())

    def is_heard(self, event):
        return any(each["event"] == event for each in self._get("/api/events"))

    def automate(self, automations):
        """Replace all automations, with a list or with YAML."""
        text = automations if isinstance(automations, str) else yaml.safe_dump(automations)
        (self.folder / "automations.yaml").write_text(text)
        self.call("automation.reload")

    def add_user(self, name, administrator=False):
        """Their token, which lasts half an hour."""
        group = "system-admin" if administrator else "system-users"
        user = self.ask("config/auth/create", name=name, group_ids=[group])["user"]["id"]
        login = {"username": name.lower().replace(" ", ""), "password": "for tests"}
        self.ask("config/auth_provider/homeassistant/create", user_id=user, **login)
        begun = {"client_id": _CLIENT, "handler": ["homeassistant", None], "redirect_uri": _CLIENT}
        flow = self.post("/auth/login_flow", begun)["flow_id"]
        return self._redeem(self.post(f"/auth/login_flow/{flow}", login | {"client_id": _CLIENT})["result"])

    def _get(self, path):
        assert self.process.poll() is None, self.log()
        with suppress(httpx.TransportError):
            answer = self._http.get(path, headers=self._headers())
            return answer.json() if answer.is_success else {}
        return {}

    def post(self, path, body):
        answer = self._http.post(path, json=body, headers=self._headers())
        assert answer.is_success, answer.text
        return answer.json()

    def _headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def _redeem(self, code):
        form = {"grant_type": "authorization_code", "code": code, "client_id": _CLIENT}
        return self._http.post("/auth/token", data=form).json()["access_token"]

    def _onboard(self):
        until(lambda: self._get("/api/onboarding"), self.log)
        owner = {"name": "Resident", "username": "resident", "password": "for tests", "language": "en"}
        brief = self._redeem(self.post("/api/onboarding/users", owner | {"client_id": _CLIENT})["auth_code"])
        self.token = self.ask("auth/long_lived_access_token", brief, client_name="tests", lifespan=1)

    def _furnish(self):
        flow = self.post("/api/config/config_entries/flow", {"handler": "mqtt"})
        sections = {each["name"]: {} for each in flow["data_schema"] if each.get("type") == "expandable"}
        sections = {name: {"set_client_cert": False, "set_ca_cert": "off"} for name in sections}
        made = self.post(
            f"/api/config/config_entries/flow/{flow['flow_id']}",
            {"broker": "127.0.0.1", "port": 1883} | sections,
        )
        assert made["type"] == "create_entry", made
        ids = list(itertools.starmap(self._describe, self.bridge.devices.items()))
        until(lambda: all(self.value(id) not in (None, "unavailable") for id in ids), self.log)
        self.ask("config/entity_registry/update", entity_id="light.study_lights", area_id="study")

    def _describe(self, name, sort):
        """Tell Home Assistant of a device, through MQTT discovery as zigbee2mqtt does."""
        topic, slug = f"{self.bridge.base}/{name}", name.lower().replace("/", "_").replace(" ", "_")
        domain, settings = _entity(topic, sort)
        settings |= {
            "name": None,
            "unique_id": slug,
            "default_entity_id": f"{domain}.{slug}",
            "device": {
                "identifiers": [slug],
                "name": name.split("/")[1],
                "suggested_area": name.split("/")[0],
            },
            "availability": [{"topic": f"{topic}/availability", "value_template": "{{ value_json.state }}"}],
        }
        self.bridge.client.publish(f"homeassistant/{domain}/{slug}/config", json.dumps(settings), retain=True)
        return f"{domain}.{slug}"


def _entity(topic, sort):
    def reading(field):
        return {"state_topic": topic, "value_template": f"{{{{ value_json.{field} }}}}"}

    def setting(**words):
        return (
            reading("state")
            | {"command_topic": f"{topic}/set", "command_template": '{"state": "{{ value }}"}'}
            | words
        )

    match sort:
        case zigbee.LIGHT:
            topics = {"state_topic": topic, "command_topic": f"{topic}/set"}
            return "light", topics | {"schema": "json", "brightness": True, "brightness_scale": 254}
        case zigbee.SWITCH:
            return "switch", setting(device_class="outlet")
        case zigbee.LOCK:
            return "lock", setting(state_locked="LOCK", state_unlocked="UNLOCK")
        case zigbee.COVER:
            orders = {f"payload_{word}": json.dumps({"state": word.upper()}) for word in ("open", "close")}
            states = {"state_open": "OPEN", "state_closed": "CLOSE", "device_class": "blind"}
            return "cover", reading("state") | orders | states | {"command_topic": f"{topic}/set"}
        case zigbee.THERMOSTAT:
            settings = {"modes": ["off", "heat"]}
            for part, field, value in (
                ("mode", "system_mode", '"{{ value }}"'),
                ("temperature", "occupied_heating_setpoint", "{{ value }}"),
            ):
                settings |= {
                    f"{part}_state_topic": topic,
                    f"{part}_state_template": f"{{{{ value_json.{field} }}}}",
                    f"{part}_command_topic": f"{topic}/set",
                    f"{part}_command_template": f'{{"{field}": {value} }}',
                }
            return "climate", settings
        case zigbee.MOTION:
            words = {"payload_on": True, "payload_off": False, "device_class": "motion"}
            return "binary_sensor", reading("occupancy") | words
        case zigbee.ILLUMINANCE:
            return "sensor", reading("illuminance") | {
                "device_class": "illuminance",
                "unit_of_measurement": "lx",
            }
        case zigbee.BUTTON:
            events = {"event_types": ["single", "double"], "value_template": '{"event_type": "{{ value }}"}'}
            return "event", events | {"state_topic": f"{topic}/action"}
