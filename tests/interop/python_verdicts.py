"""Prints jsonschema's verdict on each line of a file: python_verdicts.py SCHEMA PAYLOADS"""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator


def main(schema_file: str, payloads_file: str) -> None:
    schema = json.loads(Path(schema_file).read_bytes())
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    for line in Path(payloads_file).read_bytes().splitlines():
        print(json.dumps(validator.is_valid(json.loads(line))))


if __name__ == "__main__":
    main(*sys.argv[1:])
