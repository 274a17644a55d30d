"""A real Mosquitto on loopback, and a client that keeps all that is published on it."""

import json
import os
import shutil
import socket
import subprocess
from collections import defaultdict

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.support.harness import free_port, until

USER, PASSWORD = "wall", "s3cret#/@word"


class Mosquitto:
    """It asks for a password. With `tls`, a file of certificate and key, it has a `tls_port`."""

    def __init__(self, folder, tls=None):
        self.port, self.tls_port = free_port(), free_port()
        self.url = f"mqtt://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        passwords, self._config = folder / "passwords", folder / "mosquitto.conf"
        subprocess.run(["mosquitto_passwd", "-c", "-b", passwords, USER, PASSWORD], check=True)
        lines = ["user root", f"password_file {passwords}", f"listener {self.port} 127.0.0.1"]
        if tls:
            lines += [f"listener {self.tls_port} 127.0.0.1", f"certfile {tls}", f"keyfile {tls}"]
        self._config.write_text("\n".join(lines) + "\n")
        self.process = None

    async def start(self):
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        self.process = subprocess.Popen([program, "-c", self._config])  # noqa: ASYNC220
        await until(self._answers)
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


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
