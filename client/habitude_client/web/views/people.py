"""Who may use the page, and which of the hub's users and automations are people."""

from dataclasses import dataclass

from fastapi import Request, Response

from habitude_base.web.logins import Visitor
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.state import marks, tokens
from habitude_client.state.marks import Mark
from habitude_client.state.recent import recent_changes
from habitude_client.web.fields import Fields, Text
from habitude_client.web.view import Running, Said, View

_ICON = "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.2 3.2 0 0 1 0 6m2 4.2a6 6 0 0 1 3.5 5.3"
view = View("people", Link("/people", "People", _ICON, for_administrator=True), place=80)

_CHANGES_SEARCHED = 500


class Someone(Fields):
    """Without a name, the login that residents share."""

    person: Text | None = None


@dataclass(frozen=True)
class Key:
    token: str


class Marking(Fields):
    """Without a mark, the hub's word counts again."""

    name: Text
    mark: Mark | None = None


@view.api.get("/logins")
async def logins(resident: Running) -> list[Visitor]:
    return [Visitor(each.administrator, each.person) for each in tokens.read_tokens(resident.state.folder)]


@view.api.post("/logins")
async def admit(resident: Running, someone: Someone) -> Key:
    """A resident's token. It opens nothing of history, consent or sharing."""
    return Key(tokens.token_for(resident.state.folder, administrator=False, person=someone.person).secret)


@view.api.post("/logins/revoke")
async def revoke(resident: Running, someone: Someone) -> Said:
    tokens.revoke(resident.state.folder, someone.person)
    return Said("That login has ended.")


@view.api.get("/marks")
async def marked(resident: Running) -> dict[str, Mark]:
    return marks.marks(resident.state)


@view.api.post("/marks")
async def mark(resident: Running, marking: Marking) -> Said:
    """Say that one of the hub's users or automations is a person or a machine. It holds for the past too."""
    marks.mark(resident.state, marking.name, marking.mark)
    return Said("Saved.")


@view.pages.get("/people")
async def page(request: Request, resident: Running) -> Response:
    given = await marked(resident)
    seen = {
        each.by.casefold(): each.by for each in recent_changes(resident.state, _CHANGES_SEARCHED) if each.by
    }
    names = sorted(({name: name for name in given} | seen).items())
    doers = [(name, given.get(folded)) for folded, name in names]
    return render(request, "people.html", logins=await logins(resident), doers=doers)
