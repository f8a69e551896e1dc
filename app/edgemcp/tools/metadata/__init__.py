"""Analytics metadata: object snapshots, coordinates, publishing over MQTT, and transforms."""
