import miniaudio
import numpy as np
import pytest

from tests.support.harness import until
from wallcade_node.audio import speaker
from wallcade_node.audio.mixer import Mixer

pytestmark = pytest.mark.slow


async def test_a_device_is_found_when_it_appears_and_again_after_it_dies(monkeypatch, caplog):
    real_device, devices, attempts, plugged_in, peaks = miniaudio.PlaybackDevice, [], [], [], set()

    def open_device(**options):
        attempts.append(1)
        if not plugged_in:
            raise miniaudio.MiniaudioError("failed to init device")
        # The library's null back end asks for samples in real time, as a sound card does.
        devices.append(real_device(**options | {"backends": [miniaudio.Backend.NULL]}))
        return devices[-1]

    class Tapped(Mixer):
        def render(self, frames):
            block = super().render(frames)
            peaks.add(int(block.max()))
            return block

    monkeypatch.setattr(miniaudio, "PlaybackDevice", open_device)
    monkeypatch.setattr(speaker, "RETRY_S", 0.01)
    monkeypatch.setattr(speaker, "STALLED_S", 0.3)
    mixer = Tapped()
    playing = speaker.Speaker(mixer)
    try:
        await until(lambda: len(attempts) > 3)
        assert caplog.text.count("No sound device") == 1
        mixer.play(np.full((9, 2), 500, np.int16), "mix")
        mixer.loop(np.full((9, 2), 7, np.int16))
        plugged_in.append(True)
        await until(lambda: peaks)
        assert peaks == {7}, "the loop plays, and the effect that is long past does not"

        dying = await until(lambda: devices[-1].running and devices[-1])
        dying.callback_generator = None
        await until(lambda: devices[-1] is not dying)
        peaks.clear()
        await until(lambda: peaks == {7})
    finally:
        playing.stop()
        playing.join(10)
