"""Follows the guides for game authors as they are printed."""

import ast
import re
import shlex
import zipfile

from tests.support.harness import ROOT, until


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.M | re.S)


def sections(text):
    """The text under each heading."""
    parts = re.split(r"^#+ (.*)\n", text, flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def name_of(node):
    match node:
        case ast.FunctionDef(name=name) | ast.ImportFrom(module=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name


def paste(source, piece):
    """Do as the tutorial says: replace a namesake, or else add inside or above the class."""
    module = ast.parse(source)
    inside = piece.startswith(" ")
    body = module.body[-1].body if inside else module.body
    for node in ast.parse(f"class _:\n{piece}").body[0].body if inside else ast.parse(piece).body:
        names = [name_of(old) for old in body]
        if name_of(node) in names:
            body[names.index(name_of(node))] = node
        else:
            body.insert(len(body) if inside else -1, node)
    return ast.unparse(module)


class Reader:
    """Follows a guide's steps in a real folder, with real commands.

    The steps are the numbered sections, or in a page that has none, all that come with a command.
    Pieces of code that name no file are pasted into the `game`.
    """

    def __init__(self, page, folder, spawn, serve, game=None):
        self.folder, self.spawn, self.serve, self.game = folder, spawn, serve, game
        parts = sections((ROOT / "docs" / "authors" / f"{page}.md").read_text(encoding="utf-8"))
        self.site = folder / "site"
        self.steps = [text for title, text in parts.items() if title[0].isdigit()]
        self.steps = self.steps or [text for text in parts.values() if "```sh" in text]
        self.server = None

    async def follow_step(self):
        """Returns what each of the step's commands printed."""
        step, printed = self.steps.pop(0), []
        new_files = re.findall(r"(?:Save this as|beside it, in)\s`(.+?)`", step)
        for language, code in blocks(step):
            if language == "sh":
                printed += filter(None, (self.run(*shlex.split(c)) for c in code.splitlines()))
            elif new_files:
                (self.folder / new_files.pop(0)).write_text(code, encoding="utf-8")
            elif language == "text":
                assert code in printed[-1]
            else:
                await self.save(code)
        return printed

    async def save(self, piece):
        game, loaded = self.folder / f"{self.game}.py", f"Loaded {self.game}"
        loads = self.server.output.count(loaded)
        game.write_text(paste(game.read_text(), piece))
        await until(lambda: self.server.output.count(loaded) > loads)

    def run(self, *words):
        match words:
            case "mkdir", name:
                (self.folder / name).mkdir()
            case "cd", name:
                self.folder /= name
            case "wallcade", "serve", *flags:
                if self.server:
                    assert self.server.stop() == 0
                self.server = self.serve(*flags, cwd=self.folder)
            case "pip", "install", ".":
                # The same wheel, but with no network, and kept out of the tests' own environment.
                self.run("hatchling", "build", "--target", "wheel")
                with zipfile.ZipFile(next(self.folder.glob("dist/*.whl"))) as wheel:
                    wheel.extractall(self.site)
            case _:
                command = self.spawn(*words, cwd=self.folder, env={"PYTHONPATH": self.site})
                assert command.wait() == 0, command.output
                return command.output
        return None
