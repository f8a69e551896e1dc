"""The camera's own action rules."""

import re
from xml.etree.ElementTree import Element

from edgemcp.camera.parts import attempt, unavailable
from edgemcp.common.json import without_none
from edgemcp.common.redaction import Masking, is_secret_name, mask_urls
from edgemcp.tools import READONLY, Context, EdgeError, Paged, Result, tool
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.soap import call_soap
from edgemcp.vapix.shapes import flag, misshapen

TOOLSET = "security"

_NAMESPACE = "http://www.axis.com/vapix/ws/action1"
# Free text that is sent to another system, and so often holds its key.
_MAY_HOLD_SECRETS = re.compile(r"private_key|headers|^(body|parameters|custom_params|payload)$", re.IGNORECASE)
_MASKING = Masking(
    hides=lambda name, _value: is_secret_name(name) or bool(_MAY_HOLD_SECRETS.search(name)),
    other_text=lambda _name, text: mask_urls(text),  # A webhook's path is its key.
)


@tool(READONLY, evidence="device", paged=Paged("rules"))
async def action_rule_list(ctx: Context) -> Result:
    """The camera's own event rules: whether each is enabled, its start event and conditions, and its action, such as
    recording or notifying a server. Passwords, headers, bodies and the paths of URLs read ***.
    """
    nodes = await _list(ctx.camera, "ActionRule")
    actions = await attempt(_actions(ctx.camera)) if nodes else {}
    problems = [unavailable("actions", actions)] if isinstance(actions, EdgeError) else []
    rules = []
    for node in nodes:
        rule = _rule(node)
        if not isinstance(actions, EdgeError):
            if action := actions.get(_text(node, "PrimaryAction") or ""):
                rule["action"] = action
            else:
                problems.append(unavailable(f"action of rule {rule['id']}", misshapen("it is not among the actions")))
        rules.append(rule)
    return {"rules": rules} | without_none(unavailable=problems or None)


async def _list(camera: Camera, kind: str) -> list[Element]:
    found = (await call_soap(camera, _NAMESPACE, f"Get{kind}s")).element.find(f"{{*}}{kind}s")
    if found is None:
        raise misshapen(f"it has no {kind}s")
    return found.findall(f"{{*}}{kind}")


async def _actions(camera: Camera) -> dict[str | None, Result]:
    actions: dict[str | None, Result] = {}
    for node in await _list(camera, "ActionConfiguration"):
        values = {each.get("Name", ""): each.get("Value", "") for each in node.iterfind("{*}Parameters/{*}Parameter")}
        settings = _MASKING.apply({name: value for name, value in values.items() if value})
        action = without_none(name=_text(node, "Name"), template=_text(node, "TemplateToken"), settings=settings)
        actions[_text(node, "ConfigurationID")] = action
    return actions


def _rule(node: Element) -> Result:
    if not (number := _text(node, "RuleID")):
        raise misshapen("a rule has no id")
    start = node.find("{*}StartEvent")
    return without_none(
        id=number,
        name=_text(node, "Name"),
        enabled=flag(_text(node, "Enabled"), "Enabled"),
        start_event=None if start is None else _event(start),
        conditions=list(map(_event, node.iterfind("{*}Conditions/{*}Condition"))),
        activation_timeout=_text(node, "ActivationTimeout"),
    )


def _event(node: Element) -> Result:
    return without_none(topic=_text(node, "TopicExpression"), filter=_text(node, "MessageContent"))


def _text(node: Element, child: str) -> str | None:
    return node.findtext(f"{{*}}{child}", "").strip() or None
