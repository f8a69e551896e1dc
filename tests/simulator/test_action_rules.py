import re

import pytest

from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.action_rules_rest import RestActionRules

RULES = "/config/rest/action-rules/v2/rules"
INPUT = "tns1:Device/tnsaxis:IO/VirtualInput"
PORT, ACTIVE = (f'boolean(//SimpleItem[@Name="{name}" and @Value="1"])' for name in ("port", "active"))
OUTPUT = {"port": "1", "state": "high"}


@pytest.fixture
def soap(http):
    async def call(operation, content=""):
        prefixes = (
            'xmlns:tns1="http://www.onvif.org/ver10/topics" xmlns:tnsaxis="http://www.axis.com/2009/event/topics"'
        )
        body = f'<{operation} xmlns="http://www.axis.com/vapix/ws/action1" {prefixes}>{content}</{operation}>'
        envelope = f'<Envelope xmlns="http://www.w3.org/2003/05/soap-envelope"><Body>{body}</Body></Envelope>'
        response = await http.post("/vapix/services", data=envelope)
        text = await response.text()
        assert response.status == (400 if "SOAP-ENV:Fault" in text else 200)
        return text

    return call


def configuration(token="unlimited.io.toggle", values=OUTPUT):
    parameters = "".join(f'<Parameter Name="{name}" Value="{value}"/>' for name, value in values.items())
    content = f"<TemplateToken>com.axis.action.{token}</TemplateToken><Parameters>{parameters}</Parameters>"
    return f"<NewActionConfiguration>{content}</NewActionConfiguration>"


def event(topic=INPUT, content=f"{PORT} and {ACTIVE}"):
    space = 'xmlns="http://docs.oasis-open.org/wsn/b-2"'
    return f"<TopicExpression {space}>{topic}</TopicExpression><MessageContent {space}>{content}</MessageContent>"


def condition(*parts):
    return f"<Conditions><Condition>{event(*parts)}</Condition></Conditions>"


def rule(activation, action=14):
    content = f"<Name>Gate</Name><Enabled>true</Enabled>{activation}<PrimaryAction>{action}</PrimaryAction>"
    return f"<NewActionRule>{content}</NewActionRule>"


def rest_rule(values=OUTPUT):
    pairs = [{"name": name, "value": value} for name, value in values.items()]
    return {
        "name": "Gate",
        "enabled": True,
        "activationConfig": {"condition": [{"topicExpression": INPUT, "messageContent": f"{PORT} and {ACTIVE}"}]},
        "actionConfig": {"template": "com.axis.action.unlimited.io.toggle", "actionParameters": pairs},
    }


async def test_a_removed_rule_leaves_its_configuration(soap, http):
    assert "ConfigurationID>14<" in await soap("AddActionConfiguration", configuration())
    assert "RuleID>4<" in await soap("AddActionRule", rule(condition()))
    assert f"{ACTIVE} and {PORT}" in await soap("GetActionRules")
    assert (await (await http.get(f"{RULES}/4/name")).json())["data"] == "Gate"
    remove = ("RemoveActionConfiguration", "<ConfigurationID>14</ConfigurationID>")
    assert re.search("IsInUseFault.*ActionRuleID>4<.*ActionRuleName>Gate<", await soap(*remove))
    await soap("RemoveActionRule", "<RuleID>4</RuleID>")
    assert "ActionRuleNotFoundFault" in await soap("RemoveActionRule", "<RuleID>4</RuleID>")
    assert "RemoveActionConfigurationResponse" in await soap(*remove)
    assert "ActionConfigurationNotFoundFault" in await soap(*remove)


async def test_refusals(soap, simulator):
    assert "ActionTemplateNotFoundFault" in await soap("AddActionConfiguration", configuration("fixed.nothing"))
    assert "ParametersMissmatchFault" in await soap("AddActionConfiguration", configuration("fixed.io.toggle"))
    await soap("AddActionConfiguration", configuration())
    for request, fault in [
        (rule(condition(), 99), "aa:ActionConfigurationNotFoundFault"),
        (rule("<Conditions/>"), "occurrence violation in element Conditions"),
        (rule(""), "ter:InvalidArgs"),
        (rule(f"<StartEvent>{event()}</StartEvent>"), "unlimited action needs a condition"),
        (rule(condition() + "<ActivationTimeout>20</ActivationTimeout>"), "ter:InvalidArgs"),
        (rule(condition("not a topic")), "wsnt:InvalidTopicExpressionFault"),
        (rule(condition("undeclared:Device")), "wsnt:InvalidTopicExpressionFault"),
        (rule(condition(INPUT, "not[")), "wsnt:InvalidMessageContentExpressionFault"),
        (rule(condition(INPUT, ACTIVE)), "aa:InvalidConditionFilterFault"),
        (rule(condition("tns1:VideoSource/tnsaxis:Tampering", ACTIVE)), "aa:InvalidConditionFilterFault"),
    ]:
        assert fault in await soap("AddActionRule", request)
    stored = simulator.device.api(ActionRules).state
    assert (list(stored.rules), list(stored.configurations)) == (["1", "2", "3"], ["11", "12", "13", "14"])


async def test_rest_keeps_the_id_and_removes_the_action(http, soap):
    before = await soap("GetActionConfigurations")
    refused = await http.post(RULES, json={"data": rest_rule({"port": "1"})})
    assert (refused.status, (await refused.json())["error"]["message"]) == (500, "Internal error")
    added = (await (await http.post(RULES, json={"data": rest_rule()})).json())["data"]
    assert (added["id"], added["activationConfig"]["startEvent"]) == ("4", None)
    await http.patch(f"{RULES}/4", json={"data": {"enabled": False}})
    assert "Gate</aa:Name><aa:Enabled>false" in await soap("GetActionRules")
    await http.delete(f"{RULES}/4")
    assert await soap("GetActionConfigurations") == before
    assert (await http.delete(f"{RULES}/4")).status == 404


async def test_a_redacted_password_that_is_written_back_becomes_the_password(http, soap):
    action = (await (await http.get(f"{RULES}/2/actionConfig")).json())["data"]
    await http.patch(f"{RULES}/2/actionConfig", json={"data": action})
    assert 'Value="**Redacted**" Name="password"' in await soap("GetActionConfigurations")


@pytest.mark.parametrize("profile", ["everything", "q1656"])
async def test_soap_only(http, soap, simulator, profile):
    if profile == "everything":
        simulator.device.remove_api(RestActionRules)
    assert "action-rules" not in await (await http.get("/config/discover/apis")).json()
    assert (await http.get(RULES)).status == 404
    assert "com.axis.action.fixed.recording.storage" in await soap("GetActionTemplates")


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("port=1", 10),
        ("schemaversion=1&port=65", 20),
        ("schemaversion=2&port=1", 30),
        ("schemaversion=1&port=1&duration=x", 50),
    ],
)
async def test_virtual_input_errors(http, query, code):
    assert f"<ErrorCode>{code}<" in await (await http.get(f"/axis-cgi/virtualinput/activate.cgi?{query}")).text()
