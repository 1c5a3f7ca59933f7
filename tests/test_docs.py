"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from habitude.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = typer.main.get_command(app)


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def command_lines(page):
    lines = [line.removeprefix("$ ") for block in blocks(page, "sh|console") for line in block.splitlines()]
    return [
        shlex.split(line.rstrip("\\"), comments=True)[1:] for line in lines if line.startswith("habitude ")
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_their_options_exist(page):
    for words in command_lines(page):
        command = COMMANDS
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        assert command is not COMMANDS
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}


def test_every_command_and_page_is_listed():
    names = [
        *COMMANDS.commands.keys() - {"server"},
        *(f"server {n}" for n in COMMANDS.commands["server"].commands),
    ]
    assert [name for name in names if f"`{name}`" not in (ROOT / "docs/commands.md").read_text()] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_help_has_every_command_once_and_cuts_none_short(habitude):
    shown = habitude("--help").out
    assert sorted(re.findall(r"^  (\w+)  ", shown, re.MULTILINE)) == sorted(COMMANDS.commands)
    assert "..." not in shown.partition("\n")[2]
    assert habitude("sugest").err.count("Did you mean") == 1


@pytest.mark.usefixtures("beside_the_examples")
def test_the_readmes_example_runs(habitude, tmp_path):
    ran = [habitude(*words) for words in command_lines(PAGES[0]) if "example" in words]
    assert [each.code for each in ran] == [0, 0, 0, 0]
    assert "light." in ran[2].out
    assert list(tmp_path.glob("*.html"))


@pytest.mark.usefixtures("beside_the_examples")
def test_the_python_examples_run(capsys):
    for example in blocks(ROOT / "docs/python.md", "python"):
        exec(example, {})
    suggestion, losses = capsys.readouterr().out.splitlines()
    first, last = map(float, losses.split(" to "))
    assert suggestion.startswith("light.entrance_1 off")
    assert last < first / 10
