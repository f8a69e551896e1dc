"""The parts that decide on a call and keep account of it. The dispatcher and the web listeners share them."""

from edgemcp.guard.approvals import Approvals
from edgemcp.guard.audit import Audit
from edgemcp.guard.downloads import Downloads
from edgemcp.guard.limits import Limits
from edgemcp.guard.policy import Policy
from edgemcp.storage.clock import Clock
from edgemcp.storage.database import Database


class Safeguards:
    def __init__(self, policy: Policy, database: Database) -> None:
        self.policy = policy
        self.database = database
        self.limits = Limits(policy.settings)
        self.clock = Clock(database.path.with_name("clock.json"))
        self.audit = Audit(database, self.clock)
        self.downloads = Downloads(policy, self.audit)
        self.approvals = Approvals(database, self.clock)
