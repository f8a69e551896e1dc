from edgemcp.simulator.apis.privacy_masks import PrivacyMasks

# Of two opposite switches, one changes nothing on a factory-new camera.
NEEDS_FIRST = {"mqtt_deactivate_client": "mqtt_activate_client"}
SHIFT_MASKS = ("imagerotation_set", "capturemode_set_mode", "devicemode_set_mode")


def remove_masks(simulator):
    """Without masks, a camera is rotated or given another mode like any other setting."""
    simulator.device.api(PrivacyMasks).remove_all()


def prepare_masks(tool, agent):
    """Lets a tool past the guard on masks, which has its own tests. `requireApproval` still holds."""
    if tool.name in SHIFT_MASKS:
        remove_masks(agent.simulator)
    if tool.changes_masks:
        store, approvals = agent.core.store, agent.core.safeguards.approvals
        store.save(store.current.changed({"allowMaskChanges": True}))

        async def require(*request):
            if store.current.require_approval:
                await type(approvals).require(approvals, *request)

        approvals.require = require


async def prepare(tool, agent):
    prepare_masks(tool, agent)
    if tool.name in NEEDS_FIRST:
        await agent.call(NEEDS_FIRST[tool.name])
