# Of two opposite switches, one changes nothing on a factory-new camera.
NEEDS_FIRST = {"mqtt_deactivate_client": "mqtt_activate_client"}


async def prepare(tool, agent):
    if tool.name in NEEDS_FIRST:
        await agent.call(NEEDS_FIRST[tool.name])
