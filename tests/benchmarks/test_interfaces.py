"""The tables of features name what exists, so that a renaming is noticed before `make bench` runs."""

import typer

from benchmarks.interfaces import node_commands, node_http, server
from habitude.cli import app
from habitude_client.service.resident import Resident
from habitude_client.web.app import make_page


def test_every_command_that_is_timed_exists_with_its_options():
    for step in (*node_commands.MAKING, *node_commands.USING, *server.COMMANDS):
        command, words = typer.main.get_command(app), step.partition(",")[0].split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in each.opts}
        assert {word for word in words if word.startswith("--")} <= known, step


def test_every_call_that_is_timed_exists(state):
    timed = {call.partition(",")[0] for call, _ in (*node_http.MAKING, *node_http.CHANGING)}
    assert timed <= set(node_http.all_calls(make_page(Resident(state)).openapi()))
