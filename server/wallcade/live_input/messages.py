"""The live input's part of the owner's state."""

from msgspec import Struct

from wallcade.settings.live_input import LiveInputSection


class Reception(Struct):
    """What has arrived in the last few seconds."""

    port: int
    universes: tuple[int, int] | None  # the first and the last that the wall needs
    is_live: bool  # the sender's pictures are arriving
    is_unusable: bool  # the sender's packets are arriving, but none has a part of the picture
    stranger: str | None  # another address that is sending to this port


class LiveInputState(Struct):
    live_input: LiveInputSection | None  # the setting
    reception: Reception | None  # None unless the wall is listening
