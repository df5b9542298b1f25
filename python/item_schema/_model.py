"""The bases of generated classes."""

import datetime as dt
from decimal import Decimal
from typing import ClassVar, TypeAlias

EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.timezone.utc)

Json: TypeAlias = "bool | int | float | Decimal | str | list[Json] | dict[str, Json] | None"
"""Any JSON. A number that a float would round is a ``Decimal``."""


class Module:
    """A part of one item's state. An item has at most one of each class."""

    __slots__ = ("_origin",)

    __struct_name__: ClassVar[str]

    _origin: str
    """The entry as it was read, if it has unknown keys or a time with more digits than Python keeps."""
