import sys

from example import Value, contract

try:
    sword = contract.read_catalog(sys.stdin.read())["sword"]
    names = [sword.text("Display.name", language) for language in ("pt_BR", "de-at", "de")]
    print(sword.id, sword.get(Value).prices["Gold"], *names, sword.text("Display.description", "pt"), sep="|")
except ValueError as error:
    print(error)
