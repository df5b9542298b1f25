"""The definitions of items, as ``items gen catalog`` writes them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

F = TypeVar("F")


class Definition:
    """One kind of item, with all that it inherits."""

    def __init__(self, id: str, plain: Mapping[str, Any], fragments: Sequence[object]) -> None:
        self.id = id
        self.aliases: tuple[str, ...] = tuple(plain["aliases"])
        """The other ids that stored items can have for it."""
        self.is_data: bool = plain["data"]
        """Whether the game only reads it, and makes no item of it."""
        self._fragments = fragments
        self._texts: dict[str, dict[str, str]] = {
            path: {**text["translations"], "": text["source"]} for path, text in plain["text"].items()
        }

    def __repr__(self) -> str:
        return f"Definition({self.id!r})"

    def get(self, fragment: type[F]) -> F | None:
        """Its fragment of that class, if it has one."""
        return next((own for own in self._fragments if isinstance(own, fragment)), None)

    def text(self, path: str, language: str) -> str | None:
        """A text such as ``Display.name`` in ``pt-BR``, or else in ``pt``, or else as its source has it."""
        texts, key = self._texts.get(path, {}), language.replace("_", "-").lower()
        while key and key not in texts:
            key = key.rpartition("-")[0]
        return texts.get(key)


class Catalog(Mapping[str, Definition]):
    """The definitions by their ids. An alias finds one too."""

    def __init__(self, definitions: Sequence[Definition]) -> None:
        self._definitions = definitions
        self._by_id = {id: own for own in definitions for id in (own.id, *own.aliases)}

    def __getitem__(self, id: str) -> Definition:
        return self._by_id[id]

    def __iter__(self) -> Iterator[str]:
        return (own.id for own in self._definitions)

    def __len__(self) -> int:
        return len(self._definitions)
