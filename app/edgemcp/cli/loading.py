"""Imports a command as cheaply as Python can."""

import gc
import importlib
from types import ModuleType


def load(name: str) -> ModuleType:
    """What is imported stays for good, so the collector need look at it neither now nor later."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()
