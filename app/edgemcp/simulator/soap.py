"""The namespaces, faults and envelope of the camera's SOAP services."""

from xml.etree.ElementTree import Element, tostring

from aiohttp import web

from edgemcp.simulator.wire import element, text_reply

NAMESPACES = {
    "SOAP-ENV": "http://www.w3.org/2003/05/soap-envelope",
    "aa": "http://www.axis.com/vapix/ws/action1",
    "acert": "http://www.axis.com/vapix/ws/cert",
    "aweb": "http://www.axis.com/vapix/ws/webserver",
    "aev": "http://www.axis.com/vapix/ws/event1",
    "dom0": "http://www.axis.com/2009/event",
    "ter": "http://www.onvif.org/ver10/error",
    "tev": "http://www.onvif.org/ver10/events/wsdl",
    "tns1": "http://www.onvif.org/ver10/topics",
    "tnsaxis": "http://www.axis.com/2009/event/topics",
    "tt": "http://www.onvif.org/ver10/schema",
    "wsa5": "http://www.w3.org/2005/08/addressing",
    "wsnt": "http://docs.oasis-open.org/wsn/b-2",
    "wstop": "http://docs.oasis-open.org/wsn/t-1",
}


class FaultError(Exception):
    """A refusal, which a subcode or the element in its detail explains."""

    def __init__(self, subcode: str | None, reason: str, detail: Element | None = None) -> None:
        super().__init__(reason)
        self.subcode, self.detail = subcode, detail

    def reply(self) -> web.Response:
        code = element("SOAP-ENV:Code", element("SOAP-ENV:Value", "SOAP-ENV:Sender"))
        if self.subcode:
            code.append(element("SOAP-ENV:Subcode", element("SOAP-ENV:Value", self.subcode)))
        fault = element("SOAP-ENV:Fault", code, element("SOAP-ENV:Reason", element("SOAP-ENV:Text", str(self))))
        if self.detail is not None:
            fault.append(element("SOAP-ENV:Detail", self.detail))
        return soap_reply(fault, 400)


def soap_reply(content: Element, status: int = 200) -> web.Response:
    declarations = {f"xmlns:{prefix}": uri for prefix, uri in NAMESPACES.items()}
    envelope = element("SOAP-ENV:Envelope", element("SOAP-ENV:Body", content), **declarations)
    return text_reply(tostring(envelope, encoding="unicode"), status, "application/soap+xml")
