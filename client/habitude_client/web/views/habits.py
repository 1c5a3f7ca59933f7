"""Habits: each as a sentence with its record, what it is allowed to do, and when they all keep still."""

from dataclasses import replace
from typing import Literal

from fastapi import Request, Response

from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.acting import modes
from habitude_client.acting.modes import Manners, Mode
from habitude_client.assistant import exporting
from habitude_client.assistant.exporting import Exported
from habitude_client.habits import book
from habitude_client.habits.book import Book, Shown
from habitude_client.habits.choices import Choice
from habitude_client.hubs.access import HubKind, read_access
from habitude_client.service import clock
from habitude_client.service.habits import progress_of, ready_watcher, watcher_of
from habitude_client.web.fields import Count, Fields, Flag, Text
from habitude_client.web.view import Running, View, Visiting

_ICON = "M17 3l3 3-3 3M4 12v-1a5 5 0 0 1 5-5h11M7 21l-3-3 3-3m13-3v1a5 5 0 0 1-5 5H4"

view = View("habits", Link("/habits", "Habits", _ICON), place=15)


class Decision(Fields):
    choice: Literal["watch", "ask", "act", "dismissed"]


class Handover(Fields):
    install: Flag = False


class Occasion(Fields):
    mode: Mode


class NewManners(Fields):
    """What is left out stays as it is. Empty quiet hours, or an empty person to ask, are none."""

    quiet_hours: Text | None = None
    questions_a_day: Count | None = None
    ask: Text | None = None


@view.api.get("/habits")
async def habits(resident: Running, visitor: Visiting, everything: bool = False) -> Book:
    """Other residents than the administrator see only those that ask or act, and not when they fired."""
    found = book.book(resident.state, ready_watcher(resident), everything=everything)
    if visitor.administrator:
        return found
    allowed = (replace(each, fired=()) for each in found.habits if each.choice in (Choice.ASK, Choice.ACT))
    return Book(tuple(allowed), 0, None, (), found.manners, None)


@view.api.post("/habits/{id}/choice", dependencies=[FOR_ADMINISTRATOR])
async def choose(resident: Running, id: str, decision: Decision) -> Shown:
    return book.decide(resident.state, ready_watcher(resident), id, Choice(decision.choice))


@view.api.post("/habits/{id}/export", dependencies=[FOR_ADMINISTRATOR])
async def export(resident: Running, id: str, handover: Handover) -> Exported:
    """As a Home Assistant automation, which `install` writes straight into the hub. Our copy stops."""
    if handover.install:
        return await exporting.install(resident.state, ready_watcher(resident), id)
    return exporting.export(resident.state, ready_watcher(resident), id)


@view.api.post("/habits/mode")
async def set_mode(resident: Running, occasion: Occasion) -> Manners:
    """Any resident may say that the household is home, is away or has guests."""
    return modes.change_manners(resident.state, clock.now(), occasion.mode)


@view.api.post("/habits/manners", dependencies=[FOR_ADMINISTRATOR])
async def set_manners(resident: Running, new: NewManners) -> Manners:
    """Quiet hours, the daily cap on questions, and whose phone they go to."""
    return modes.change_manners(
        resident.state, clock.now(), None, new.quiet_hours, new.questions_a_day, new.ask
    )


@view.pages.get("/habits")
async def page(request: Request, resident: Running, visitor: Visiting, everything: bool = False) -> Response:
    state, access = resident.state, read_access(resident.state.folder)
    return render(
        request,
        "habits.html",
        book=await habits(resident, visitor, everything) if watcher_of(resident) else None,
        searched=progress_of(resident),
        manners=modes.manners(state),
        everything=everything,
        days=book.DAYS_SHOWN,
        can_install=access is not None and access.kind is HubKind.HOME_ASSISTANT,
    )
