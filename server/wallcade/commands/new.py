"""`wallcade new`."""

import keyword
import re
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

import wallcade
from wallcade_shared.mistakes import Mistake


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The game's name, such as star_catcher.")],
) -> None:
    """Start a new game from a small working example.

    It writes NAME.py in the current folder.
    """
    path = Path(name.removesuffix(".py") + ".py")
    if not re.fullmatch(r"[^\W_][\w -]*", path.stem) or path.stem.lower() == "wallcade":
        raise Mistake(
            f"`{name}` cannot be a game's name. Use letters, digits and _, as in star_catcher."
        )
    words = [word[0].upper() + word[1:] for word in re.split(r"[ _-]+", path.stem) if word]
    class_name = "".join(words)
    if (
        not class_name.isidentifier()
        or keyword.iskeyword(class_name)
        or class_name in wallcade.__all__
    ):
        class_name = "MyGame"
    source = files(__package__).joinpath("template.py").read_text(encoding="utf-8")
    source = source.replace('"Template"', f'"{" ".join(words)}"', 1)
    source = source.replace("class Template(", f"class {class_name}(", 1)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(source)
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror}. Choose another name or folder.") from error
    print(f"Wrote {path}. Play it, and see each change as you save:\n")
    print(f"  wallcade serve --game {shlex.quote(str(path))} --reload")
