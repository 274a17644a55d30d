"""Keeps garbage collection from making a crowd's ticks late, and frees memory when it has gone.

A full collection visits some 170 objects for each connection, which with 500 takes several ticks.
Connections and rounds are freed by their reference counts, so little is lost by waiting.
"""

import ctypes
import gc
import platform
import sys

CROWD = 100  # connections or visitors; it has gone when half as many are left
CROWDED_THRESHOLD = 200  # collections of the middle generation, so that garbage is still bounded
TEND_EVERY_TICKS = 20
MAX_GROWTH = 2  # of the memory in use, with no more people, before a full collection is worth it


class GarbagePolicy:
    """Owns the collector's thresholds. There is one for the process, `garbage`."""

    def __init__(self) -> None:
        self._usual = gc.get_threshold()
        self._counts: dict[str, int] = {}
        self._largest_crowd = 0  # or 0 while there is none
        self._usual_blocks = 0  # of memory, or 0 if they are to be counted anew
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
            if self._glibc:  # which otherwise keeps what has been freed
                self._glibc.malloc_trim(0)

    def tick(self) -> None:
        """In a crowd, collect the young often, and the old only if memory has really grown.

        Python collects when more objects are made than freed. A crowd replaces its objects one for
        one, so the young ones would pile up until one collection of them took two periods.
        """
        self._ticks += 1
        if not self._largest_crowd or self._ticks % TEND_EVERY_TICKS:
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
