"""The names that visitors are given: an adjective and an animal, and in a crowd, a number.

A name is always these words, with spaces between, so that a page can translate each part.
"""

import secrets
from collections import deque
from collections.abc import Callable

ADJECTIVES = """
    Bold Brave Breezy Bright Calm Cheery Clever Cosmic Cosy Daring Dizzy Eager Fancy Fizzy Fuzzy
    Gentle Happy Jazzy Jolly Keen Kind Lively Lucky Merry Mighty Nifty Nimble Noble Peppy Plucky
    Proud Quick Shiny Snappy Sunny Swift Turbo Witty Zany Zippy
"""
ANIMALS = """
    Badger Bat Bee Bison Camel Crab Crane Dingo Dodo Eagle Eel Elk Falcon Finch Fox Frog Gecko
    Goose Hare Heron Ibis Koala Lemur Llama Lynx Mole Moose Moth Newt Otter Owl Panda Puffin Quail
    Raven Robin Seal Squid Swan Tapir Tiger Walrus Wolf Wombat Wren Yak Zebra
"""
NUMBERS = ("", *map(str, range(2, 14)))  # enough for 24,440, and none with a rude or hateful sense


class GivenNames:
    """Gives out names in a shuffled order, so that no two people who are here have the same."""

    def __init__(self, is_here: Callable[[int], bool]) -> None:
        pairs = [f"{a} {b}" for a in ADJECTIVES.split() for b in ANIMALS.split()]
        secrets.SystemRandom().shuffle(pairs)
        self._rotation = deque(pairs)
        self._pairs = frozenset(pairs)
        self._holders: dict[str, int] = {}  # the visitor to whom each name last went
        self._is_here = is_here

    def give(self, visitor: int, wanted: str) -> str:
        """The name that they want, if it is one of these and is free, or else the next."""
        name = wanted if self._is_ours(wanted) and self._is_free(wanted) else self._next_free()
        self._holders[name] = visitor
        return name

    def _next_free(self) -> str:
        self._rotation.rotate()
        pair = self._rotation[0]
        return next(filter(self._is_free, (f"{pair} {n}".strip() for n in NUMBERS)), pair)

    def _is_ours(self, name: str) -> bool:
        pair, _, number = name.rpartition(" ")
        return name in self._pairs or (pair in self._pairs and number in NUMBERS[1:])

    def _is_free(self, name: str) -> bool:
        return name not in self._holders or not self._is_here(self._holders[name])
