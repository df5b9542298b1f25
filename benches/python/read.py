"""Prints the nanoseconds that the generated classes take to read each list, and those of pydantic with the type known."""

import importlib
import sys
import timeit
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field, RootModel

ROUNDS = 60
CALLS = 2000


class Tag(BaseModel):
    tagName: str


class Modifier(BaseModel):
    modifierId: str
    tier: int = Field(ge=0, le=10)
    value: float


class EchoMod(BaseModel):
    rolledModifier: Modifier
    bIsRevealed: bool
    bIsActive: bool


class Desire(BaseModel):
    taskTag: Tag
    progress: int
    target: int


class Remnant(BaseModel):
    schemaVersion: Literal[1]
    state: Literal["Sealed", "Awakened"]
    echoMods: list[EchoMod]
    activeDesire: Desire
    era: Tag
    poolRef: str


class Entry(BaseModel):
    StructName: Literal["RemnantItemState"]
    Data: Remnant


class Modules(RootModel[list[Entry]]):
    pass


def main(text: str) -> None:
    contract = importlib.import_module("game_items").contract
    jobs: list[Callable[[], object]] = [lambda: contract.parse(text), lambda: Modules.model_validate_json(text)]
    if contract.parse(text).unread:
        raise ValueError(text)
    # They take turns, so that a noisy spell hits both.
    rounds = [[timeit.timeit(job, number=CALLS) for job in jobs] for _ in range(ROUNDS)]
    print(*(round(min(times) / CALLS * 1e9) for times in zip(*rounds, strict=True)))


if __name__ == "__main__":
    main(sys.argv[1])
