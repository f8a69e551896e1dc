"""A stateful, strict stand-in for an Axis camera, written from Axis's documentation and real replies."""
