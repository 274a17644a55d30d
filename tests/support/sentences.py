"""Finds, in the source, every English sentence that a visitor may be shown."""

import ast
import re
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES, SERVER = ROOT / "clients/web/src", ROOT / "server/wallcade"
PROSE = re.compile(r"(\{\} |[A-Z][a-z ']).*")
CORNERS = ("top left", "top right", "bottom right", "bottom left")
# What the source has, where it puts sentences together from parts, and what comes of it.
ASSEMBLED = {
    "You are on the {}. Slide right to go down": ("left", "right"),
    "Your castle is {}": CORNERS,
    "Your castle is {}. Press Catch when ready": CORNERS,
    "Level {} · {}": ("1 line", "{} lines"),
    "Topped out with {}": ("1 line", "{} lines"),
}
PRAISE = {"Hit!", "Bank shot!", "Boom!"}  # Ricochet adds the points
NOT_SENTENCES = {"{} · {}", "{} +{}", "{} line{}", "{} {}", "Cf"}
# Those that the rules below do not find, by the file that has them.
ELSEWHERE = {
    SERVER / "kit/controls.py": ["type at most {} characters", "type something first"],
    SERVER / "languages/typed_text.py": ["a name may have at most {} characters"],
    SERVER / "transport/watcher_handler.py": [
        "the wall is full, with {} connections: try again soon"
    ],
    SERVER / "wall/event_queue.py": ["the wall is busy: try again in a moment"],
    SERVER / "moderation/enforcer.py": [
        "the operator has removed you for tonight",
        "the operator has removed this name, or your previous one",
    ],
    PAGES / "player/controls/keymap.ts": ["Arrow keys", "Space", "Up"],
    PAGES / "ui/connection-notice.ts": [
        "Waiting for the wall…",
        "Connection lost. Reconnecting…",
        "The picture is stale. Waiting for the wall…",
    ],
}


def wanted():
    found = set()
    for path in PAGES.rglob("*.html"):
        found |= MarkedText(path.read_text(encoding="utf-8")).found
    for path in PAGES.rglob("*.ts"):
        found.update(re.findall(r'(?<![.\w])say\(\s*"([^"]+)"', path.read_text(encoding="utf-8")))
    for folder in ("arcade", "games"):
        for path in (SERVER / folder).rglob("*.py"):
            found.update(_prose(ast.parse(path.read_bytes())))
    for path, sentences in ELSEWHERE.items():
        source = re.sub(r"\{[\w.]+\}", "{}", path.read_text(encoding="utf-8"))
        found.update(sentence for sentence in sentences if sentence in source)
    for frame in found & ASSEMBLED.keys():
        found.update(part.join(frame.rsplit("{}", 1)) for part in ASSEMBLED[frame])
    found.update([f"{praise} +{{}}" for praise in found & PRAISE])
    return found - ASSEMBLED.keys() - PRAISE - NOT_SENTENCES


class MarkedText(HTMLParser):
    """The labels and the first text of each element that has `data-say`."""

    def __init__(self, html):
        super().__init__()
        self.found, self._marked = set(), False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self._marked = "data-say" in dict(attrs)
        said = ("aria-label", "title", "placeholder", "alt")
        self.found.update(text for name, text in attrs if self._marked and name in said and text)

    def handle_endtag(self, tag):
        self._marked = False

    def handle_data(self, data):
        if self._marked and data.strip():
            self.found.add(" ".join(data.split()))


def _prose(node):
    """Strings that begin as a sentence does, the reasons for refusals, and games' instructions."""
    match node:
        case ast.ClassDef(bases=[ast.Name("Game")]):
            yield ast.get_docstring(node).partition("\n")[0]
        case ast.Raise(ast.Call(ast.Name("BadInput"), [reason])):
            yield _text(reason)
            return
        case ast.Expr(ast.Constant()) | ast.Raise() | ast.Assert():
            return
        case ast.Call(ast.Name("Number" | "Switch" | "Table" | "Action")):  # only for the owner
            return
        case ast.Assign([ast.Name("__all__")]):
            return
        case ast.FunctionDef("check_shape"):  # its reasons are only for the owner
            return
        case ast.FunctionDef():
            node = ast.Module(node.body, [])  # not its annotations
        case ast.Constant(str()) | ast.JoinedStr():
            yield from filter(PROSE.fullmatch, _text(node).split("\n"))
            return
    for child in ast.iter_child_nodes(node):
        yield from _prose(child)


def _text(node):
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
