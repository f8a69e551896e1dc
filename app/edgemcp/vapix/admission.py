"""Permission to change something, for one call. Without it a `Camera` sends only reads."""


class WouldWriteError(Exception):
    """Ends a dry run at its first write. It is no `EdgeError`, so no tool takes it for a failure to handle."""


class Admission:
    def __init__(self, *, is_dry_run: bool = False, is_stop: bool = False) -> None:
        self.is_dry_run = is_dry_run
        self.is_stop = is_stop
        self.subjects: list[str] = []
        """What the call changes, by name."""

    async def admit(self, request: str) -> None:
        """Called just before each write goes out."""
        if self.is_dry_run:
            raise WouldWriteError(request)
