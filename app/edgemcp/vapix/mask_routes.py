"""Recognises, from what is sent, the writes that change privacy masks or may move them."""

import json
import re

from edgemcp.vapix.exchange import Request
from edgemcp.vapix.parameters.never_write import cgi_arguments, plain_path
from edgemcp.vapix.parameters.tree import imported_parameters

_SHIFTING_PARAMETER = re.compile(
    r"Image(Source)?\..*(Rotation|RotationEnabled|Mirror\w*|CaptureMode\w*)|Image\.I\d+\.Source", re.IGNORECASE
)
_SHIFTING_APIS = {"capturemode.cgi": "the capture mode", "device-mode": "the device mode"}


def writes_masks(request: Request) -> bool:
    return request.write and "privacymask.cgi" in plain_path(request).split("/")


def may_shift_masks(parameter: str) -> bool:
    return bool(_SHIFTING_PARAMETER.fullmatch(parameter))


def shifting_settings(request: Request) -> dict[str, str | None]:
    """Returns the settings of a write that can move masks. A parameter comes with its new value, any other with None.

    The request must have passed `refuse_protected_writes`, which refuses an import that cannot be read.
    """
    path = plain_path(request)
    apis, parameters = path.split("/"), list[tuple[str, str]]()
    if "param.cgi" in apis:
        parameters = cgi_arguments(request)
    elif path.startswith("/config/rest") and apis[-1] == "$import" and apis[3] in ("param", "$import"):
        data = json.loads(request.body or b"")["data"]
        for key, part in ({"param": data} if apis[3] == "param" else data).items():
            apis.append(key.strip().lower().partition(".")[0])
            parameters += imported_parameters(part).items() if apis[-1] == "param" else ()
    plain = [(re.sub(r"^(root\.)+", "", name.strip(), flags=re.IGNORECASE), value) for name, value in parameters]
    found: dict[str, str | None] = {_SHIFTING_APIS[api]: None for api in apis if api in _SHIFTING_APIS}
    return found | {name: value for name, value in plain if may_shift_masks(name)}
