"""jpg/image.cgi: a picture of the yard as the camera is now aimed and set."""

import asyncio
from datetime import datetime
from typing import TYPE_CHECKING

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.optics import IR_CUT_FILTER, SHARP_FOCUS, Lens
from edgemcp.simulator.apis.overlays import Overlays
from edgemcp.simulator.apis.privacy_masks import PrivacyMasks
from edgemcp.simulator.apis.ptz import Ptz
from edgemcp.simulator.apis.surroundings import Surroundings
from edgemcp.simulator.device import Api
from edgemcp.simulator.lens import Aim
from edgemcp.simulator.wire import Request, Routes, html_reply

if TYPE_CHECKING:
    from PIL.Image import Image

    from edgemcp.simulator.scene import View

_DEPTH_OF_FIELD = 0.03
_SMEARED_LENS = 0.012
_NAMED_SIZES = {"4CIF": "704x576", "CIF": "352x288"}


class Snapshot(Api):
    def routes(self) -> Routes:
        return {"/axis-cgi/jpg/image.cgi": self._handle}

    def recorded(self, at: datetime, channel: int, size: tuple[int, int]) -> "Image":
        """A frame of a recording. The camera keeps no past of its motors, so it is at home and in focus."""
        from edgemcp.simulator import scene  # noqa: PLC0415 - only a picture needs Pillow

        head = self.device.api(Ptz).state.get(channel) if self.device.has(Ptz) else None
        view = self._view(head.origin if head and head.origin else Aim(), at, 0)
        return scene.frame(view, size, f"SIMULATED    {self.device.api(Clock).local(at):%Y-%m-%d  %H:%M:%S}")

    def live(self, channel: int, size: tuple[int, int]) -> "Image":
        from edgemcp.simulator import scene  # noqa: PLC0415 - only a picture needs Pillow

        aim, caption = self._aim(channel)
        return scene.frame(self._present_view(aim), size, caption)

    def _present_view(self, aim: Aim) -> "View":
        defocus = max(abs(self.device.api(Lens).position("focus") - SHARP_FOCUS) - _DEPTH_OF_FIELD, 0) / 60
        return self._view(aim, self.device.now(), defocus)

    def _view(self, aim: Aim, at: datetime, defocus: float) -> "View":
        from edgemcp.simulator import scene  # noqa: PLC0415 - only a picture needs Pillow

        around = self.device.api(Surroundings)
        blur = _SMEARED_LENS if around.is_blurred else defocus
        masks = self.device.api(PrivacyMasks).outlines(at) if self.device.has(PrivacyMasks) else ()
        return scene.View(aim, around.light_at(at), around.figures_at(at), blur, masks)

    async def _handle(self, request: Request) -> web.Response:
        from edgemcp.simulator import scene  # noqa: PLC0415 - only a picture needs Pillow

        tree, args = self.device.parameters, request.args
        camera = args.get("camera", "1")
        cameras = {str(index + 1): index for index in range(int(tree["Image.NbrOfConfigs"]))}
        if camera not in cameras or tree[f"Image.I{cameras[camera]}.Enabled"] != "yes":
            return html_reply(400, "400 Bad Request")
        view = f"Image.I{cameras[camera]}"
        if not self._allows(view, args):
            return html_reply(400, "400 Bad Request")

        def setting(name: str) -> str:
            return args.get(name.lower(), tree[f"{view}.Appearance.{name}"])

        width, height = map(int, _NAMED_SIZES.get(setting("Resolution"), setting("Resolution")).split("x"))
        grey = "no" in (tree[IR_CUT_FILTER], tree[f"{view}.Appearance.ColorEnabled"])
        aim, caption = self._aim(int(camera))
        shows_text = tree[f"{view}.Appearance.Overlays"] in ("all", "text")
        scale = width / int(self.device.profile.resolutions[0].split("x")[0])
        overlays = tuple(
            scene.TextOverlay(
                each["text"],
                tuple(each["position"]),
                max(each["fontSize"] * scale, 8),
                (each["textColor"], each["textOLColor"], each["textBGColor"]),
            )
            for each in self.device.api(Overlays).texts(int(camera))
            if shows_text
        )
        shot = scene.Shot(
            self._present_view(aim),
            (width, height),
            caption,
            rotation=int(setting("Rotation")),
            mirrored=tree[f"{view}.Appearance.MirrorEnabled"] == "yes",
            compression=int(setting("Compression")),
            brightness=int(tree["ImageSource.I0.Sensor.Brightness"]),
            contrast=int(tree["ImageSource.I0.Sensor.Contrast"]),
            colour=0 if grey else int(tree["ImageSource.I0.Sensor.ColorLevel"]),
            overlays=overlays,
        )
        return web.Response(body=await asyncio.to_thread(scene.jpeg, shot), content_type="image/jpeg")

    def _allows(self, view: str, args: dict[str, str]) -> bool:
        tree = self.device.parameters
        rotation = tree["ImageSource.I0.Rotation"]
        if tree["ImageSource.I0.SourceRotation"] == "yes" and args.get("rotation", rotation) != rotation:
            return False
        return args.get("squarepixel", "0") in ("0", "1") and all(
            tree.definitions[f"{view}.Appearance.{name.title()}"].accepts(args[name])
            for name in ("resolution", "compression", "rotation")
            if name in args
        )

    def _aim(self, channel: int) -> tuple[Aim, str]:
        if self.device.has(Ptz) and channel in (ptz := self.device.api(Ptz)).state:
            pan, tilt, zoom = ptz.position(channel)
            return ptz.aim(channel), f"SIMULATED    pan  {pan:z.1f}    tilt  {tilt:z.1f}    zoom  {zoom:.0f}"
        return Aim(magnification=self.device.api(Lens).position("zoom")), "SIMULATED"
