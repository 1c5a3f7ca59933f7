"""The situations that a home keeps coming back to, and the levels that are liked at each hour."""

from fastapi import Request, Response

from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.deciding.levels import Preference
from habitude_client.habits import naming
from habitude_client.habits.naming import Overview
from habitude_client.service.habits import progress_of, ready_watcher, watcher_of
from habitude_client.web.fields import Fields, Text
from habitude_client.web.view import Running, View

_ICON = "M6 4a3 3 0 1 0 .01 0M18 6a3 3 0 1 0 .01 0M11 15a3 3 0 1 0 .01 0M9 7.5l6 1M7 10l2.7 5M16 11l-3 5"

view = View("situations", Link("/situations", "Situations", _ICON, for_administrator=True), place=43)


class Naming(Fields):
    name: Text


@view.api.get("/situations")
async def situations(resident: Running) -> Overview:
    return naming.overview(resident.state, ready_watcher(resident))


@view.api.post("/situations/{id}/name")
async def rename(resident: Running, id: str, given: Naming) -> Overview:
    """An empty name takes it back."""
    return naming.name_situation(resident.state, ready_watcher(resident), id, given.name)


@view.api.get("/levels")
async def levels(resident: Running) -> list[Preference]:
    """The brightness, colour temperature, set point, volume and channel, by hour and person."""
    return ready_watcher(resident).levels.preferences()


@view.pages.get("/situations")
async def page(request: Request, resident: Running) -> Response:
    ready = watcher_of(resident) is not None
    return render(
        request,
        "situations.html",
        overview=await situations(resident) if ready else None,
        preferences=await levels(resident) if ready else [],
        searched=progress_of(resident),
        longest=naming.LONGEST_NAME,
    )
