"""One camera of the inventory."""

from dataclasses import dataclass, field

from yarl import URL

from edgemcp.net.tls import Trust
from edgemcp.vapix.login import Credentials


@dataclass(frozen=True)
class Entry:
    """With a key it runs EdgeMCP, and its login serves only to install. Without one it is plain VAPIX."""

    name: str
    url: URL
    """A path names EdgeMCP's keyed endpoint, where that is not the usual one."""
    key: str | None = field(default=None, repr=False)
    credentials: Credentials | None = None
    trust: Trust = field(default_factory=Trust)
    tags: tuple[str, ...] = ()
    key_env: str | None = None
    """The variable that the inventory takes the key from. A key without one was kept by `fleet install`."""
    journal: bool = False
    """Whether the fleet keeps the journal, watches and baselines. A camera with a key keeps its own."""
