"""Makes the wall a device in Home Assistant, by MQTT discovery."""
