"""streamprofile.cgi. Its state is the StreamProfile.S# parameters."""

from urllib.parse import parse_qsl

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, ErrorCodes, JsonCgi, Params
from edgemcp.simulator.parameters import Parameter, Template, constant
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=2000, bad_json=2001, method=2005, missing=2003, invalid=2004)
_MAX_PROFILES = 26
_MEMBERS = ("name", "description", "parameters")
_TEMPLATE = Template(
    "StreamProfile", "S", {member.title(): Parameter("", security="4414") for member in _MEMBERS}, _MAX_PROFILES
)
_FACTORY = (
    ("Low", "Small preview", "resolution=640x360&fps=8"),
    ("High", "Full quality", "videocodec=h264&resolution=1920x1080&fps=25&compression=20"),
)


class StreamProfiles(Api):
    discovery = {"stream-profiles": "1.0"}

    def install(self) -> None:
        self.device.parameters.define("StreamProfile", {"MaxGroups": constant(_MAX_PROFILES)})
        self.device.parameters.templates["streamprofile"] = _TEMPLATE
        for values in _FACTORY:
            self._store(dict(zip(_MEMBERS, values, strict=True)))

    def routes(self) -> Routes:
        if self.device.profile.is_legacy:
            return {}
        methods = {"list": self._list, "create": self._create, "update": self._update, "remove": self._remove}
        return {"/axis-cgi/streamprofile.cgi": JsonCgi("1.0", _CODES, methods)}

    def groups(self) -> dict[str, str]:
        """The parameter group of each profile, by name."""
        tree = self.device.parameters
        return {tree[name]: name.removesuffix(".Name") for name in tree.names("StreamProfile.*.Name")}

    def resolve(self, stream_options: str) -> dict[str, str]:
        """Stream options, on top of those of the profile that they name."""
        options = dict(parse_qsl(stream_options))
        group = self.groups().get(options.get("streamprofile", ""))
        return dict(parse_qsl(self.device.parameters[f"{group}.Parameters"] if group else "")) | options

    def _store(self, profile: dict[str, str]) -> None:
        tree = self.device.parameters
        group = self.groups().get(profile["name"]) or f"StreamProfile.{tree.add('StreamProfile', _TEMPLATE)}"
        for member, value in profile.items():
            tree[f"{group}.{member.title()}"] = value

    def _named(self, items: list[Params]) -> list[str]:
        groups, names = self.groups(), [item.get("name", str) for item in items]
        if not all(name in groups for name in names):
            raise CgiError(2006, "The stream profile does not exist")
        return [groups[name] for name in names]

    def _list(self, params: Params) -> object:
        groups = self._named(params.objects("streamProfileName")) or self.groups().values()
        values = self.device.parameters
        profiles = [{member: values[f"{group}.{member.title()}"] for member in _MEMBERS} for group in groups]
        return ({"streamProfile": profiles} if profiles else {}) | {"maxProfiles": _MAX_PROFILES}

    def _create(self, params: Params) -> object:
        profiles = _profiles(params)
        names = [*self.groups(), *(profile["name"] for profile in profiles)]
        if len(set(names)) < len(names):
            raise CgiError(2002, "A stream profile with that name exists")
        if len(names) > _MAX_PROFILES:
            raise CgiError(2002, "The maximum number of stream profiles is reached")
        for profile in profiles:
            self._store(profile)
        return {}

    def _update(self, params: Params) -> object:
        self._named(params.objects("streamProfile"))
        for profile in _profiles(params):
            self._store(profile)
        return {}

    def _remove(self, params: Params) -> object:
        for group in self._named(params.objects("streamProfileName")):
            self.device.parameters.remove(group)
        return {}


def _profiles(params: Params) -> list[dict[str, str]]:
    profiles = [{member: item.get(member, str) for member in _MEMBERS} for item in params.objects("streamProfile")]
    if not all(each["name"] and "".join(each.values()).isascii() for each in profiles):
        raise params.invalid("streamProfile")
    return profiles
