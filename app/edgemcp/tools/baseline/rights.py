"""Which tools give the rights that a restore's edits need. A restore does nothing that its caller could not do."""

RIGHTS: dict[str, tuple[str, ...]] = {
    "overlay.remove": ("overlay_remove",),
}
"""From an `Edit.right` to the tools that do the same directly. The caller must be allowed every one of them."""
