"""Changing parameters, with a read before and after."""

from collections.abc import Mapping
from typing import Any

from edgemcp.camera.change import change
from edgemcp.camera.parts import attempt
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.definitions import read_definitions
from edgemcp.vapix.never_write import protected, refuse_protected
from edgemcp.vapix.parameters import list_parameters, parameter_name, update_parameters


async def write_parameters(
    camera: Camera, values: Mapping[str, str], *, missing: Code = Code.NOT_SUPPORTED
) -> dict[str, Any]:
    """`before` and `after` by full name. Nothing is written unless every value fits its definition."""
    values = {parameter_name(name): value for name, value in values.items()}
    if not values:
        raise EdgeError(Code.INVALID_ARGUMENT, "Name at least one setting to change.")
    for name in values:
        refuse_protected(name)

    async def read() -> dict[str, str]:
        found = {name.lower(): value for name, value in (await list_parameters(camera, *values)).values.items()}
        if absent := [name for name in values if name.lower() not in found]:
            hint = "get_params lists a group's parameters in the camera's spelling."
            raise EdgeError(missing, f"The camera has no parameter {', '.join(absent)}.", hint)
        return {name: found[name.lower()] for name in values}

    async def write(before: dict[str, str]) -> None:
        values.update(await _in_the_cameras_spelling(camera, values))
        try:
            await update_parameters(camera, values)
        except EdgeError as error:
            after = await attempt(read()) if len(values) > 1 else before
            if isinstance(after, EdgeError):
                raise EdgeError(Code.OUTCOME_UNKNOWN, f"{error.message} Other values may have been stored.") from error
            if after != before:
                stored = ", ".join(name for name in values if after[name] != before[name])
                message = f"{error.message} It did store {stored}."
                raise EdgeError(error.code, message, **error.details, before=before, after=after) from error
            raise

    return await change(read, write, values)


async def _in_the_cameras_spelling(camera: Camera, values: Mapping[str, str]) -> dict[str, str]:
    """Raises with all that is wrong. What the camera does not define is left to its own check."""
    try:
        definitions = {name.lower(): each for name, each in (await read_definitions(camera, *values)).items()}
    except EdgeError as error:
        if error.code is not Code.NOT_SUPPORTED:
            raise
        return {}
    spelt, problems = {}, []
    for name, value in values.items():
        if definition := definitions.get(name.lower()):
            if definition.is_secret:
                raise protected(name, "credentials")
            try:
                spelt[name] = definition.checked(value)
            except EdgeError as problem:
                problems.append(problem)
    if problems:
        message = " ".join(problem.message for problem in problems)
        raise EdgeError(Code.INVALID_ARGUMENT, f"{message} Nothing was written.", problems[0].hint)
    return spelt
