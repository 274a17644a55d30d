"""The last step of scripts/install-pi: a link and a QR code that sign the owner in.

sign_in.py CONFIG DATA_DIR [URL]
"""

import sys
from pathlib import Path

import segno

from wallcade.data.folder import DataFolder
from wallcade.owner.sign_in import link_advice, sign_in_link, stored_salt
from wallcade.settings import sources
from wallcade.web.addresses import own_url
from wallcade.web.https import DEFAULT_PORT, owners_url
from wallcade_shared.keys import find_key, key_path


def show(config: str, data_dir: str, url: str = "") -> None:
    settings, folder = sources.load(Path(config)), Path(data_dir)
    url = url or settings.public_url or own_url(settings.host, settings.port)
    base = owners_url(url, (settings.https_port or DEFAULT_PORT) if settings.https else None)
    key, salt = find_key("operator", folder), stored_salt(DataFolder(folder))
    if key and salt and sys.stdout.isatty():  # anything else may be a log
        link = sign_in_link(base, key, salt)
        print("Scan this to sign in and set the wall up. It works once; show it to nobody else.\n")
        segno.make(link, micro=False).terminal(compact=sys.stdout.encoding == "utf-8", border=2)
        print(f"\n{link}\n")
    else:
        print(f"Open {base}/operator, with the key in {key_path('operator', folder)}.")
    for line in link_advice(url, base, is_self_signed=not settings.cert):
        print(line)


if __name__ == "__main__":
    show(*sys.argv[1:])
