"""Prints the class that generated models give the data of each list on standard input."""

import sys

from models import StateModules
from pydantic import ValidationError

for line in sys.stdin:
    try:
        [entry] = StateModules.model_validate_json(line).root
        print(type(getattr(entry, "root", entry).Data).__name__)
    except ValidationError as error:
        print("refused at", error.errors()[0]["loc"][-1])
