import sys

import certifi
import pytest
import trustme

from edgemcp.watch.delivery import sender as delivery
from tests.support.journal import until
from tests.support.process import ROOT, free_port, running
from tests.support.receivers import delivering, mosquitto

pytestmark = pytest.mark.system


@pytest.fixture
async def box(tmp_path, monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_PAUSE", 0.05)
    monkeypatch.setattr(delivery, "LONGEST_PAUSE", 0.2)
    async with delivering(tmp_path) as box:
        yield box


async def received(broker, count):
    await until(lambda: len(broker.messages) >= count)
    return [(topic, body[body["type"]]["id"]) for topic, body in broker.messages]


async def test_topics_quality_and_no_retention(box, tmp_path):
    async with mosquitto(tmp_path, config="log_type all") as broker:
        box.configure(mqttUrl=broker.url, mqttTopic="site/north")
        await box.put(1)
        await box.put(2, "report", text="é" * 100_000)
        assert await received(broker, 2) == [
            ("site/north/ACCC8E000001/alerts", 1),
            ("site/north/ACCC8E000001/reports", 2),
        ]
        assert await box.state(2, "mqtt", "report") == {"state": "delivered", "attempts": 1, "error": None}
    published = [line for line in broker.log.read_text().splitlines() if "Received PUBLISH" in line]
    assert ["q1, r0" in line for line in published] == [True, True]


async def test_broker_down_then_up(box, tmp_path):
    port = free_port()
    box.configure(mqttUrl=f"127.0.0.1:{port}")
    await box.put(1)
    await box.put(2)
    assert await box.error(1, "mqtt") == "The broker cannot be reached: Connection refused."
    # The broker's log is the witness, since a retry may come before the subscriber.
    async with mosquitto(tmp_path, port=port, config="log_type all") as broker:
        assert [(await box.state(subject, "mqtt"))["state"] for subject in (1, 2)] == ["delivered"] * 2
    assert broker.log.read_text().count("Received PUBLISH") == 2


async def test_wrong_password_then_the_right_one(box, tmp_path):
    async with mosquitto(tmp_path, login=("camera", "right horse")) as broker:
        box.configure(mqttUrl=broker.url, mqttUser="camera", mqttPassword="wrong horse")
        await box.put(1)
        assert await box.error(1, "mqtt") == "The broker refused the connection: Not authorized."
        assert broker.messages == []
        box.configure(mqttPassword="right horse")
        assert await received(broker, 1) == [("edgemcp/ACCC8E000001/alerts", 1)]


async def test_a_denied_topic_fails_and_does_not_block_the_next(box, tmp_path):
    (tmp_path / "acl").write_text("topic write edgemcp/+/alerts\n")
    async with mosquitto(tmp_path, config=f"acl_file {tmp_path / 'acl'}") as broker:
        box.configure(mqttUrl=broker.url)
        await box.put(1, "report")
        await box.put(2)
        assert await received(broker, 1) == [("edgemcp/ACCC8E000001/alerts", 2)]
        state = await box.state(1, "mqtt", "report")
        assert (state["state"], state["error"]) == ("failed", "The broker did not take the message: Not authorized.")


@pytest.mark.parametrize(
    ("limit", "error"), [("max_packet_size", "the broker takes 1000"), ("message_size_limit", "did not take")]
)
async def test_too_large_a_message_fails_and_does_not_block_the_next(box, tmp_path, limit, error):
    async with mosquitto(tmp_path, config=f"{limit} 1000") as broker:
        box.configure(mqttUrl=broker.url)
        await box.put(1, "report", text="x" * 500_000)
        await box.put(2)
        assert await received(broker, 1) == [("edgemcp/ACCC8E000001/alerts", 2)]
        state = await box.state(1, "mqtt", "report")
        assert (state["state"], state["attempts"]) == ("failed", 1)
        assert error in state["error"]


async def test_tls_is_verified(box, tmp_path, monkeypatch):
    authority, chain = trustme.CA(), tmp_path / "broker.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(chain)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    async with mosquitto(tmp_path, config=f"certfile {chain}\nkeyfile {chain}") as broker:
        box.configure(mqttUrl=broker.url.replace("mqtt:", "mqtts:"))
        await box.put(1)
        assert "certificate is not trusted" in await box.error(1, "mqtt")
        monkeypatch.setattr(certifi, "where", lambda: tmp_path / "ca.pem")
        assert await received(broker, 1) == [("edgemcp/ACCC8E000001/alerts", 1)]


async def test_what_a_killed_process_had_queued_is_delivered_by_the_next(tmp_path):
    program = """if True:
        import asyncio, pathlib, sys
        from tests.support.receivers import delivering

        async def main():
            async with delivering(pathlib.Path(sys.argv[1])) as box:
                box.configure(mqttUrl=sys.argv[2])
                await box.put(1)
                print("waiting:", await box.error(1, "mqtt"), flush=True)
                await asyncio.Event().wait()

        asyncio.run(main())
    """
    port = free_port()
    command = (sys.executable, "-c", program, tmp_path, f"127.0.0.1:{port}")
    async with running(*command, cwd=ROOT, until="waiting: (.+)") as (process, _):
        process.kill()
        await process.wait()
    async with mosquitto(tmp_path, port=port) as broker, delivering(tmp_path) as box:
        assert await received(broker, 1) == [("edgemcp/ACCC8E000001/alerts", 1)]
        assert (await box.state(1, "mqtt"))["attempts"] > 1
