"""How the camera acts on its surroundings: ports and MQTT."""
