"""Invites, made one for each line of labels."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_server import audit, invites
from habitude_server.dashboard.access import ROWS, OpenStore, Typed

LINK = Link("/invites", "Invites", "M3 6h18v12H3zM3 7l9 6 9-6")
router = APIRouter()


@dataclass(frozen=True)
class Order:
    labels: str = ""
    count: Annotated[int, Field(ge=1)] = 1
    uses: Annotated[int, Field(ge=1, le=10**9)] = 1
    days: Annotated[float, Field(gt=0, le=3650)] = 7


@router.get(LINK.path)
async def show(request: Request, store: OpenStore, find: Typed = "") -> Response:
    wanted = find.strip().casefold()
    found = [
        each for each in await invites.open_invites(store) if wanted in f"{each.id} {each.label}".casefold()
    ]
    return render(request, "invites.html", invites=found[:ROWS], unshown=len(found[ROWS:]), find=find)


@router.post(LINK.path)
async def make(store: OpenStore, order: Order) -> dict[str, str]:
    labels = invites.numbered([line for line in order.labels.splitlines() if line.strip()], order.count)
    made = await invites.make_invites(store, labels, order.uses, timedelta(order.days), audit.DASHBOARD)
    message = f"Copy them now. They are not shown again. {made[0].warning}".rstrip()
    return {"invites": "\n".join(map(str, made)), "message": message}


@router.delete("/invites/{invite}", status_code=204)
async def void(store: OpenStore, invite: str) -> None:
    await invites.void_invite(store, invite, audit.DASHBOARD)
