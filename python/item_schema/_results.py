"""What the calls of a contract give."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Finding:
    """A mistake in a list, a broken rule, or an entry that stays as it was. It prints as ``items`` prints it."""

    rule: str
    """A stable name for what was found. For a violation, the name of its rule in ``rules.toml``."""
    message: str
    entry: int | None
    """The entry's index in its list, counted from 0."""
    module: str | None
    path: str
    """The place in the module, such as ``echoMods[2].tier``. It is empty for the module as a whole."""
    is_breaking: bool
    """Whether it is a reason to fail. If not, it is a warning."""
    _text: str = field(repr=False)

    def __str__(self) -> str:
        return self._text


def findings_of(native: list[tuple[str, str]]) -> tuple[Finding, ...]:
    keys = ("rule", "message", "entry", "module", "path", "breaking")
    rows: list[list[Any]] = [[*map(json.loads(data).get, keys), text] for data, text in native]
    return tuple(Finding(*row) for row in rows)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What the schemas and the rules say of one list. It is true if the list is valid."""

    findings: tuple[Finding, ...]
    """What is wrong with the list or its entries."""
    violations: tuple[Finding, ...]
    """The rules that the item breaks."""

    @property
    def is_valid(self) -> bool:
        return not self.findings and not self.violations

    def __bool__(self) -> bool:
        return self.is_valid


@dataclass(frozen=True, slots=True)
class Migrated:
    """A list in canonical spelling at the newest version."""

    json: str
    unmigrated: tuple[Finding, ...]
    """The entries that could not be brought there, which ``json`` still has."""


@dataclass(frozen=True, slots=True)
class Served:
    """A stored list as one build is sent it. It lacks what the build cannot see, so it is not for storing."""

    json: str
    hidden: tuple[Finding, ...]
    """The modules that the build knows, and that are left out all the same."""


@dataclass(frozen=True, slots=True)
class Merged:
    """A stored list with a client's edits."""

    json: str
    is_changed: bool
    findings: tuple[Finding, ...]
    """Each entry that the client will not be sent as it saved it."""
