"""The dispatcher of a fleet: the same checks first, then the camera that `device` names."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import edgemcp.fleet
from edgemcp.access import Caller, Level
from edgemcp.catalog.collect import Catalog, collect
from edgemcp.catalog.tool import Outcome, Tool
from edgemcp.catalog.views import RUNNERS
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.inventory.entry import Entry
from edgemcp.fleet.pages import Pages
from edgemcp.fleet.routing import DEVICE, OnDevice, RemoteExecutor, Routed, routed
from edgemcp.fleet.site import Member, Selection, named, serial_in
from edgemcp.fleet.sweep import CAMERA_SECONDS, sweep
from edgemcp.guard.changes import Changes
from edgemcp.guard.context import Context
from edgemcp.guard.dispatcher import Dispatcher
from edgemcp.guard.executor import Call, Executor, LocalExecutor
from edgemcp.guard.masking import Masked
from edgemcp.guard.narrowing import Narrowing
from edgemcp.guard.policy import Policy
from edgemcp.storage.database import Database
from edgemcp.vapix.client import Camera
from edgemcp.watch.store import Watch

_NEED_THE_APP = ("history", "watch")
_ITSELF = Caller("fleet", is_limited=False)


class Fleet(Dispatcher):
    everyday = (
        *("list_devices", "fleet_query", "fleet_compare", "fleet_apply", "fleet_health", "fleet_recording_gaps"),
        *("get_device_info", "health_check", "take_snapshot", "events_recap", "recording_coverage", "get_system_log"),
        *("get_image_settings", "ptz_preset_list", "ptz_preset_goto", "undo_change"),
    )

    def __init__(
        self,
        catalog: Catalog,
        _camera: Camera,
        policy: Policy,
        store: Database,
        watch: Watch,
        *,
        entries: Sequence[Entry],
        timeout: float,
    ) -> None:
        """It has no camera of its own, even if the settings name one, and `watch` never runs."""
        super().__init__({**collect(edgemcp.fleet), **routed(catalog)}, Camera(lambda: None), policy, store, watch)
        self.members = [Member(entry, policy.settings, timeout) for entry in entries]
        self.site = {entry.name: entry.tags for entry in entries}
        self.pages = Pages()
        self._store = store
        self._by_name = {member.name: member for member in self.members}
        self._all_secrets = list({secret for member in self.members for secret in member.secrets})

    @property
    def secrets(self) -> list[str]:
        return self._all_secrets + self.policy.settings().secrets()

    async def close(self, grace: float = 2) -> None:
        await super().close(grace)
        await asyncio.gather(*(member.close() for member in self.members))

    async def select(
        self, caller: Caller, devices: Sequence[str] | None, tag: str | None, *, whole: bool = False
    ) -> Selection:
        """With both, those of the named cameras that have the tag."""
        members = self.members
        if devices is not None:
            members = list(dict.fromkeys([await self._member(each, whole=whole) for each in devices]))
        if tag is not None and not (members := [each for each in members if each.has_tag(tag)]):
            tags = sorted({tag for tags in self.site.values() for tag in tags})
            message = f"No camera{' of these' if devices else ''} has the tag {tag!r}."
            raise EdgeError(Code.NOT_FOUND, message, "Use one of the candidates.", candidates=tags)
        reached = [each for each in members if each.is_open_to(caller)]
        return Selection(reached, [each for each in members if not each.is_open_to(caller)])

    async def read(self, caller: Caller, member: Member, tool: str, arguments: Mapping[str, Any]) -> Outcome:
        """One camera's part of a sweep. It is checked like any call; the sweep's own row in the audit stands for it."""
        found, arguments = self.find(tool), {**arguments, DEVICE: member.name}
        call = Call(caller, found, arguments, Masked(found, arguments), is_inner=True)
        try:
            outcome = await self._checked(call)
        except EdgeError as error:
            outcome = self._failure(call, error)
        return replace(outcome, data={name: value for name, value in outcome.data.items() if name != DEVICE})

    async def identify(self, member: Member) -> Outcome:
        outcome = await self.read(_ITSELF, member, "get_device_info", {})
        if not outcome.is_error:
            member.serial = serial_in(str(outcome.data.get("SerialNumber")))
        return outcome

    async def _member(self, wanted: str, *, whole: bool) -> Member:
        if wanted in self._by_name:
            return self._by_name[wanted]
        serial = serial_in(wanted)
        if serial is None or any(each.name.casefold() == wanted.strip().casefold() for each in self.members):
            return named(self.members, wanted, whole=whole)
        # Always read afresh, since another camera may have been put in at the same address.
        for suspects in ([each for each in self.members if each.serial == serial], self.members):
            answers = await sweep(suspects, self.identify, CAMERA_SECONDS)
            if found := [each for each, outcome in answers if not outcome.is_error and each.serial == serial]:
                return found[0]
        silent = sum(outcome.is_error for _, outcome in answers)
        doubt = f" {silent} cameras did not tell theirs." if silent else ""
        message = f"No camera that answers has the serial number {serial}.{doubt}"
        raise EdgeError(Code.NOT_FOUND, message, "list_devices has them all.")

    async def _place(self, call: Call, values: dict[str, Any]) -> Executor:
        wanted = values.pop(DEVICE, None)
        if wanted is not None and call.tool.name in RUNNERS:
            inner = values["arguments"] = {DEVICE: wanted} | (values["arguments"] or {})
            if inner[DEVICE] != wanted:
                raise EdgeError(Code.INVALID_ARGUMENT, "device is given twice, and differently.")
        if wanted is None or call.tool.name in RUNNERS:
            return await super()._place(call, values)
        member = await self._member(wanted, whole=not call.tool.is_read_only)
        call.where, call.tool = {DEVICE: member.name}, cast("Routed", call.tool).plain
        call.masked.arguments.pop(DEVICE, None)
        if not member.is_open_to(call.caller):
            raise EdgeError(Code.PERMISSION_DENIED, f"{member.name} is not among this key's cameras.")
        if member.remote:
            return RemoteExecutor(member.remote, member.limits, self._narrowing(call))
        self.require_offered(member, call.tool)
        tools = OnDevice(self, member.name, self.catalog, Changes(self._store, str(member.entry.url)))
        shared = (self.policy.settings(), self.journal, self.watch)
        return LocalExecutor(Context(member.camera, call.caller, tools, *shared, keeps_journal=False), member.limits)

    def _narrowing(self, call: Call) -> Narrowing:
        caller, level = call.caller, self.policy.level()
        tools = tuple(caller.key.tools) if caller.key else ()
        if call.tool.name == "undo_change":  # What it runs there would not come by here for approval.
            tools = tuple(each.name for each in self.allowed(caller) if not self.policy.needs_approval(caller, each))
        own = caller.key.level if caller.key else Level.FULL
        return Narrowing(
            level=own if level.allows(own) else level,
            tools=tools,
            withholds_images=caller.withholds_images,
            parameters=tuple(self.policy.settings().allowed_parameters),
        )

    def _secrets_of(self, call: Call) -> list[str]:
        member = self._by_name.get(call.where.get(DEVICE, ""))
        return (member.secrets if member else []) + self.policy.settings().secrets()

    def require_offered(self, member: Member, tool: Tool) -> None:
        if not member.remote and tool.toolset in _NEED_THE_APP and tool.name != "scene_query":
            message = f"{tool.name} needs the EdgeMCP app on the camera; the fleet reaches this one by a login."
            raise EdgeError(Code.APP_NOT_INSTALLED, message, "The administrator can run `edgemcp fleet install`.")

    def camera_tool(self, caller: Caller, name: str) -> Tool:
        """For a tool that runs another on many cameras. It takes no `device`."""
        tool = self.find(name)
        if not isinstance(tool, Routed) or name in RUNNERS:
            raise EdgeError(Code.INVALID_ARGUMENT, f"{name} is not a tool for one camera; call it directly.")
        if refusal := self.policy.refusal(caller, tool):
            raise refusal
        return tool.plain


def fleet_of(ctx: Context) -> Fleet:
    """Only a fleet has the tools that ask for it."""
    return cast("Fleet", ctx.tools)
