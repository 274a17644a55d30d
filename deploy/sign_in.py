"""The last step of scripts/install-pi: a link and a QR code that sign the owner in.

sign_in.py CONFIG DATA_DIR [URL]
"""

import sys
from pathlib import Path

import segno

from wallcade.owner.sign_in import SignIn
from wallcade.settings import sources
from wallcade.web.addresses import own_url
from wallcade_shared.keys import find_key, key_path


def show(config: str, data_dir: str, url: str = "") -> None:
    settings = sources.load(Path(config))
    url = url or settings.public_url or own_url(settings.host, settings.port)
    key = find_key("operator", Path(data_dir))
    if key and sys.stdout.isatty():  # anything else may be a log
        link = SignIn(key, Path(data_dir)).link(url)
        print("Scan this to sign in and set the wall up. It works once; show it to nobody else.\n")
        segno.make(link, micro=False).terminal(compact=sys.stdout.encoding == "utf-8", border=2)
        print(f"\n{link}")
    else:
        print(f"Open {url}/operator, with the key in {key_path('operator', Path(data_dir))}.")


if __name__ == "__main__":
    show(*sys.argv[1:])
