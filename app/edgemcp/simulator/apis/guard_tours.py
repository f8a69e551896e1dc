"""Preset guard tours, which are dynamic parameter groups. A running tour does not move the simulated head."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, Template, choice, constant, integer, yes_no
from edgemcp.simulator.profiles import EVERYTHING, MODERN

_TOUR = Template(
    "GuardTour",
    "G",
    {
        "Running": yes_no("no"),
        "Name": Parameter("GuardTourName"),
        "CamNbr": integer(1, 1, 8),
        "RandomEnabled": yes_no("no"),
        "TimeBetweenSequences": integer(0, 0, 9999),
    },
)
_STOP = Template(
    "GuardTour.*.Tour",
    "T",
    {
        "PresetNbr": integer(1, 1, 3600),
        "Position": integer(1, 1, 3600),
        "MoveSpeed": integer(70, 1, 100),
        "WaitTime": integer(10, 0, 3600),
        "WaitTimeViewType": choice("Seconds", "Seconds Minutes"),
    },
)


class GuardTours(Api):
    profiles = MODERN
    discovery = {"guard-tour": "1.1"}

    def install(self) -> None:
        tree, is_mechanical = self.device.parameters, self.device.profile.name in EVERYTHING
        tree.templates |= {"guardtour": _TOUR, "tour": _STOP}
        properties = {"GuardTour": "yes", "MaxGuardTours": _TOUR.limit, "MinGuardTourWaitTime": 1}
        properties["RecordedTour"] = "yes" if is_mechanical else "no"
        tree.define("Properties.GuardTour", {name: constant(value) for name, value in properties.items()})
        if is_mechanical:
            tour = f"GuardTour.{tree.add('GuardTour', _TOUR)}"
            tree[f"{tour}.Name"] = "Night round"
            for position, preset in enumerate((2, 3), 1):
                stop = f"{tour}.Tour.{tree.add(f'{tour}.Tour', _STOP)}"
                tree[f"{stop}.PresetNbr"], tree[f"{stop}.Position"] = str(preset), str(position)

    def stop_all(self, channel: int) -> None:
        tree = self.device.parameters
        for name in tree.names("GuardTour.*.CamNbr"):
            if tree[name] == str(channel):
                tree[name.replace("CamNbr", "Running")] = "no"
