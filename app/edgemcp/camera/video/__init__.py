"""The picture: view areas, frames, Zipstream, PTZ and tours."""
