"""Logs each fault of a game once, since one that recurs would fill the log."""

import logging

from wallcade.runner.faults import GameFault

MAX_KNOWN_FAULTS = 1000

log = logging.getLogger(__name__)


class FaultLog:
    def __init__(self) -> None:
        self._known: set[object] = set()

    def add(self, fault: GameFault) -> None:
        signature = (fault.game, fault.what, fault.where)
        if signature not in self._known and len(self._known) < MAX_KNOWN_FAULTS:
            self._known.add(signature)
            text = "The game %s %s, at %s. That ends its round."
            log.error(text, *signature, extra={"trace": fault.trace})

    def clear(self) -> None:
        self._known.clear()
