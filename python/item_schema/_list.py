"""The modules of one item."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from ._errors import ModuleError, ModuleWarning
from ._model import Module
from ._results import Finding

M = TypeVar("M", bound=Module)


@dataclass(frozen=True, slots=True)
class Unread:
    """An entry that has no typed value. It is written back as it came."""

    name: str | None
    json: str
    is_valid: bool
    """True if the contract allows it: it is unknown or too new, or needs a hook that has no function."""
    finding: Finding
    _stands_for: Sequence[str] = field(repr=False)


class Classes:
    """What a list needs of its contract."""

    def __init__(
        self,
        modules: dict[str, type[Module]],
        write: Callable[[Sequence[object]], tuple[str, tuple[Finding, ...]]],
    ) -> None:
        self.modules = modules
        self.write = write

    def name_of(self, module: type[Module] | str) -> str:
        name = module if isinstance(module, str) else getattr(module, "__struct_name__", "")
        own = self.modules.get(name)
        if own is None or not (isinstance(module, str) or issubclass(module, own)):
            raise KeyError(f"{module!r} is no module of this contract")
        return name


class ModuleList:
    """The modules of one item, as ``Contract.parse`` gives them. Edit them in place, and call ``to_json``."""

    __slots__ = ("_classes", "_entries", "_origins")

    def __init__(self, classes: Classes, entries: list[Module | Unread]) -> None:
        self._classes = classes
        self._entries = entries
        # The origin of each module that `set` has replaced. The new one is the caller's, and may be in other lists.
        self._origins: dict[str, str] = {}

    def __iter__(self) -> Iterator[Module | Unread]:
        """Every entry in order, read or not. One that was split is followed by its parts."""
        return iter(tuple(self._entries))

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"ModuleList({self._entries!r})"

    @property
    def unread(self) -> list[Unread]:
        """The entries that have no typed value."""
        return [entry for entry in self._entries if isinstance(entry, Unread)]

    @overload
    def get(self, module: type[M]) -> M | None: ...
    @overload
    def get(self, module: str) -> Any: ...
    def get(self, module: type[M] | str) -> Any:
        """The module of that class or name, or ``None`` if the item has none.

        Raises ``ModuleError`` if the item has one that was not read, so that it is not mistaken for absent.
        """
        name = self._classes.name_of(module)
        for index, entry in enumerate(self._entries):
            if isinstance(entry, Module) and entry.__struct_name__ == name:
                self._entries[index] = self._with_origin(entry)
                self._origins.pop(name, None)
                return self._entries[index]
        for unread in self.unread:
            if name in unread._stands_for:
                raise ModuleError(f"the item has a {name} that was not read: {unread.finding}")
        return None

    def set(self, module: Module) -> None:
        """Adds a module, or replaces the one of its class and keeps that one's unknown keys.

        Raises ``ModuleError`` if the item has one that was not read, which would be lost.
        """
        old = self.get(type(module))
        if old is None:
            self._entries.append(module)
            return
        if hasattr(old, "_origin"):
            self._origins[old.__struct_name__] = old._origin
        self._entries = [module if entry is old else entry for entry in self._entries]

    def remove(self, module: type[Module] | str) -> None:
        """Removes a module if the item has it, with its duplicates, or one of those would be read next time.

        Raises ``ModuleError`` if the item has one that was not read, which stays.
        """
        old, name = self.get(module), self._classes.name_of(module)
        self._entries = [
            entry
            for entry in self._entries
            if entry is not old and not (isinstance(entry, Unread) and list(entry._stands_for[:1]) == [name])
        ]

    def to_json(self) -> str:
        """The list to store, with every entry and key that it was read with.

        A module is at its newest version, or at the one that the contract writes. One that cannot go down to that
        gives a ``ModuleWarning``. Raises ``ModuleError`` for a value that the contract does not allow.
        """
        entries = [one.json if isinstance(one, Unread) else self._with_origin(one) for one in self._entries]
        text, stays = self._classes.write(entries)
        for stay in stays:
            warnings.warn(str(stay), ModuleWarning, stacklevel=2)
        return text

    def _with_origin(self, module: Module) -> Module:
        """The module, or a copy with the unknown keys of the one that it has replaced."""
        if origin := self._origins.get(module.__struct_name__):
            module = copy.copy(module)
            module._origin = origin
        return module
