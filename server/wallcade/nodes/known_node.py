"""One node as the wall knows it, whether or not it is online."""

import time
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from wallcade.nodes.link import NodeLink
from wallcade_shared.mistakes import Mistake
from wallcade_shared.node_link import (
    Assign,
    Origin,
    Request,
)
from wallcade_shared.node_reports import Report

T = TypeVar("T")


@dataclass
class KnownNode:
    """A node that is stored, or has been here since the server started."""

    name: str
    assigned: Assign | None = None  # what it was last sent
    link: NodeLink | None = None
    since: float = field(default_factory=time.monotonic)  # when it last came, went or was added
    # These keep their last values when the node goes offline.
    report: Report | None = None
    address: str = ""
    origin: Origin = "machine"
    instance: str = ""

    @property
    def online(self) -> bool:
        return self.link is not None

    async def ask(self, request: Request, kind: type[T], field: str = "") -> T:
        """Return the node's answer.

        If it refuses, the key that it blames is prefixed with `field`.
        """
        answer = await self.link.ask(request) if self.link else None
        if answer is None:
            raise no_answer(self.name)
        if refusal := answer.refusal:
            field = ".".join(filter(None, (field, refusal.field)))
            raise Mistake(refusal.reason, field=field, code=refusal.code)
        try:
            return msgspec.convert(answer.result, kind)
        except msgspec.ValidationError as error:
            reason = f"the answer of the node {self.name} cannot be read, so upgrade it."
            raise Mistake(reason, code="unavailable") from error


def no_answer(name: str) -> Mistake:
    reason = f"the node {name} does not answer. Check its power and the network."
    return Mistake(reason, code="unavailable")
