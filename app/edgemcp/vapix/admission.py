"""Permission to change something, for one call. Without it a `Camera` sends only reads."""

from edgemcp.vapix.exchange import Request
from edgemcp.vapix.mask_routes import writes_masks
from edgemcp.vapix.parameters.never_write import protected


class WouldWriteError(Exception):
    """Ends a dry run at its first write. It is no `EdgeError`, so no tool takes it for a failure to handle."""


class Admission:
    def __init__(self, *, is_dry_run: bool = False, is_stop: bool = False) -> None:
        self.is_dry_run = is_dry_run
        self.is_stop = is_stop
        self.subjects: list[str] = []
        """What the call changes, by name."""

    async def check(self, request: Request) -> None:
        """Raises if this admission does not cover the write. It comes before `admit`."""
        refuse_mask_write(request)

    async def admit(self, request: str) -> None:
        """Called just before each write goes out."""
        if self.is_dry_run:
            raise WouldWriteError(request)


def refuse_mask_write(request: Request) -> None:
    if writes_masks(request):
        raise protected(request.path, "privacy masks")
