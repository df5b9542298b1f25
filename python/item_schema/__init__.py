"""Reads, validates and migrates the modules of game items, from their schema folder alone."""

from ._catalog import Catalog, Definition
from ._contract import Contract, Occasion, Payload
from ._errors import ContractError, ListError, ModuleError, ModuleWarning
from ._list import ModuleList, Unread
from ._model import Json, Module
from ._native import VERSION as __version__
from ._results import Finding, Merged, Migrated, Served, Verdict

__all__ = [
    "Catalog",
    "Contract",
    "ContractError",
    "Definition",
    "Finding",
    "Json",
    "ListError",
    "Merged",
    "Migrated",
    "Module",
    "ModuleError",
    "ModuleList",
    "ModuleWarning",
    "Occasion",
    "Payload",
    "Served",
    "Unread",
    "Verdict",
    "__version__",
]
