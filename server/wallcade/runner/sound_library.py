"""The sounds that the server offers, each under a name that holds a hash of its content."""

import hashlib
import inspect
import io
import re
import wave
from pathlib import Path

import miniaudio

from wallcade.kit.assets import asset
from wallcade.kit.game import Game
from wallcade.kit.sounds import STOCK_SOUNDS, stock_wav
from wallcade_shared.mistakes import Mistake

MAX_SOUND_BYTES = 10_000_000
SAMPLE_BYTES = 2
WAV_HEADER_BYTES = 44
CONTENT_TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".flac": "audio/flac",
}


class SoundLibrary:
    """Holds each sound's content, by the name under which it is served."""

    def __init__(self) -> None:
        self.sounds: dict[str, bytes] = {}

    def add(self, game: type[Game]) -> dict[str, str]:
        """Add every sound that a game can play.

        Return the served names, by the game's own names.
        """
        names = {name: self._add(name, ".wav", stock_wav(name)) for name in STOCK_SOUNDS}
        for name, path in sound_files(game).items():
            names[name] = self._add(name, *_for_any_phone(path))
        return names

    def _add(self, name: str, suffix: str, content: bytes) -> str:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", name)
        served = f"{stem}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"
        self.sounds[served] = content
        return served


def sound_files(game: type[Game]) -> dict[str, Path]:
    """Return the paths of a game's own sounds, relative to the class that declares them."""
    owner = next(kind for kind in game.__mro__ if "sounds" in vars(kind))
    return {name: asset(inspect.getfile(owner), file) for name, file in game.sounds.items()}


def _for_any_phone(path: Path) -> tuple[str, bytes]:
    """Return a sound's suffix and content. Ogg becomes WAV, as Safari before 18.4 lacks it."""
    content = _read(path)
    if not content.startswith(b"OggS"):
        return path.suffix.lower(), content
    info = miniaudio.vorbis_get_info(content)
    if info.num_frames * info.nchannels * SAMPLE_BYTES > MAX_SOUND_BYTES - WAV_HEADER_BYTES:
        return ".ogg", content  # long music: as WAV, it would be too much to download
    sound = miniaudio.decode(content, nchannels=info.nchannels, sample_rate=info.sample_rate)
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((info.nchannels, SAMPLE_BYTES, info.sample_rate, 0, "NONE", ""))
        wav.writeframes(sound.samples)
    return ".wav", file.getvalue()


def _read(path: Path) -> bytes:
    if path.suffix.lower() not in CONTENT_TYPES:
        raise Mistake(f"{path}: a sound's name must end in one of {', '.join(CONTENT_TYPES)}.")
    try:
        if path.stat().st_size > MAX_SOUND_BYTES:
            raise Mistake(f"{path}: the file is over {MAX_SOUND_BYTES / 1e6:g} MB. Save it as MP3.")
        content = path.read_bytes()
        next(miniaudio.stream_memory(content))
    except OSError as error:
        raise Mistake(
            f"{path}: {error.strerror}. Sounds are relative to the game's file."
        ) from error
    except (miniaudio.DecodeError, StopIteration) as error:
        raise Mistake(f"{path}: this sound cannot be played. Save it as WAV.") from error
    return content
