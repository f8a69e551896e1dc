import pytest

OUTPUTS = "tns1:Device/tnsaxis:IO/OutputPort"
PORT_2 = 'boolean(//SimpleItem[@Name="port" and @Value="2"])'


@pytest.fixture
async def socket(http):
    async with http.ws_connect("/vapix/ws-data-stream?sources=events") as socket:
        yield socket


async def configure(socket, *entries):
    await socket.send_json({"apiVersion": "1.0", "method": "events:configure", "params": {"eventFilterList": entries}})
    return await socket.receive_json()


async def port(socket):
    return (await socket.receive_json())["params"]["notification"]["message"]["source"]["port"]


async def test_each_entry_is_its_own_subscription(socket):
    assert (await configure(socket, {"topicFilter": OUTPUTS}, {"contentFilter": PORT_2}))["data"] == {}
    assert [await port(socket) for _ in range(4)] == ["1", "2", "2", "2"]  # The last is a virtual input.
    assert (await configure(socket, {"topicFilter": "tns1:Unknown"}))["data"] == {}


@pytest.mark.parametrize("entries", [[], [{}], [{"topicFilter": "a b"}], [{"contentFilter": "not["}]])
async def test_bad_filters(socket, entries):
    assert (await configure(socket, *entries))["error"]["code"] == 2104


async def test_a_pull_needs_its_subscription_id(http):
    pull = '<PullMessages xmlns="http://www.onvif.org/ver10/events/wsdl"/>'
    body = f'<Envelope xmlns="http://www.w3.org/2003/05/soap-envelope"><Body>{pull}</Body></Envelope>'
    response = await http.post("/vapix/services", data=body)
    assert response.status == 400 and "No such subscription" in await response.text()
