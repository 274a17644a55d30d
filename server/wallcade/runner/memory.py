"""Keeps garbage collection from making a crowd's ticks late, and frees memory when it has gone.

A full collection visits some 170 objects for each connection, which with 500 takes several ticks.
Connections and rounds are freed by their reference counts, so little is lost by waiting.
"""

import ctypes
import gc
import platform
import sys

CROWD = 100  # connections or visitors; the crowd has gone when half of this is left
CROWDED_THRESHOLD = 200  # middle-generation collections before a full one, to bound garbage
COLLECT_EVERY_TICKS = 20
# A full collection is worth its cost once memory has grown by this factor with no more people.
MAX_GROWTH = 2


class GarbagePolicy:
    """Sets the garbage collector's thresholds. The process has one instance, `garbage`."""

    def __init__(self) -> None:
        self._usual = gc.get_threshold()
        self._counts: dict[str, int] = {}
        self._largest_crowd = 0  # or 0 while there is none
        self._usual_blocks = 0  # allocated blocks, or 0 if they must be counted again
        self._ticks = 0
        self._glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None

    def suit(self, count: int, where: str = "here") -> None:
        """Note how many people there are in one place. Those of all places count together."""
        self._counts[where] = count
        people = sum(self._counts.values())
        if people >= CROWD and people > self._largest_crowd:
            if not self._largest_crowd:
                self._put_off_full_collection()
            self._largest_crowd, self._usual_blocks = people, 0
        elif self._largest_crowd and people <= CROWD // 2:
            self._largest_crowd = 0
            gc.set_threshold(*self._usual)
            gc.collect()
            if self._glibc:  # glibc would otherwise keep the freed memory
                self._glibc.malloc_trim(0)

    def tick(self) -> None:
        """While there is a crowd, collect young objects often, and old ones only if memory has
        grown.

        Python starts a collection when more objects have been created than freed. A crowd replaces
        its objects one for one, so young objects would pile up until collecting them took two
        ticks.
        """
        self._ticks += 1
        if not self._largest_crowd or self._ticks % COLLECT_EVERY_TICKS:
            return
        blocks = sys.getallocatedblocks()
        self._usual_blocks = self._usual_blocks or blocks
        if blocks > self._usual_blocks * MAX_GROWTH:
            gc.collect()
            self._usual_blocks = 0
        else:
            gc.collect(1)
        self._put_off_full_collection()

    def _put_off_full_collection(self) -> None:
        gc.set_threshold(*self._usual[:2], gc.get_count()[2] + CROWDED_THRESHOLD)


garbage = GarbagePolicy()
