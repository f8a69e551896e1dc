"""The camera's MQTT client."""
