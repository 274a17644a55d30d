"""A real Mosquitto on loopback, and a client that keeps all that is published on it."""

import json
import subprocess
from collections import defaultdict

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.support.harness import free_port
from tests.support.programs import Program

USER, PASSWORD = "wall", "s3cret#/@word"


class Mosquitto(Program):
    """It asks for a password. With `tls`, a file of certificate and key, it has a `tls_port`."""

    def __init__(self, folder, tls=None):
        port, self.tls_port = free_port(), free_port()
        self.url = f"mqtt://{USER}:{PASSWORD}@127.0.0.1:{port}"
        passwords, config = folder / "passwords", folder / "mosquitto.conf"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, USER, PASSWORD], check=True)
        lines = ["user root", f"password_file {passwords}", f"listener {port} 127.0.0.1"]
        if tls:
            lines += [f"listener {self.tls_port} 127.0.0.1", f"certfile {tls}", f"keyfile {tls}"]
        config.write_text("\n".join([*lines, "log_dest stdout", ""]))
        super().__init__(port, "mosquitto", "-c", config)


class Subscriber:
    """`heard` has every payload, by the last part of its topic."""

    def __init__(self, broker):
        self.heard = defaultdict(list)
        self._client = client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(USER, PASSWORD)
        client.on_connect = lambda *_: client.subscribe("#")
        client.on_message = lambda _, __, message: self._hear(message)
        client.connect("127.0.0.1", broker.port)
        client.loop_start()

    def last(self, name):
        """The newest JSON on a topic."""
        return json.loads(self.heard[name][-1] or "{}") if self.heard[name] else {}

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, retain=retain)

    def close(self):
        self._client.disconnect()

    def _hear(self, message):
        self.heard[message.topic.rpartition("/")[2]].append(message.payload.decode())
