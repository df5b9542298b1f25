"""The package as a backend uses it. `example` is the contract of `schemas`, and `clients` that of the corpus."""

import dataclasses
import datetime as dt
import json
import pathlib
import subprocess
import sys
import tempfile
import threading
import unittest
from decimal import Decimal
from uuid import UUID

import clients
import example
import item_schema
from item_schema import Contract, ListError, ModuleError, Occasion

ROOT = pathlib.Path(__file__).parents[3]


def entry(name, version, **data):
    return {"StructName": name, "Data": {"schemaVersion": version, **data}}


def contract_of(properties, rules=""):
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    with tempfile.TemporaryDirectory() as folder:
        (pathlib.Path(folder) / "modules/M").mkdir(parents=True)
        (pathlib.Path(folder) / "modules/M/v1.schema.json").write_text(json.dumps(schema))
        (pathlib.Path(folder) / "rules.toml").write_text(rules)
        return Contract(folder)


class Usage(unittest.TestCase):
    def test_an_old_row_is_migrated_from_text_bytes_or_a_parsed_list(self):
        text = (ROOT / "examples/remnant/relic-v1.json").read_text()
        for row in [text, text.encode("utf-16"), memoryview(text.encode()), json.loads(text)]:
            relic = example.contract.parse(row).get(example.RelicState)
            self.assertEqual((relic.state, relic.progress.value), (example.RelicStage.SEALED, 7))
        self.assertIsNone(example.contract.parse(None).get(example.RelicState))
        for row in ["{}", "[", {"a": 1}, [object()], "[\ud800]"]:
            self.assertRaises(ListError, example.contract.parse, row)

    def test_unknown_entries_and_keys_survive_an_edit(self):
        mods = [{"id": "a", "rank": 1, "locked": False}, {"id": "b", "rank": 2, "locked": False, "later": [1]}]
        kit, future = entry("Kit", 2, quality="Fine", level=3, mods=mods, glow=0, later=2), entry("Future", 9, n=1)
        modules = clients.contract.parse([{**kit, "beside": True}, future])
        modules.get(clients.Kit).mods.pop(0)
        modules.set(dataclasses.replace(modules.get(clients.Kit), level=4))
        kit["Data"].update(level=4, mods=mods[1:])
        self.assertEqual(json.loads(modules.to_json()), [{**kit, "beside": True}, future])

        elsewhere = clients.contract.parse(None)
        elsewhere.set(modules.get(clients.Kit))
        self.assertEqual(json.loads(elsewhere.to_json()), [{**kit, "beside": True}])

    def test_one_module_can_replace_those_of_many_items(self):
        fresh = clients.Kit(level=4)
        for pin in [{"pin": 1111}, {"pin": 2222}, {}]:
            modules = clients.contract.parse([entry("Kit", 2, quality="Fine", level=3, mods=[], glow=0, **pin)])
            modules.set(fresh)
            data = json.loads(modules.to_json())[0]["Data"]
            self.assertEqual((data["level"], data.get("pin")), (4, pin.get("pin")))

    def test_values_have_pythons_types_and_keep_their_digits(self):
        formats = {"at": "date-time", "wait": "duration", "id": "uuid", "day": "date"}
        contract = contract_of(
            {key: {"type": "string", "format": name} for key, name in formats.items()}
            | {"price": {"type": "number", "multipleOf": 0.01}, "raw": {}}
        )
        data = (
            '"at":"2026-01-31T09:03:14.123456789Z","wait":"PT1.000000001S","id":"123e4567-e89b-42d3-a456-426614174000"'
        )
        text = (
            '[{"StructName":"M","Data":{"schemaVersion":1,' + data + ',"day":"2026-01-31","price":0.1,"raw":[1e999]}}]'
        )
        modules = contract.parse(text)
        module = modules.get("M")
        self.assertEqual(module.at, dt.datetime(2026, 1, 31, 9, 3, 14, 123456, dt.timezone.utc))
        self.assertEqual((module.wait, module.day), (dt.timedelta(seconds=1), dt.date(2026, 1, 31)))
        self.assertEqual((type(module.id), module.price, module.raw), (UUID, Decimal("0.1"), [Decimal("1e999")]))
        self.assertEqual(modules.to_json(), text)

        module.wait *= 60
        self.assertEqual(modules.to_json(), text.replace("PT1.000000001S", "PT1M"))
        module.at = dt.datetime.now()
        self.assertRaisesRegex(ModuleError, "M: at: expected a datetime with a time zone", modules.to_json)

    def test_an_invalid_value_is_not_written(self):
        for level, cause in [
            (101, "from 0 to 100"),
            (True, "a finite number"),
            ("3", "a finite number"),
            (1.5, "integer"),
        ]:
            modules = clients.contract.parse(None)
            modules.set(clients.Kit(level=level))
            self.assertRaisesRegex(ModuleError, f"Kit: level: .*{cause}", modules.to_json)
        self.assertRaises(KeyError, modules.set, example.VeiledState(veiled_mods=[], unveiled=False))

    def test_an_entry_that_was_not_read_is_not_absent_and_is_not_replaced(self):
        modules = clients.contract.parse([entry("Gear", 1, level=999)])
        for call in [modules.get, modules.remove, lambda kind: modules.set(kind(text=""))]:
            self.assertRaisesRegex(ModuleError, "level: expected an integer from 0 to 60", call, clients.Note)
        self.assertEqual(json.loads(modules.to_json()), [entry("Gear", 1, level=999)])

    def test_a_verdict_has_the_rules_and_is_false_if_one_is_broken(self):
        corrupted = [entry("CorruptedState", 1, bCorrupted=True, corruptionType={"tagName": "A"}, corruptedMod=MOD)]
        self.assertTrue(example.contract.validate_new(corrupted))
        verdict = example.contract.validate_change(corrupted, [])
        self.assertEqual((bool(verdict), verdict.violations[0].rule), (False, "corruption-is-final"))
        self.assertEqual(example.contract.validate_new([entry("Zzz", 1)]).findings[0].rule, "unknown-module")

    def test_an_occasion_needs_its_values(self):
        rules = """
            [occasions.trade]
            grace = "Duration"
            [fresh]
            on = "trade"
            module = "M"
            check = "now < self.at + ctx.grace"
        """
        contract = contract_of({"at": {"type": "string", "format": "date-time"}}, rules)
        item, now = [entry("M", 1, at="2026-01-31T09:00:00Z")], dt.datetime(2026, 1, 31, 10, tzinfo=dt.timezone.utc)
        verdicts = [contract.validate(item, on=Occasion("trade", now=now, grace=dt.timedelta(hours=n))) for n in (1, 2)]
        self.assertEqual([bool(verdict) for verdict in verdicts], [False, True])
        self.assertRaisesRegex(ValueError, "grace", contract.validate, item, on=Occasion("trade", now=now))

    def test_a_hook_runs_the_function_that_is_registered(self):
        contract = Contract(ROOT / "tests/interop/hooks")
        old = '[{"structName":"Tally","data":{"Text":"7 kills","id":18446744073709551615}}]'
        self.assertEqual([one.is_valid for one in contract.parse(old).unread], [True])
        self.assertRaises(item_schema.ContractError, contract.register_hook, "Tally", "parse", dict)

        def parse(data):
            if data["text"] == "stop":
                raise KeyboardInterrupt
            return {"count": int(data["text"].removesuffix(" kills")), "id": data["id"]}

        contract.register_hook("Tally", "parse_count", parse)
        self.assertEqual(dataclasses.astuple(contract.parse(old).get("Tally")), (7, 2**64 - 1))
        self.assertIn("ValueError", contract.migrate(old.replace("7 k", "many k")).unmigrated[0].message)
        self.assertRaises(KeyboardInterrupt, contract.parse, old.replace("7 kills", "stop"))

        contract.register_hook(
            "Tally", "print_count", lambda data: {"text": f"{data['count']} kills", "id": data["id"]}
        )
        sent = contract.serve(old, client="old").json
        merged = contract.merge(old, incoming=sent.replace("7 kills", "8 kills"), client="old", sent=sent)
        self.assertEqual((contract.parse(merged.json).get("Tally").count, merged.findings), (8, ()))

    def test_another_thread_runs_during_a_call(self):
        # Python never takes the lock from a thread that keeps it, within this interval.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        row = json.dumps([entry("Kit", 2, mods=[{"id": "a", "rank": 1}] * 20_000)])
        clients.contract.parse(None)
        for call in [clients.contract.parse, clients.contract.validate, clients.contract.migrate]:
            go, ran = threading.Event(), []
            thread = threading.Thread(target=lambda go=go, ran=ran: ran.append(go.wait()))
            thread.start()
            sys.setswitchinterval(1000)
            go.set()
            call(row)
            self.assertEqual(ran, [True])
            thread.join()

    def test_the_command_is_there_with_its_exit_status(self):
        command = [pathlib.Path(sys.executable).with_name("items"), "validate", "-"]
        statuses = [
            subprocess.run(command, cwd=ROOT, input=row, capture_output=True, check=False) for row in (b"[]", b"{")
        ]
        self.assertEqual([one.returncode for one in statuses], [0, 1])


MOD = {"modifierId": "a", "tier": 1, "value": 1.5}

unittest.main()
