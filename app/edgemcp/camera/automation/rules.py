"""The camera's action rules: over REST where it has that API, and over SOAP elsewhere."""

from edgemcp.camera.automation import rules_rest, rules_soap
from edgemcp.camera.automation.rule_model import Rule
from edgemcp.camera.parts import or_else
from edgemcp.vapix.client import Camera

__all__ = ["Rule", "read_rules"]


async def read_rules(camera: Camera) -> list[Rule]:
    """Each has `scenario_ids`, `schedule_ids`, `ports`, `preset` and `clip`. Its action may hold passwords."""
    return await or_else(rules_rest.read_rules(camera), lambda: rules_soap.read_rules(camera))
