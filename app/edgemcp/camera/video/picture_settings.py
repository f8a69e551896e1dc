"""Tells the parameters that only adjust the picture from those that do more."""

import re

OF_THE_IMAGE = re.compile(r"(Image|ImageSource)\.I\d+\..+", re.IGNORECASE)
# Tools of the Full level own these, or they switch a whole view off.
NEEDS_FULL = re.compile(r".*(SignedVideo|CaptureMode|CaptureFrequency)|Image\.I\d+\.(Enabled|Source)$", re.IGNORECASE)


def is_picture_setting(name: str) -> bool:
    return bool(OF_THE_IMAGE.fullmatch(name)) and not NEEDS_FULL.match(name)
