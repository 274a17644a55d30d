"""The peak memory of decoding the largest picture of each kind that is taken.

Each is read as a slide and as the camera view's photo, by the real side process. It fails if one is
refused or takes over 300 MB.
HEIC needs an encoder, which Wallcade does not: `pip install pillow-heif`. All kinds take minutes.
"""

import argparse
import io
import subprocess
import sys
import tempfile
from importlib.util import find_spec

import msgspec
from PIL import Image

from wallcade.media import photos, side_process
from wallcade.media.decoding_cost import most_pixels
from wallcade.slides.jobs import ReadPicture

# Linux hands a process's peak on to its child, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
done = subprocess.run([sys.executable, "-m", sys.argv[1]], stdout=subprocess.PIPE)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_maxrss * 1024, used.ru_utime + used.ru_stime, done.returncode)
print(done.stdout.decode() if done.returncode else "")
"""
PNG = {"format": "PNG", "compress_level": 1}
TIFF = {"format": "TIFF", "compression": "tiff_adobe_deflate"}
WEBP = {"format": "WEBP", "method": 0}
AVIF = {"format": "AVIF", "speed": 10}
HEIC = {"format": "HEIF", "quality": 50, "enc_params": {"preset": "ultrafast"}}
TURNED = Image.Exif()
TURNED[0x0112] = 6
KINDS = {  # the mode, and how it is saved; `frames`, `grain` and `size` are ours
    "JPEG": ("RGB", {"format": "JPEG"}),
    "JPEG from a phone": ("RGB", {"format": "JPEG", "size": (12000, 9000), "grain": 9}),
    "JPEG CMYK": ("CMYK", {"format": "JPEG"}),
    "JPEG progressive": ("RGB", {"format": "JPEG", "progressive": True}),
    "JPEG progressive 4:4:4": ("RGB", {"format": "JPEG", "progressive": True, "subsampling": 0}),
    "JPEG progressive CMYK": ("CMYK", {"format": "JPEG", "progressive": True}),
    **{f"PNG {mode}": (mode, PNG) for mode in ("1", "P", "LA", "I;16", "RGB", "RGBA")},
    "PNG moving": ("RGBA", PNG | {"frames": 3, "disposal": 2, "blend": 1}),
    "GIF still": ("P", {"format": "GIF"}),
    "GIF moving": ("P", {"format": "GIF", "frames": 3, "disposal": 3, "transparency": 0}),
    "GIF long": ("P", {"format": "GIF", "frames": 2000, "size": (576, 432), "optimize": False}),
    "BMP": ("1", {"format": "BMP"}),
    **{f"TIFF {mode}": (mode, TIFF) for mode in ("RGB", "CMYK", "I;16", "F")},
    "TIFF one strip, turned": ("RGB", TIFF | {"strip_size": 2**30, "exif": TURNED}),
    "WebP": ("RGB", WEBP),
    "WebP lossless": ("RGBA", WEBP | {"lossless": True, "quality": 0}),
    "WebP moving": ("RGBA", WEBP | {"frames": 3}),
    "AVIF": ("RGB", AVIF),
    "AVIF 4:4:4 with alpha": ("RGBA", AVIF | {"subsampling": "4:4:4"}),
    "AVIF moving": ("RGB", AVIF | {"frames": 10}),
    "HEIC in tiles": ("RGB", HEIC | {"tile_size": 512}),
    "HEIC in tiles, turned": ("RGB", HEIC | {"tile_size": 512, "exif": TURNED.tobytes()}),
    "HEIC from a phone": ("RGB", HEIC | {"tile_size": 512, "size": (8064, 6048), "grain": 9}),
    "HEIC in one piece": ("RGB", HEIC),
    "HEIC 4:4:4": ("RGB", HEIC | {"chroma": 444}),
    "HEIC of limited range": ("RGB", HEIC | {"full_range_flag": 0, "matrix_coefficients": 1}),
    "HEIC grey of 10 bits": ("I;16", HEIC),
    "HEIC 4:4:4 with alpha": ("RGBA", HEIC | {"chroma": 444}),
}


def picture(mode, size, frames=1, grain=0, **options):
    small = Image.merge("RGB", [Image.linear_gradient("L").rotate(turn) for turn in (0, 90, 180)])
    if "A" in mode:
        small.putalpha(Image.radial_gradient("L"))
    small = small.convert("L" if mode in ("I;16", "F") else mode, dither=0).convert(mode)
    first, *others = (small.rotate(turn).resize(size, 0) for turn in range(min(frames, 10)))
    if grain:
        first = Image.blend(first, Image.effect_noise(size, grain).convert(mode), 0.5)
    if others:
        options |= {"save_all": True, "append_images": ([*others, first] * frames)[: frames - 1]}
    first.save(file := io.BytesIO(), **options)
    return file.getvalue()


def largest(mode, options):
    """Its size and its file, with room for a file of 3 MB."""
    if "size" in options:
        return options["size"], picture(mode, **options)
    with photos.opened(picture(mode, (1024, 768), **options)) as sample:
        height = int((most_pixels(sample, 3_000_000) * 3 / 4) ** 0.5) // 6 * 6
    size = height * 4 // 3, height
    return size, picture(mode, size, **options)


def measure(module, job, content):
    """Peak bytes, CPU seconds, and the reason if it was refused."""
    packed = msgspec.msgpack.encode(job)
    with tempfile.TemporaryFile() as given:
        given.write(side_process.JOB_LENGTH.pack(len(packed)) + packed + content)
        given.seek(0)
        said = subprocess.check_output([sys.executable, "-c", MEASURE, module], stdin=given)
    peak, seconds, status, *reason = said.decode().split()
    return int(peak), float(seconds), " ".join(reason) or ("failed" if int(status) else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="try only the kinds whose names contain one")
    words, failed = parser.parse_args().words, False
    for name, (mode, options) in KINDS.items():
        if words and not any(word in name for word in words):
            continue
        if "HEIC" in name:
            if not find_spec("pillow_heif"):
                print(f"{name:24} not measured: pillow-heif is not installed")
                continue
            import pillow_heif

            pillow_heif.register_heif_opener()
        (width, height), content = largest(mode, options)
        line = f"{name:24} {width * height / 1e6:5.1f} MP {len(content) / 1e6:4.1f} MB"
        for use, job in (("slides", ReadPicture()), ("camera", None)):
            peak, seconds, refusal = measure(f"wallcade.{use}.jobs", job, content)
            failed |= bool(refusal) or peak > side_process.MAX_PICTURE_MEMORY
            line += f" | {use} {peak / 1e6:3.0f} MB {seconds:4.1f} s {refusal}"
        print(line, flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
