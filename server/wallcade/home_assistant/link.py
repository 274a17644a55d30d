"""The connection to the MQTT broker. All waiting is done by paho, in a thread of its own."""

import asyncio
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from paho.mqtt.client import Client, ConnectFlags, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from wallcade.home_assistant.device import OFFLINE
from wallcade.settings.broker import Broker

KEEPALIVE_S = 20
LONGEST_RETRY_S = 15
MESSAGE_GAP_S = 0.001  # without it, a flood would let paho's thread keep the GIL from the tick
MAX_PAYLOAD_BYTES = 4096  # the rest of a message is dropped
WRONG_SIGN_IN = ("Bad user name or password", "Not authorized")
UNREACHABLE = "it does not answer. Check its address, and that it is running"
UNTRUSTED = ", with a certificate that this machine trusts"


class BrokerLink:
    """Wraps a paho client, which keeps reconnecting, and holds each topic's newest message.

    It calls `on_change` in the event loop when messages arrive, or when the connection opens or
    closes. If the wall vanishes, the broker announces that on `will_topic`. Only `wait_closed`
    waits for the network.
    """

    def __init__(
        self,
        broker: Broker,
        topics: Sequence[str],
        will_topic: str,
        on_change: Callable[[], None],
        loop: asyncio.AbstractEventLoop,
    ) -> None:
        self.connection = 0  # differs for each connection, and is 0 while there is none
        self._unreachable = self.trouble = UNREACHABLE + UNTRUSTED * broker.uses_tls
        self._topics = topics
        self._on_change = on_change
        self._loop = loop
        self._connections = 0
        self._is_closed = False
        self._ended = threading.Event()
        self._inbox: dict[str, str] = {}
        self._lock = threading.Lock()
        self._client = client = Client(
            CallbackAPIVersion.VERSION2, f"wallcade-{secrets.token_hex(6)}"
        )
        client.username_pw_set(broker.user, broker.password)
        if broker.uses_tls:
            client.tls_set()
        client.will_set(will_topic, OFFLINE, retain=True)
        client.reconnect_delay_set(max_delay=LONGEST_RETRY_S)
        client.on_connect = self._connected
        client.on_connect_fail = self._failed
        client.on_disconnect = self._disconnected
        client.on_message = self._received
        client.connect_async(broker.host, broker.port, KEEPALIVE_S)

    def open(self) -> None:
        self._client.loop_start()

    def take(self) -> dict[str, str]:
        """Return each topic's newest message since the last call. Older ones are dropped."""
        with self._lock:
            inbox, self._inbox = self._inbox, {}
        return inbox

    def publish(self, topic: str, payload: bytes | str, retain: bool = True) -> None:
        """Publish a message, or drop it if there is no connection."""
        if self.connection:
            self._client.publish(topic, payload, retain=retain)

    def close(self) -> None:
        """Disconnect. paho's thread ends by itself after it has sent what is queued."""
        self._is_closed = True
        if not self.connection:
            self._ended.set()
        self._client.disconnect()

    def wait_closed(self, timeout_s: float) -> None:
        """After `close`, block until all is sent. The process would not wait for paho's thread."""
        self._ended.wait(timeout_s)

    # These run in paho's thread.

    def _connected(
        self, client: Client, data: object, flags: ConnectFlags, reason: ReasonCode, _: object
    ) -> None:
        if self._is_closed:
            client.disconnect()
        elif reason.is_failure:
            is_wrong = str(reason) in WRONG_SIGN_IN
            self.trouble = "it refuses the user name or password" if is_wrong else "it refuses"
        else:
            client.subscribe([(topic, 0) for topic in self._topics])
            self._connections += 1
            self.connection, self.trouble = self._connections, self._unreachable
            self._notify()

    def _failed(self, *_: object) -> None:
        self.trouble = self._unreachable

    def _disconnected(self, *_: object) -> None:
        self.connection = 0
        if self._is_closed:
            self._ended.set()
        self._notify()

    def _received(self, client: Client, data: object, message: MQTTMessage) -> None:
        """Keep a new message.

        Retained ones are ignored, or they would repeat at each connection.
        """
        time.sleep(MESSAGE_GAP_S)
        if message.retain:
            return
        text = message.payload[:MAX_PAYLOAD_BYTES].decode(errors="replace")
        with self._lock:
            is_first = not self._inbox
            self._inbox[message.topic] = text
        if is_first:
            self._notify()

    def _notify(self) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._on_change)
