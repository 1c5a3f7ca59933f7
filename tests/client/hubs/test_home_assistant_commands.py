import pytest

from habitude_client.hubs.home_assistant.commands import calls_for
from habitude_client.hubs.hub import HubError

PAUSE, TURN_OFF, STOP, PLAY = 1, 256, 4096, 16384


@pytest.mark.parametrize(
    ("features", "value", "service"),
    [
        (PAUSE | PLAY | TURN_OFF, "off", "turn_off"),
        (PAUSE | PLAY, "off", "media_pause"),
        (PAUSE | PLAY, "on", "media_play"),
        (STOP | PLAY, "off", "media_stop"),
        (STOP | PLAY, "paused", "media_stop"),
    ],
)
def test_a_player_does_the_next_best_thing(features, value, service):
    [call] = calls_for("media_player.any", value, attributes={"supported_features": features})
    assert call.service == service


def test_a_heater_without_a_switch_is_turned_off_by_its_mode():
    attributes = {"supported_features": 3, "operation_list": ["eco", "Off"]}
    [call] = calls_for("water_heater.any", "off", attributes=attributes)
    assert (call.service, call.data) == ("set_operation_mode", {"operation_mode": "Off"})


@pytest.mark.parametrize(
    ("address", "attributes", "complaint"),
    [
        ("lock.any", {"supported_features": 0}, "It takes locked or unlocked.$"),
        ("cover.any", {"supported_features": 240}, "cannot be set to 'open'.$"),
        ("input_select.any", {"options": ["Home", "Away"]}, "It takes Home or Away.$"),
    ],
)
def test_what_an_entity_cannot_do_is_refused_with_what_it_can(address, attributes, complaint):
    with pytest.raises(HubError, match=complaint):
        calls_for(address, "open", attributes=attributes)
