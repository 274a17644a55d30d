"""The queue for seats."""

from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Collection, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Queue(Collection[T], Generic[T]):
    """Each member holds a numbered ticket, so that a place is found without counting the others."""

    def __init__(self) -> None:
        self._tickets: OrderedDict[T, int] = OrderedDict()
        self._issued: list[int] = []  # the tickets that are held, in order

    def __len__(self) -> int:
        return len(self._issued)

    def __iter__(self) -> Iterator[T]:
        return iter(self._tickets)

    def __contains__(self, member: object) -> bool:
        return member in self._tickets

    def place(self, member: T) -> int:
        """Return a member's position in the queue, counted from 1."""
        return bisect_left(self._issued, self._tickets[member]) + 1

    def append(self, newcomer: T) -> None:
        ticket = self._tickets[newcomer] = self._issued[-1] + 1 if self._issued else 0
        self._issued.append(ticket)

    def put_first(self, member: T) -> None:
        self.discard(member)
        ticket = self._tickets[member] = self._issued[0] - 1 if self._issued else 0
        self._tickets.move_to_end(member, last=False)
        self._issued.insert(0, ticket)

    def discard(self, member: T) -> None:
        if (ticket := self._tickets.pop(member, None)) is not None:
            del self._issued[bisect_left(self._issued, ticket)]
