"""com/ptzconfig.cgi: storing, renaming and removing presets."""

import re
from itertools import count

from edgemcp.simulator.apis.ptz import Preset, Ptz
from edgemcp.simulator.device import Api
from edgemcp.simulator.ptz_request import Arguments, PtzError, ptz_handler
from edgemcp.simulator.wire import Routes


class PtzConfig(Api):
    profiles = Ptz.profiles

    @property
    def _ptz(self) -> Ptz:
        return self.device.api(Ptz)

    def routes(self) -> Routes:
        return {"/axis-cgi/com/ptzconfig.cgi": ptz_handler(self._run)}

    def _run(self, args: Arguments) -> None:
        for channel in self._ptz.channels(args, allow_all="removeallserverpresets" in args):
            if "removeallserverpresets" in args:
                args.text("removeallserverpresets", among=("yes",))
                for number in self._ptz.presets(channel):
                    self._ptz.remove_preset(number, channel)
            elif "setserverpresetname" in args or "setserverpresetno" in args:
                self._store(args, channel)
            elif "removeserverpresetname" in args or "removeserverpresetno" in args:
                self._ptz.remove_preset(self._existing(args, "remove", channel), channel)
            elif "renameserverpresetno" in args:
                self._rename(args, channel)
            else:
                raise PtzError("No valid command")

    def _store(self, args: Arguments, channel: int) -> None:
        presets, number = self._ptz.presets(channel), self._ptz.find_preset(args, "set", channel)
        if number is not None:
            name = presets[number].name
        elif "setserverpresetname" in args:
            name, number = self._name(args, "setserverpresetname"), next(n for n in count(1) if n not in presets)
        else:
            number = args.whole("setserverpresetno")
            name = f"Pos{number}"
        home = "home" in args and args.text("home", among=("yes", "no")) == "yes"
        self._ptz.set_preset(number, Preset(name, self._ptz.position(channel)), channel, home=home)

    def _rename(self, args: Arguments, channel: int) -> None:
        number, name = self._existing(args, "rename", channel), self._name(args, "newname")
        presets = self._ptz.presets(channel)
        if any(preset.name == name for other, preset in presets.items() if other != number):
            raise PtzError("rename preset: The name is in use")
        self._ptz.set_preset(number, presets[number]._replace(name=name), channel)

    def _existing(self, args: Arguments, verb: str, channel: int) -> int:
        if (number := self._ptz.find_preset(args, verb, channel)) is None:
            raise PtzError(f"{verb} preset: No such preset position found")
        return number

    def _name(self, args: Arguments, key: str) -> str:
        name, longest = args.text(key), int(self.device.parameters["PTZ.PresetNameMaxLen"])
        if not 0 < len(name) <= longest or re.search(r'["<>~:\x00-\x1f]', name):
            raise PtzError(f"{key}: Invalid preset name")
        return name
