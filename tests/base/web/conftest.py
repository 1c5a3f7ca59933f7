from dataclasses import dataclass, field

import pytest
from fastapi import Request

from habitude_base.errors import HabitudeError
from habitude_base.web.app import FOR_ADMINISTRATOR, make_app
from habitude_base.web.logins import Login, Visitor, digest_of
from habitude_base.web.rendering import render
from habitude_base.web.site import Ingress, Link, Site
from tests.browsing import served

NOTES = """
{% extends "base.html" %}{% set live = 0.1 %}{% block title %}Notes{% endblock %}
{% block content %}
<ul>{% for note in notes %}<li id="note-{{ note }}"><button>{{ note }}</button></li>{% endfor %}</ul>
<form action="{{ root }}/notes" method="post" data-done="Noted.">
  <label>Note <input name="text"></label><button>Add</button><button data-confirm="Sure?">Ask</button>
</form>
{{ line_chart("Lengths", notes, {"<i>": notes | map("length") | list, "none": [none] * notes | length}) }}
{% endblock %}
"""


@dataclass
class Note:
    text: str


@dataclass
class Notebook:
    """A small site."""

    address: str = ""
    notes: list = field(default_factory=list)
    posts: list = field(default_factory=list)
    """Of each note that was sent: whether it had a cookie, and the status of the answer."""
    tokens: dict = field(default_factory=lambda: {"boss": True, "guest": False})


@pytest.fixture
def ingress_address():
    return "192.0.2.1"


@pytest.fixture
def notebook(tmp_path, ingress_address):
    book = Notebook()
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates" / "notes.html").write_text(NOTES)

    async def logins():
        return [Login(digest_of(token), Visitor(boss)) for token, boss in book.tokens.items()]

    async def proxied(user):
        return Visitor(user == "owner", user)

    links, ingress = [Link("/", "Notes", "M4 4h16")], Ingress(ingress_address, proxied)
    app = make_app(Site("Notebook", "n", tmp_path, logins, "hint", links, frozenset({"Pi.lan"}), ingress))

    @app.get("/")
    async def show(request: Request):
        return render(request, "notes.html", notes=book.notes)

    @app.post("/notes", dependencies=[FOR_ADMINISTRATOR])
    async def add(note: Note):
        if note.text in book.notes:
            raise HabitudeError("That is noted already.")
        book.notes.append(note.text)

    @app.middleware("http")
    async def witness(request, answer):
        response = await answer(request)
        if request.url.path == "/notes":
            book.posts.append(("cookie" in request.headers, response.status_code))
        return response

    with served(app) as book.address:
        yield book
