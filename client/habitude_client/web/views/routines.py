"""Routines: each one drawn, with what it believes is going on, and what it is allowed to do."""

from fastapi import Request, Response
from markupsafe import Markup

from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.acting.consent import Consent
from habitude_client.routines import shelf
from habitude_client.routines.watching import Watched, watched
from habitude_client.service.routines import Routines
from habitude_client.web.fields import Fields
from habitude_client.web.view import Running, Said, View
lazy from habitude_client.routines.drawing import draw

view = View("routines", Link("/routines", "Routines", "M4 4h9v5H4zM11 15h9v5h-9zM7 9v8.5h4"), place=45)


class Allowance(Fields):
    """What is left out stays."""

    on: Consent | None = None
    off: Consent | None = None


@view.api.get("/routines")
async def routines(resident: Running) -> list[Watched]:
    """Each routine, and what it believes is going on."""
    running = Routines.of(resident) or Routines(resident.state)
    return [
        watched(each, running.following.get(each.id), running.problems.get(each.id))
        for each in shelf.kept(resident.state)
    ]


@view.api.post("/routines/{id}/consent", dependencies=[FOR_ADMINISTRATOR])
async def allow(resident: Running, id: str, consent: Allowance) -> shelf.Kept:
    """Let a routine watch, ask or act, when it would switch things on and when off."""
    return shelf.allow(resident.state, id, consent.on, consent.off)


@view.api.delete("/routines/{id}", dependencies=[FOR_ADMINISTRATOR])
async def remove(resident: Running, id: str) -> Said:
    return Said(f"Removed {shelf.remove(resident.state, id).name}.")


@view.pages.get("/routines")
async def page(request: Request, resident: Running) -> Response:
    running = Routines.of(resident) or Routines(resident.state)
    drawings = {
        id: Markup(draw(each.model.routine.root, each.controller.belief().tasks))
        for id, each in running.following.items()
    }
    return render(request, "routines.html", routines=await routines(resident), drawings=drawings)
