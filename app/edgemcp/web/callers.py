"""Who is behind a request, and the refusals that come before any call."""

import re
from contextlib import suppress
from typing import Any

from aiohttp import BasicAuth, web

from edgemcp.access import Caller
from edgemcp.errors import EdgeError
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.web.origin import client_address, reached_at, refuse_foreign_origin


def administrator(request: web.Request, way: str, *, is_person: bool = False) -> Caller:
    """The camera's proxy has checked the login, and passes its header on. It names the user in no other way."""
    header = request.headers.get("Authorization", "") if "X-Forwarded-For" in request.headers else ""
    digest = re.match(r'Digest (?:.*[\s,])?username="([^"]*)"', header)
    user = digest[1] if digest else ""
    with suppress(ValueError):
        user = BasicAuth.decode(header).login
    name = ":".join(filter(None, (way, "".join(filter(str.isprintable, user[:64])))))
    return Caller(name, client_address(request, proxied=True), reached_at(request, proxied=True), is_person=is_person)


async def note(
    dispatcher: Dispatcher, request: web.Request, what: str, facts: dict[str, Any], outcome: str = "ok"
) -> None:
    """What an administrator does is audited too."""
    await dispatcher.audit.record("admin", administrator(request, "console"), what, facts, outcome)


def charge_request(dispatcher: Dispatcher, caller: Caller) -> None:
    try:
        dispatcher.limits.requests.charge(caller.identity)
    except EdgeError as error:
        dispatcher.audit.count_refusal(caller, error.code, error.message)
        raise


def refuse_origin(dispatcher: Dispatcher, request: web.Request, way: str, *, proxied: bool) -> web.Response | None:
    refusal = refuse_foreign_origin(request, dispatcher.policy.settings().allowed_hosts, proxied=proxied)
    if refusal is not None:
        stranger = Caller(way, client_address(request, proxied=proxied))
        dispatcher.audit.count_refusal(stranger, "BAD_ORIGIN", "A page of another site sent this.")
    return refusal
