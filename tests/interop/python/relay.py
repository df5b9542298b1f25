"""`relay.py PACKAGE MODE` reads a list from each line of hex, and prints what became of it.

`relay.py PACKAGE` prints the answer to each exchange of `tests/conformance/src/clients.rs`.
"""

import importlib
import json
import sys
import warnings

from item_schema import Contract, ListError, Unread


def relay(contract: Contract, mode: str, line: str) -> object:
    try:
        modules = contract.parse(bytes.fromhex(line), open="Open" in mode, lenient="Lenient" in mode)
    except ListError:
        return None
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        written = modules.to_json()
    unread = [
        (index, entry.is_valid, entry.finding.rule, entry.finding.path)
        for index, entry in enumerate(modules)
        if isinstance(entry, Unread)
    ]
    stays = [str(warning.message).split("(")[1].split(")")[0] for warning in caught]
    return {"unread": unread, "written": written, "stays": stays}


def exchange(contract: Contract, client: str, stored: str, sent: str | None, incoming: str | None) -> object:
    served = contract.serve(stored, client=client).json
    merged = contract.merge(stored, incoming=incoming or sent or served, client=client, sent=sent or served)
    findings = [f"{one.module or ''} {one.rule}{one.path and ' at '}{one.path}" for one in merged.findings]
    return {"served": served, "merged": merged.json, "isChanged": merged.is_changed, "findings": findings}


if __name__ == "__main__":
    own = importlib.import_module(sys.argv[1]).contract
    for text in sys.stdin:
        print(json.dumps(relay(own, sys.argv[2], text) if sys.argv[2:] else exchange(own, **json.loads(text))))
