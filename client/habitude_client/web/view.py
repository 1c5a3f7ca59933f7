"""What a view is made of. Its routes are `async`, since the state may be used only from the loop."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import wraps
from typing import Annotated, Any, get_type_hints

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from habitude_base.errors import unknown
from habitude_base.plain import plain
from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.logins import Visitor
from habitude_base.web.site import Link
from habitude_client.service.resident import Resident
from habitude_client.web.fields import Fields
from habitude_client.web.shapes import shape_of


async def _resident(request: Request) -> Resident:
    resident: Resident = request.app.state.resident
    return resident


async def _visitor(request: Request) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


Running = Annotated[Resident, Depends(_resident)]
Visiting = Annotated[Visitor, Depends(_visitor)]


@dataclass(frozen=True)
class Said:
    """One line for a person. The page shows it, and every refusal has this form."""

    message: str


@dataclass(frozen=True)
class Caution:
    """Nothing has been done. Send the request again with `confirmed`."""

    question: str


class _Call(APIRoute):
    """Renders a result as `--json` does, and describes it by the endpoint's return annotation."""

    def __init__(self, path: str, endpoint: Callable[..., Awaitable[Any]], **options: Any) -> None:
        if not hasattr(endpoint, "__wrapped__"):
            returned = get_type_hints(endpoint)["return"]
            if not (isinstance(returned, type) and issubclass(returned, Response)):
                endpoint = _rendered(endpoint, options.get("status_code") or 200)
                options["response_model"] = shape_of(returned)
        super().__init__(path, endpoint, **options)


def _rendered(endpoint: Callable[..., Awaitable[Any]], status: int) -> Callable[..., Awaitable[Response]]:
    @wraps(endpoint)
    async def call(**arguments: Any) -> Response:
        return JSONResponse(plain(await endpoint(**arguments)), status)

    signature = inspect.signature(endpoint)
    call.__signature__ = signature.replace(  # type: ignore[attr-defined]
        parameters=[_optional_if_all_its_fields_are(each) for each in signature.parameters.values()]
    )
    return call


def _optional_if_all_its_fields_are(parameter: inspect.Parameter) -> inspect.Parameter:
    """So that `POST resume` needs no body."""
    body, named = parameter.annotation, parameter.replace(kind=parameter.KEYWORD_ONLY)
    is_body = isinstance(body, type) and issubclass(body, Fields)
    if is_body and not any(field.is_required() for field in body.model_fields.values()):
        return named.replace(default=Body(default_factory=body))
    return named


async def _understood_whole(request: Request) -> None:
    """FastAPI drops an unknown parameter and takes null for no body, and `do` would then switch anything."""
    route: APIRoute = request.scope["route"]
    if route.body_field and (await request.body()).strip() == b"null":
        raise HTTPException(422, "The body must be a JSON object, not null.")
    known = [each.alias for each in route.dependant.query_params]
    for name in request.query_params:
        if name not in known:
            where = "" if known else ". This call takes none in its address"
            raise HTTPException(422, f"The address has an {unknown('parameter', name, known)}{where}.")


class View:
    """Unless its link is for everyone, its pages are the administrator's, and unless `open_api` its calls."""

    def __init__(
        self, name: str, link: Link | None = None, place: int = 50, *, open_api: bool = False
    ) -> None:
        self.link, self.place = link, place
        """Views are in the navigation by their places. The first four are a phone's tabs."""
        closed = [] if link and not link.for_administrator else [FOR_ADMINISTRATOR]
        self.pages = APIRouter(include_in_schema=False, dependencies=closed)
        self.api = APIRouter(
            prefix="/api",
            tags=[name],
            route_class=_Call,
            dependencies=[*([] if open_api else closed), Depends(_understood_whole)],
        )
