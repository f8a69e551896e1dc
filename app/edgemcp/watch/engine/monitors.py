"""The running state of the monitors: which are started, and what keeps one from watching."""

from edgemcp.errors import EdgeError
from edgemcp.journal.store import EVENTS, TRACKS, Journal
from edgemcp.watch.engine.observations import Backlog
from edgemcp.watch.setup.roster import Roster, Watched
from edgemcp.watch.vision.model import Vision


class Monitors:
    def __init__(self, journal: Journal, vision: Vision, backlog: Backlog) -> None:
        self.is_running = False
        """The engine runs in this process."""
        self.started: dict[str, Watched] = {}
        self.troubles: dict[str, str] = {}
        """Why a monitor's trigger cannot fire, or its last reading failed."""
        self._journal = journal
        self._vision = vision
        self._backlog = backlog

    def adopt(self, roster: Roster) -> None:
        """Takes up the roster's started monitors. One that has changed loses its trouble."""
        self.mark()
        started = {name: roster.watched(name) for name in sorted(roster.started)}
        self.troubles = {
            name: why for name, why in self.troubles.items() if started.get(name) == self.started.get(name)
        }
        self.started = started
        self.mark()

    def obstacle(self, watched: Watched) -> str | None:
        """Why a started monitor is not watching."""
        if not self.is_running:
            return "Only a server runs monitors, one a data folder. If another process holds this one, ask there."
        if watched.use_case.prompt and not self._vision.is_configured:
            return "No vision model is set up."
        if feed := {"events": EVENTS, "tracks": TRACKS}.get(watched.use_case.trigger.type):
            try:
                self._journal.require_listening(feed)
            except EdgeError as error:
                return error.message
        return self.troubles.get(watched.name)

    def mark(self) -> None:
        """Notes which monitors are watching at this moment, for the record of coverage."""
        watching = {name for name, watched in self.started.items() if not self.obstacle(watched)}
        self._backlog.mark(watching, self._journal.clock.now() + 1)
