"""A schema folder, and all that works from it."""

from __future__ import annotations

import datetime as dt
import json
import sys
import threading
import types
import uuid
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

from . import _native
from ._catalog import Catalog, Definition
from ._list import Classes, ModuleList, Unread
from ._model import Module
from ._results import Finding, Merged, Migrated, Served, Verdict, findings_of

Payload: TypeAlias = "str | bytes | bytearray | memoryview | list[Any] | ModuleList | None"
"""A list of modules: its text or bytes, or what a database driver has parsed. ``None`` has no modules."""


def _plain(payload: Payload) -> object:
    if isinstance(payload, (bytearray, memoryview)):
        return bytes(payload)
    return payload.to_json() if isinstance(payload, ModuleList) else payload


class Occasion:
    """An occasion of ``rules.toml`` with the values that it declares, such as ``Occasion("trade", seller=42, now=now)``."""

    def __init__(self, name: str, /, **values: object) -> None:
        self._native = (name, {key: self._json(value) for key, value in values.items()})

    @classmethod
    def _json(cls, value: object) -> object:
        if isinstance(value, (list, tuple, set, frozenset)):
            return [cls._json(element) for element in value]
        if isinstance(value, dt.timedelta):
            return f"P{value.days}DT{value.seconds}.{value.microseconds:06}S"
        if isinstance(value, dt.date):
            return value.isoformat()
        return str(value) if isinstance(value, uuid.UUID) else value


class Contract:
    """Every version of every module, with the rules and the client builds. Threads can share it."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        """Reads a schema folder, and proves its migrations. ``items gen python`` gives a contract with typed classes."""
        self._start(_native.Engine.read(folder), None)

    @classmethod
    def _generated(cls, files: Mapping[str, str], table: dict[str, Any]) -> Contract:
        contract = cls.__new__(cls)
        contract._start(_native.Engine.from_files(files), table)
        return contract

    def _start(self, engine: _native.Engine, table: dict[str, Any] | None) -> None:
        self._engine = engine
        self._table = table
        self._bound: tuple[_native.Types, Classes] | None = None
        self._builds: dict[str, _native.Build] = {}
        self._lock = threading.Lock()

    @property
    def modules(self) -> list[str]:
        """The names of the modules that are not retired."""
        return self._engine.names()[0]

    @property
    def clients(self) -> list[str]:
        """The names of the client builds that it supports."""
        return self._engine.names()[1]

    def parse(self, payload: Payload, *, open: bool = True, lenient: bool = True) -> ModuleList:
        """Validates each entry, and brings those that it can read to the newest version.

        By default it takes a stored row: unknown names, versions and keys are kept, and every spelling loads.
        A bad entry becomes an ``Unread``. Raises ``ListError`` only if the payload is no list within the limits.
        """
        native, classes = self._bound or self._bind()
        entries = self._engine.parse(native, payload if type(payload) is str else _plain(payload), open, lenient)
        if tuple in map(type, entries):
            entries = [_unread(*entry) if type(entry) is tuple else entry for entry in entries]
        return ModuleList(classes, entries)

    def validate(
        self, payload: Payload, *, open: bool = False, lenient: bool = False, on: Occasion | None = None
    ) -> Verdict:
        """The verdict on an item whose past is not known, so that a rule on the old item counts as broken."""
        return self._verdict("unknown", None, payload, (open, lenient), on)

    def validate_new(
        self, payload: Payload, *, open: bool = False, lenient: bool = False, on: Occasion | None = None
    ) -> Verdict:
        """The verdict on an item that has never been stored."""
        return self._verdict("new", None, payload, (open, lenient), on)

    def validate_change(
        self, before: Payload, after: Payload, *, open: bool = False, lenient: bool = False, on: Occasion | None = None
    ) -> Verdict:
        """The verdict on an item that was stored as ``before``."""
        return self._verdict("known", before, after, (open, lenient), on)

    def migrate(self, payload: Payload) -> Migrated:
        """Brings a list to canonical spelling at the newest version, as ``items migrate`` does."""
        text, unmigrated = self._engine.migrate(_plain(payload))
        return Migrated(text, findings_of(unmigrated))

    def serve(self, stored: Payload, *, client: str) -> Served:
        """What one build of a client can read of a stored list."""
        text, hidden = self._build(client).serve(_plain(stored))
        return Served(text, findings_of(hidden))

    def merge(self, stored: Payload, *, incoming: Payload, client: str, sent: Payload) -> Merged:
        """Takes up what a client has changed, and keeps the rest of the list that is stored now.

        ``sent`` is the text that the client was served. Keep it, or have the client send it back. To serve the
        stored list again in its place would take each change since then for an edit that undoes it.
        """
        text, is_changed, findings = self._build(client).merge(_plain(stored), _plain(sent), _plain(incoming))
        return Merged(text, is_changed, findings_of(findings))

    def read_catalog(self, text: str | bytes) -> Catalog:
        """Reads the text of ``catalog.json``. It passes over fragments and keys that this contract does not know.

        Raises ``ValueError`` if it is no catalog, or has a fragment at another version than this contract.
        """
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text.decode("utf-8-sig")
        fragments = self._engine.fragments((self._bound or self._bind())[0], text)
        try:
            pairs = zip(json.loads(text)["definitions"].items(), fragments, strict=True)
            return Catalog([Definition(id, plain, own) for (id, plain), own in pairs])
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError("catalog: this is not what `items gen catalog` writes") from error

    def register_hook(
        self, module: type[Module] | str, name: str, function: Callable[[dict[str, Any]], dict[str, Any]]
    ) -> None:
        """Gives a ``hook`` step of a module's migrations, or the hook's ``down``, its function.

        It takes an entry's data as plain values, and returns the new data. If it raises, the entry stays as it is.
        """
        with self._lock:
            owner = module if isinstance(module, str) else module.__struct_name__
            self._engine = self._engine.with_hook(owner, name, function)
            self._builds = {}

    def _build(self, client: str) -> _native.Build:
        builds = self._builds
        return builds.get(client.lower()) or builds.setdefault(client.lower(), self._engine.client(client))

    def _verdict(
        self,
        past: Literal["unknown", "new", "known"],
        before: Payload,
        payload: Payload,
        mode: tuple[bool, bool],
        on: Occasion | None,
    ) -> Verdict:
        occasion = None if on is None else on._native
        findings, violations = self._engine.validate((past, _plain(before)), _plain(payload), mode, occasion)
        return Verdict(findings_of(findings), findings_of(violations))

    def _bind(self) -> tuple[_native.Types, Classes]:
        with self._lock:
            if self._bound is None:
                table = self._define() if self._table is None else self._table
                native = self._engine.bind(table)

                def write(entries: Sequence[object]) -> tuple[str, tuple[Finding, ...]]:
                    text, stays = self._engine.write(native, entries)
                    return text, findings_of(stays)

                self._bound = native, Classes({name: table[name][name][0] for name in self.modules}, write)
            return self._bound

    def _define(self) -> dict[str, Any]:
        """Makes the classes that ``items gen python`` would write."""
        module = types.ModuleType(f"{__package__}._types_{id(self)}")
        # A dataclass looks up its module while it is defined.
        sys.modules[module.__name__] = module
        try:
            exec(self._engine.source(), module.__dict__)  # noqa: S102
        finally:
            del sys.modules[module.__name__]
        table: dict[str, Any] = module._TYPES
        return table


def _unread(name: str | None, text: str, is_valid: bool, finding: tuple[str, str], stands_for: list[str]) -> Unread:
    return Unread(name, text, is_valid, findings_of([finding])[0], stands_for)
