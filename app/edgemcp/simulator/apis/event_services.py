"""/vapix/services: the event declarations, the ONVIF pull point, action rules and the HTTPS binding, in SOAP."""

import asyncio
import itertools
import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from xml.etree.ElementTree import Element, ParseError

from aiohttp import web
from defusedxml.ElementTree import fromstring

from edgemcp.simulator.apis.action_rules_soap import SoapActionRules
from edgemcp.simulator.apis.certificates import Certificates
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.event_schedules import SOAP_OPERATIONS, EventSchedules
from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.soap import NAMESPACES, FaultError, soap_reply
from edgemcp.simulator.topics import Items, Notification, Topic
from edgemcp.simulator.wire import Request, Routes, element


class _PullPoint:
    def __init__(self, bus: EventBus, seconds: int) -> None:
        self.queue: deque[Notification] = deque(maxlen=1000)
        self.arrived = asyncio.Event()
        self.expires = time.monotonic() + seconds
        self.boot_id = bus.device.boot_id
        self.unsubscribe: Callable[[], None] = bus.subscribe(lambda _: True, self._add)

    def _add(self, notification: Notification) -> None:
        self.queue.append(notification)
        self.arrived.set()


class EventServices(Api):
    def install(self) -> None:
        self.pull_points: dict[str, _PullPoint] = {}
        self._ids = itertools.count(1)

    def routes(self) -> Routes:
        return {"/vapix/services": self._handle}

    async def _handle(self, request: Request) -> web.Response:
        try:
            return soap_reply(await self._run(request))
        except FaultError as fault:
            return fault.reply()

    async def _run(self, request: Request) -> Element:
        try:
            envelope: Element = fromstring(request.body)
        except (ParseError, ValueError):
            raise FaultError("ter:WellFormed", "Well-formed Error") from None

        operation = partial(_operation, envelope)
        self._drop_expired()
        for name, read in self._reads().items():
            if operation(name) is not None:
                return element(f"{name}Response", read())
        if (call := operation("aa:*")) is not None:
            return self.device.api(SoapActionRules).answer(call, request.body)
        if (reply := self._schedules(envelope)) is not None:
            return reply
        return await self._run_pull_point(envelope, request)

    async def _run_pull_point(self, envelope: Element, request: Request) -> Element:
        operation = partial(_operation, envelope)
        if (call := operation("tev:CreatePullPointSubscription")) is not None:
            return self._create(_seconds(call, "tev:InitialTerminationTime"), request)
        if (call := operation("tev:PullMessages")) is not None:
            return await self._pull(self.pull_points[self._addressed(envelope)], call)
        if (call := operation("wsnt:Renew")) is not None:
            seconds = _seconds(call, "wsnt:TerminationTime")
            self.pull_points[self._addressed(envelope)].expires = time.monotonic() + seconds
            return element("wsnt:RenewResponse", *_times("wsnt", seconds))
        if operation("wsnt:Unsubscribe") is not None:
            self.pull_points.pop(self._addressed(envelope)).unsubscribe()
            return element("wsnt:UnsubscribeResponse")
        raise FaultError("ter:ActionNotSupported", "Optional action not implemented")

    def _schedules(self, envelope: Element) -> Element | None:
        for name in SOAP_OPERATIONS if self.device.has(EventSchedules) else ():
            if (call := envelope.find(f"SOAP-ENV:Body/aev:{name}", NAMESPACES)) is not None:
                try:
                    return element(f"aev:{name}Response", *self.device.api(EventSchedules).soap(name, call))
                except CgiError as error:
                    raise FaultError("ter:InvalidArgVal", str(error)) from None
        return None

    def _drop_expired(self) -> None:
        for number, point in list(self.pull_points.items()):
            if point.expires < time.monotonic() or point.boot_id != self.device.boot_id:
                self.pull_points.pop(number).unsubscribe()

    def _reads(self) -> dict[str, Callable[[], Element]]:
        device = self.device
        reads: dict[str, Callable[[], Element]] = {
            "aev:GetEventInstances": lambda: _topic_set(device.api(EventBus).declared()),
        }
        if device.has(Certificates):
            reads["aweb:GetWebServerTlsConfiguration"] = device.api(Certificates).web_server
        return reads

    def _addressed(self, envelope: Element) -> str:
        number = envelope.findtext("SOAP-ENV:Header/dom0:SubscriptionId", "", NAMESPACES)
        if number not in self.pull_points:
            raise FaultError("ter:InvalidArgVal", "No such subscription")
        return number

    def _create(self, seconds: int, request: Request) -> Element:
        number = str(next(self._ids))
        self.pull_points[number] = _PullPoint(self.device.api(EventBus), seconds)
        reference = element(
            "tev:SubscriptionReference",
            element("wsa5:Address", f"http://{request.raw.host}/onvif/services"),
            element("wsa5:ReferenceParameters", element("dom0:SubscriptionId", number)),
        )
        return element("tev:CreatePullPointSubscriptionResponse", reference, *_times("wsnt", seconds))

    async def _pull(self, point: _PullPoint, call: Element) -> Element:
        seconds, limit = _seconds(call, "tev:Timeout"), _whole(call, "tev:MessageLimit", r"(\d{1,9})")
        if not point.queue:
            point.arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(point.arrived.wait(), seconds / self.device.speed)
        messages = [_message(point.queue.popleft()) for _ in range(min(limit, len(point.queue)))]
        return element("tev:PullMessagesResponse", *_times("tev", point.expires - time.monotonic()), *messages)


def _operation(envelope: Element, name: str) -> Element | None:
    return envelope.find(f"SOAP-ENV:Body/{name}", NAMESPACES)


def _whole(call: Element, name: str, pattern: str) -> int:
    if not (found := re.fullmatch(pattern, call.findtext(name, "", NAMESPACES))):
        raise FaultError("ter:InvalidArgs", f"Invalid argument: {name}")
    return int(found[1])


def _seconds(call: Element, name: str) -> int:
    return _whole(call, name, r"PT(\d{1,6})S")


def _times(prefix: str, seconds: float) -> list[Element]:
    now = datetime.now(UTC)
    moments = {"CurrentTime": now, "TerminationTime": now + timedelta(seconds=seconds)}
    return [element(f"{prefix}:{name}", f"{moment:%Y-%m-%dT%H:%M:%SZ}") for name, moment in moments.items()]


def _message(event: Notification) -> Element:
    def items(part: str, values: Items) -> Element:
        return element(part, *(element("tt:SimpleItem", Name=name, Value=value) for name, value in values.items()))

    message = element(
        "tt:Message",
        *(items("tt:Source", event.source), items("tt:Key", {}), items("tt:Data", event.data)),
        UtcTime=f"{event.time:%Y-%m-%dT%H:%M:%S.%fZ}",
        **({"PropertyOperation": event.operation} if event.operation else {}),
    )
    return element("wsnt:NotificationMessage", element("wsnt:Topic", event.topic), element("wsnt:Message", message))


def _topic_set(topics: Sequence[Topic]) -> Element:
    root = element("wstop:TopicSet")
    for topic in topics:
        node = root
        for name in topic.path.split("/"):
            if all(child.tag != name for child in node):
                node.append(element(name))
            node = next(child for child in node if child.tag == name)
        node.attrib |= {"wstop:topic": "true", "aev:NiceName": topic.nice_name}
        node.append(_message_instance(topic))
    return root


def _message_instance(topic: Topic) -> Element:
    def item(name: str, *values: str) -> Element:
        choices = (element("aev:Value", value) for value in values)
        return element("aev:SimpleItemInstance", *choices, Type="xsd:string", Name=name)

    names = topic.states[0][0] if topic.states else topic.source
    sources = [item(name, *(source[name] for source, _ in topic.states)) for name in names]
    data = [item(name) for name in topic.data]
    parts = {"aev:SourceInstance": sources, "aev:DataInstance": data}
    instance = element("aev:MessageInstance", *(element(tag, *items) for tag, items in parts.items() if items))
    if topic.states:
        instance.set("aev:isProperty", "true")
        data[0].attrib |= {"Type": "xsd:boolean", "isPropertyState": "true"}
    return instance
