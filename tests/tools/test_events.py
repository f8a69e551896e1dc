async def test_declarations(agent, simulator):
    events = {event["topic"]: event for event in (await agent.call("list_event_declarations"))["events"]}
    assert agent.sent("/vapix/services", "POST") == [{}]
    assert b"GetEventInstances" in simulator.requests[0].body
    assert events["tns1:Device/tnsaxis:IO/OutputPort"] == {
        "topic": "tns1:Device/tnsaxis:IO/OutputPort",
        "name": "Digital output port",
        "stateful": True,
        "source": [{"name": "port", "type": "xsd:string", "values": ["1", "2"]}],
        "data": [{"name": "state", "type": "xsd:boolean", "is_state": True}],
    }
    assert events["tns1:VideoSource/tnsaxis:Tampering"]["stateful"] is False


async def test_a_filter_ignores_prefixes_and_a_stopped_app_declares_nothing(agent):
    found = await agent.call("list_event_declarations", topic="tns1:Device/tnsaxis:IO/tnsaxis:Port")
    assert [event["topic"] for event in found["events"]] == ["tns1:Device/tnsaxis:IO/Port"]
    assert len((await agent.call("list_event_declarations", topic="north fence"))["events"]) == 1
    await agent.call("control_app", package="fenceguard", action="stop")
    await agent.fails("NOT_FOUND", "list_event_declarations", topic="north fence")
