"""Makes things happen while a tool is listening."""

from edgemcp.camera.events.subscription import Subscription


def once_listening(monkeypatch, action):
    """Runs `action` when the camera has acknowledged a subscription."""
    during, pending = Subscription.during, [action]

    def act_first(subscription, seconds):
        if pending:
            pending.pop()()
        return during(subscription, seconds)

    monkeypatch.setattr(Subscription, "during", act_first)


def socket_of(simulator, path=""):
    """The camera's end of the latest WebSocket."""
    return [request for request in simulator.requests if request.method == "MESSAGE" and path in request.path][
        -1
    ].raw.transport
