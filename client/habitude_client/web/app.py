"""The page and the API of one resident."""

import importlib
import pkgutil
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer

from habitude_base.web.app import make_app
from habitude_base.web.logins import Login, Visitor, digest_of
from habitude_base.web.site import Ingress, Site
from habitude_client.home.history_table import LARGEST_FILE
from habitude_client.service.resident import Resident
from habitude_client.state.tokens import read_tokens
from habitude_client.web import views
from habitude_client.web.filters import Filters
from habitude_client.web.view import Said, View

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Said, "description": meaning}
    for status, meaning in {
        400: "The request cannot be read.",
        401: "The token is missing or wrong.",
        403: "This is for the administrator, or the request came from another site.",
        404: "There is no such thing.",
        409: "The node refuses, and says why.",
        413: "The request is too large.",
        422: "A field is missing, unknown or of the wrong type.",
        507: "The disk is full or the journal is damaged.",
    }.items()
}


def make_page(resident: Resident, host_names: Iterable[str] = (), ingress: Ingress | None = None) -> FastAPI:
    state, found = resident.state, _views()

    async def logins() -> list[Login]:
        tokens = read_tokens(state.folder)
        return [Login(digest_of(each.secret), Visitor(each.administrator, each.person)) for each in tokens]

    site = Site(
        title="habitude",
        id=state.journal.setting("id")[:8],
        folder=Path(__file__).parent,
        logins=logins,
        login_hint="habitude page",
        links=[view.link for view in found if view.link],
        host_names=frozenset(host_names),
        ingress=ingress,
        uploads={"/api/import": LARGEST_FILE},
    )
    app = make_app(
        site,
        version=metadata.version("habitude"),
        summary="One home's node. Send a token from `habitude page` as a bearer.",
        openapi_url="/api/openapi.json",
        generate_unique_id_function=lambda route: f"{''.join(route.tags)}_{route.name.strip('_')}",
    )
    app.state.resident = resident
    app.state.templates.filters |= Filters(state).by_name()
    # The door has checked the token by now. This only describes it.
    bearer = Security(HTTPBearer(auto_error=False))
    for view in found:
        app.include_router(view.pages)
        app.include_router(view.api, dependencies=[bearer], responses=_REFUSALS)
    return app


def _views() -> list[View]:
    modules = pkgutil.iter_modules(views.__path__, f"{views.__name__}.")
    return sorted((importlib.import_module(each.name).view for each in modules), key=lambda view: view.place)
