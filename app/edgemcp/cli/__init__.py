"""The commands, which wire everything together."""
