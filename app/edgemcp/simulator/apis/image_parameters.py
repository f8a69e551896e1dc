"""The parameters of the sensor (`ImageSource.I0`) and of its views (`Image.I#`)."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, Template, choice, constant, integer, yes_no
from edgemcp.simulator.profiles import EVERYTHING, MODERN

_ROTATIONS = "0 90 180 270"
_WHITE_BALANCES = (
    "auto auto_indoor auto_outdoor hold manual fixed_outdoor1 fixed_outdoor2 fixed_indoor fixed_fluor1 fixed_fluor2"
)
_LEVELS = ("Brightness", "ColorLevel", "Contrast", "DefogEffect", "ExposureValue", "LocalContrast", "Sharpness")
_SENSOR = dict.fromkeys(_LEVELS, integer(50)) | {
    "Defog": choice("off", "off on auto"),
    "Exposure": choice("auto", "auto hold flickerfree50 flickerfree60"),
    "ExposureWindow": choice("auto", "auto right left upper lower spot custom"),
    "MaxExposureTime": integer(-1, -60, 2_000_000),
    "MaxGain": integer(100),
    "MinExposureTime": integer(1, -60, 2_000_000),
    "MinGain": integer(0),
    "ToneMapping": integer(50),
    "WDR": choice("on", "on off"),
    "WhiteBalance": choice("auto", _WHITE_BALANCES),
}
_RATE_CONTROL = {
    "Mode": choice("vbr", "vbr mbr abr"),
    "Priority": choice("framerate", "none quality framerate fullframerate"),
    **dict.fromkeys(("MaxBitrate", "TargetBitrate", "ABR.MaxBitrate", "ABR.TargetBitrate"), integer(0, 0, 50000)),
    "ABR.RetentionTime": integer(7, 1, 3652),
}
_MASK = Template(
    "Image.I0.Overlay.MaskWindows",
    "M",
    {"Enabled": yes_no("no"), "Name": Parameter("Mask")}
    | dict.fromkeys(("XPos", "YPos", "Width", "Height"), integer(0, 0, 9999)),
)


class ImageParameters(Api):
    def install(self) -> None:
        tree, profile = self.device.parameters, self.device.profile
        names = (*profile.views, f"View Area {len(profile.views) + 1}")
        tree.define("Image", {"NbrOfConfigs": constant(len(names))})
        for index, name in enumerate(names):
            self._define_view(index, name)
        self._define_sensor()
        properties = {
            "Format": "jpeg,mjpeg,h264,h265",
            "NbrOfViews": len(names),
            "Resolution": ",".join(profile.resolutions),
            "Rotation": _ROTATIONS.replace(" ", ","),
            "RateControl.ABR.ABR": "yes",
        }
        tree.define("Properties.Image", {name: constant(value) for name, value in properties.items()})
        tree.define("Properties.ImageSource", {"DayNight": constant("yes")})
        tree.templates["0_maskwindows"] = _MASK
        if profile.name in EVERYTHING:
            entry = tree.add(_MASK.parent, _MASK)
            mask = {"Enabled": "yes", "Name": "Neighbour's window", "XPos": 40, "YPos": 60, "Width": 160, "Height": 120}
            for member, value in mask.items():
                tree[f"{_MASK.parent}.{entry}.{member}"] = str(value)
        tree.on_update("ImageSource.I0.Rotation", self._rotate)
        tree.on_update("Image.*.Appearance.Rotation", self._rotate)

    def _define_sensor(self) -> None:
        tree = self.device.parameters
        tree.define("ImageSource", {"NbrOfSources": constant(1)})
        source = {
            "Name": Parameter("Camera"),
            "Rotation": choice("0", _ROTATIONS),
            "SourceRotation": constant("yes"),
            "DayNight.IrCutFilter": choice("auto", "yes no auto"),
            "DayNight.ShiftLevel": integer(50),
        }
        if self.device.profile.name in MODERN:
            source["AutoRotationEnabled"] = yes_no("yes")
        tree.define("ImageSource.I0", source)
        tree.define("ImageSource.I0.Sensor", _SENSOR)

    def _define_view(self, index: int, name: str) -> None:
        tree, profile = self.device.parameters, self.device.profile
        # The second view area is a part of the sensor, so it lacks the sizes above full HD.
        resolutions = profile.resolutions[profile.resolutions.index("1920x1080") if index else 0 :]
        view = {
            "Enabled": yes_no("yes" if index < len(profile.views) else "no"),
            "Name": Parameter(name),
            "Source": constant(0),
            "Appearance.ColorEnabled": yes_no("yes"),
            "Appearance.Compression": integer(30),
            "Appearance.MirrorEnabled": yes_no("no"),
            "Appearance.Overlays": choice("all", "all text image application off"),
            "Appearance.Resolution": Parameter(resolutions[0], choices=resolutions),
            "Appearance.Rotation": choice("0", _ROTATIONS),
            "Overlay.MaskWindows.Color": choice("black", "black grey white red mosaic"),
            "Overlay.MaskWindows.MosaicScale": integer(3, 3, 16),
            "Stream.FPS": integer(30, 0, 60),
        }
        if profile.name in MODERN:
            view["MPEG.SignedVideo.Enabled"] = yes_no("no")
        tree.define(f"Image.I{index}", view)
        tree.define(f"Image.I{index}.RateControl", _RATE_CONTROL)
        tree.define(f"Properties.Image.I{index}", {"Resolution": constant(",".join(resolutions))})

    def _rotate(self, _: str, rotation: str) -> None:
        """With source rotation the sensor and all its views turn together, and automatic rotation ends."""
        tree = self.device.parameters
        if tree["ImageSource.I0.SourceRotation"] == "yes":
            for name in ("ImageSource.I0.Rotation", *tree.names("Image.*.Appearance.Rotation")):
                tree[name] = rotation
            for name in tree.names("ImageSource.I0.AutoRotationEnabled"):
                tree[name] = "no"
