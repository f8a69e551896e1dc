"""Events from an ONVIF pull point, for a camera without the WebSocket. It is not filtered."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from xml.etree.ElementTree import Element

from edgemcp.camera.events.model import Event
from edgemcp.common.deadline import Deadline
from edgemcp.errors import EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.soap import call_soap, text_element
from edgemcp.vapix.shapes import misshapen

RENEW_SECONDS = 30
_LIFETIME = "PT60S"
_PULL = {"Timeout": "PT1S", "MessageLimit": "100"}
"""A pull takes one of the requests at once, so it is short."""
_PAUSE_SECONDS = 0.2
_UNSUBSCRIBE_SECONDS = 2

_EVENTS = "http://www.onvif.org/ver10/events/wsdl"
_NOTIFICATION = "http://docs.oasis-open.org/wsn/b-2"
_MANAGER = "http://docs.oasis-open.org/wsn/bw-2/SubscriptionManager"
_ADDRESSING = "{http://www.w3.org/2005/08/addressing}"
# The namespace and the port type of each operation.
_OPERATIONS = {
    "CreatePullPointSubscription": (_EVENTS, f"{_EVENTS}/EventPortType"),
    "PullMessages": (_EVENTS, f"{_EVENTS}/PullPointSubscription"),
    "Renew": (_NOTIFICATION, _MANAGER),
    "Unsubscribe": (_NOTIFICATION, _MANAGER),
}


async def _call(camera: Camera, operation: str, headers: list[Element], **arguments: str) -> Element:
    namespace, port = _OPERATIONS[operation]
    action = text_element(f"{_ADDRESSING}Action", f"{port}/{operation}Request")
    return (await call_soap(camera, namespace, operation, arguments.items(), [action, *headers])).element


class PullPoint:
    def __init__(self, camera: Camera, reference: list[Element]) -> None:
        self._camera = camera
        self._reference = reference
        self._renewed = time.monotonic()

    async def during(self, limit: float | Deadline) -> AsyncIterator[Event]:
        end = Deadline.of(limit)
        while True:
            if time.monotonic() - self._renewed >= RENEW_SECONDS:
                await _call(self._camera, "Renew", self._reference, TerminationTime=_LIFETIME)
                self._renewed = time.monotonic()
            is_last = not end.seconds_left
            pulled = await _call(self._camera, "PullMessages", self._reference, **_PULL)
            messages = pulled.findall("{*}NotificationMessage")
            for message in messages:
                yield Event.from_xml(message)
            # Only a pull that was sent after the end proves anything, since a reply may be late. A full one has more.
            if is_last and len(messages) < int(_PULL["MessageLimit"]):
                return
            if not messages:  # A camera need not wait for the timeout.
                await asyncio.sleep(min(_PAUSE_SECONDS, end.seconds_left))


@asynccontextmanager
async def open_pull_point(camera: Camera) -> AsyncIterator[PullPoint]:
    created = await _call(camera, "CreatePullPointSubscription", [], InitialTerminationTime=_LIFETIME)
    if not (address := created.findtext("{*}SubscriptionReference/{*}Address", "").strip()):
        raise misshapen("the event subscription has no address")
    # The address is only repeated, never called: it names /onvif, which has other accounts.
    reference = [
        text_element(f"{_ADDRESSING}To", address),
        *created.iterfind("{*}SubscriptionReference/{*}ReferenceParameters/*"),
    ]
    try:
        yield PullPoint(camera, reference)
    finally:
        with suppress(EdgeError, TimeoutError):  # It expires by itself.
            async with asyncio.timeout(_UNSUBSCRIBE_SECONDS):
                await _call(camera, "Unsubscribe", reference)
