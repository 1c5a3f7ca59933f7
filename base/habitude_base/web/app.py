"""A site's application, ready for its own routes: behind the door, with a login, and with plain errors."""

import time
from dataclasses import dataclass
from http import HTTPMethod
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.routing import Match

from habitude_base.errors import HabitudeError, StorageError, quoted
from habitude_base.web.door import Door
from habitude_base.web.logins import SESSION_SECONDS, by_token, open_session
from habitude_base.web.rendering import problem, render
from habitude_base.web.site import Site
from habitude_base.web.templating import SHARED, templates_in


def make_app(site: Site, **described: Any) -> FastAPI:
    """`described` goes to FastAPI. Its own pages of documentation are off, since they load from a CDN."""
    described = {"openapi_url": None} | described
    app = FastAPI(title=site.title, docs_url=None, redoc_url=None, redirect_slashes=False, **described)
    app.state.site, app.state.templates = site, templates_in(site.folder)
    app.state.templates.globals["site"] = site
    app.add_middleware(Door, site=site)
    app.include_router(_sessions)
    app.mount("/static/shared", StaticFiles(directory=SHARED / "static"))
    if (own := site.folder / "static").is_dir():
        app.mount("/static", StaticFiles(directory=own))
    for fault in (HabitudeError, HTTPException, RequestValidationError):
        app.add_exception_handler(fault, _explain)
    return app


async def _administrator(request: Request) -> None:
    if not request.state.visitor.administrator:
        raise HTTPException(403, "This is for the administrator only.")


FOR_ADMINISTRATOR = Depends(_administrator)
"""For the `dependencies` of a route or a router."""


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=405):
            return problem(request, 405, error.detail, {"allow": ", ".join(_methods_for(request))})
        case HTTPException():
            return problem(request, error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return problem(request, 422, _in_words(error))
    return problem(request, 507 if isinstance(error, StorageError) else 409, str(error))


def _in_words(error: RequestValidationError) -> str:
    # A misspelt field is also a missing one, and the spelling is what to mend.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    match first["type"], first["loc"]:
        case "json_invalid", (_, position):
            return f"The body is not valid JSON, from character {position + 1}."
        case _, ("body",):
            return "The body must be a JSON object, sent with `Content-Type: application/json`."
        case "extra_forbidden", (*_, name):
            return f"This call has no field {quoted(name)}."
    return f"{quoted(first['loc'][-1])}: {first['msg']}."


def _methods_for(request: Request) -> list[str]:
    """Starlette names only those of the first route that has the path."""
    if request.scope["path"].startswith("/static/"):
        return ["GET", "HEAD"]
    return [
        method
        for method in HTTPMethod
        if any(
            each.matches({**request.scope, "method": method})[0] is Match.FULL for each in request.app.routes
        )
    ]


_sessions = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class _Credential:
    token: str


@_sessions.get("/login")
async def _login_page(request: Request) -> Response:
    if request.state.proxied:
        return RedirectResponse(f"{request.state.root}/", 303)
    return render(request, "login.html")


@_sessions.post("/login", status_code=204)
async def _log_in(request: Request, response: Response, credential: _Credential) -> None:
    site: Site = request.app.state.site
    login = by_token(await site.logins(), credential.token)
    if login is None:
        raise HTTPException(401, "That is not the token. It may have been changed.")
    secure = request.headers.get("origin", "").startswith("https:")
    session = open_session(login, time.time())
    response.set_cookie(site.cookie, session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")


@_sessions.post("/logout", status_code=204)
async def _log_out(request: Request, response: Response) -> None:
    response.delete_cookie(request.app.state.site.cookie)
