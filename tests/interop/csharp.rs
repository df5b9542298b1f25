//! The generated C# beside `items validate` and the loader.

mod conformance;
mod corners;
mod rules;

use std::sync::LazyLock;

use item_conformance::{Allowance, Runtime, hex};
use item_core::{Registry, StateModules};
use item_model::{Json, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};
use item_schema::generate;
use item_schema::{Contract, Validator};
use item_tests::awkward::AWKWARD;
use item_tests::by_hand::{self, BY_HAND};
use item_tests::histories::{HISTORIES, released};
use item_tests::mutate::{mutated, payloads};
use item_tests::{CONTRACT, REGISTRY, exported, list_of, only, tree};
use serde::Deserialize;

use crate::dotnet::{Program, folder};
use crate::sql::agreement::{Gadget, MIGRATES, STICKS};
use crate::tools::{MODES, may_hide_a_repeat, respells_what_is_held, run, validator_in};

static OUTER_PATH: Allowance = Allowance::named("csharp-names-the-outer-value", Runtime::CSharp);
static JUST_PAST_A_BOUND: Allowance =
    Allowance::named("readers-report-a-near-bound-first", Runtime::CSharp);

/// A contract, the namespace of its C#, and the newest build of its game.
struct Subject<'a> {
    namespace: &'a str,
    contract: Contract,
    registry: &'a Registry,
}

fn every() -> Subject<'static> {
    Subject { namespace: "Every", contract: CONTRACT.clone(), registry: &REGISTRY }
}

fn example() -> Subject<'static> {
    static REMNANT: LazyLock<Registry> = LazyLock::new(|| {
        let builder = Registry::builder().module::<remnant::remnant::RemnantItemState>();
        builder.module::<remnant::relic::RelicState>().build().unwrap()
    });
    let contract = Contract::read("../schemas").unwrap();
    Subject { namespace: "Game.System.Json", contract, registry: &REMNANT }
}

fn awkward() -> Subject<'static> {
    let contract = Contract::read(exported(&AWKWARD)).unwrap();
    Subject { namespace: "Awkward", contract, registry: &AWKWARD }
}

fn corners() -> Subject<'static> {
    static BUILDS: LazyLock<[Registry; 2]> = LazyLock::new(corners::builds);
    let contract = Contract::read(released(&*BUILDS)).unwrap();
    Subject { namespace: "Corners", contract, registry: &BUILDS[1] }
}

/// Its first version has no keys, so that in open mode any data reaches the steps.
fn gadget() -> Subject<'static> {
    static NEWEST: LazyLock<Registry> = LazyLock::new(only::<Gadget>);
    // Its first version takes any value at each key.
    let keys = ["old", "stats", "grid", "moods", "tag", "note", "label"];
    let keys = keys.map(|key| format!(r#""{key}": {{"default": null}}"#)).join(", ");
    let (folder, schema) =
        (exported(&NEWEST), format!(r#"{{"type": "object", "properties": {{{keys}}}}}"#));
    std::fs::write(folder.path().join("modules/Gadget/v1.schema.json"), schema).unwrap();
    let steps = folder.path().join("modules/Gadget/v3.migration.json");
    let text = std::fs::read_to_string(&steps).unwrap();
    std::fs::write(steps, text.replace(r#""New.Kin""#, r#""New.Kin", "as": "tag""#)).unwrap();
    let contract = item_schema::testing::read_unproved(folder).unwrap();
    Subject { namespace: "Steps", contract, registry: &NEWEST }
}

/// A module whose default has more digits than .NET counts.
fn finer() -> Contract {
    let folder = tempfile::tempdir().unwrap();
    let time =
        r#"{"type": "string", "format": "date-time", "default": "9999-12-31T23:59:59.999999999Z"}"#;
    let schema = format!(r#"{{"type": "object", "properties": {{"t": {time}}}}}"#);
    std::fs::create_dir_all(folder.path().join("modules/M")).unwrap();
    std::fs::write(folder.path().join("modules/M/v1.schema.json"), schema).unwrap();
    Contract::read(folder).unwrap()
}

fn histories() -> impl Iterator<Item = Subject<'static>> {
    HISTORIES.iter().map(|history| Subject {
        namespace: history.name,
        contract: history.contract.clone(),
        registry: &history.registries[2],
    })
}

/// How many histories are also there with `write`. Each takes the compiler a second.
const WRITING: usize = 4;

/// One program with every contract, and one that is empty.
static HARNESS: LazyLock<Program> = LazyLock::new(|| {
    let generated = folder("generated");
    let subjects =
        [every(), example(), awkward(), corners(), gadget()].into_iter().chain(histories());
    let contracts = subjects.map(|subject| (subject.namespace, subject.contract));
    for (namespace, contract) in contracts.chain([
        ("ByHand", BY_HAND.clone()),
        ("Finer", finer()),
        ("Hooked", Contract::read("interop/hooks").unwrap()),
        ("Nothing", Contract::default()),
    ]) {
        generate::csharp(&contract, namespace).unwrap().write(&generated.join(namespace)).unwrap();
    }
    let writing =
        HISTORIES.iter().map(|history| (format!("Writing{}", history.name), history.writing(2)));
    for (namespace, contract) in
        conformance::contracts().chain(rules::contracts()).chain(writing.take(WRITING))
    {
        generate::csharp(&contract, &namespace).unwrap().write(&generated.join(namespace)).unwrap();
    }
    let property = format!("-p:Generated={}", generated.display());
    Program::build("interop/csharp/Harness.csproj", &[&property])
});

#[derive(Debug, Deserialize)]
struct List {
    entries: Vec<Entry>,
    written: String,
}

#[derive(Debug, Deserialize)]
struct Entry {
    name: Option<String>,
    valid: bool,
    read: bool,
    path: Option<String>,
    message: Option<String>,
}

/// What C# makes of each payload. `None` is no list.
fn read(namespace: &str, mode: &str, payloads: &[impl AsRef<[u8]>]) -> Vec<Option<List>> {
    let input: String = payloads.iter().map(|payload| hex(payload.as_ref()) + "\n").collect();
    let output = run(HARNESS.command().args(["judge", namespace, mode]), &input);
    let lists: Vec<Option<List>> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lists.len(), payloads.len());
    lists
}

fn is_inside(inner: &str, outer: &str) -> bool {
    !outer.is_empty() && inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(['.', '[']))
}

impl Subject<'_> {
    /// As `read`, once that is found to agree with Rust.
    fn judge(&self, mode: &str, payloads: &[impl AsRef<[u8]>]) -> Vec<Option<List>> {
        let lists = read(self.namespace, mode, payloads);
        let validator = validator_in(&self.contract, mode);
        for (payload, list) in payloads.iter().zip(&lists) {
            self.compare(&validator, payload.as_ref(), list.as_ref(), mode);
        }
        lists
    }

    fn compare(&self, validator: &Validator, payload: &[u8], list: Option<&List>, mode: &str) {
        let verdict = validator.validate(payload);
        let context = || {
            let findings: Vec<String> = verdict.findings().map(ToString::to_string).collect();
            let entries = list.map(|list| &list.entries);
            format!("{mode} {:.6000}\n{findings:?}\n{entries:?}", String::from_utf8_lossy(payload))
        };
        let is_list = verdict.findings().next().is_none() || !verdict.entries().is_empty();
        assert_eq!(list.is_some(), is_list, "{}", context());
        let Some(list) = list else { return };

        assert_eq!(list.entries.len(), verdict.entries().len());
        for (theirs, ours) in list.entries.iter().zip(verdict.entries()) {
            // An entry that was read has its name in canonical spelling.
            let folded = |name: Option<&str>| name.map(str::to_ascii_lowercase);
            assert_eq!(
                (theirs.valid, folded(theirs.name.as_deref())),
                (ours.is_valid(), folded(ours.name())),
                "{}",
                context()
            );
            assert_eq!(theirs.read, theirs.path.is_none());
            if !theirs.valid {
                let path = theirs.path.as_deref().unwrap();
                let paths = || ours.findings().iter().map(|finding| finding.path());
                let is_found = paths().any(|ours| ours == path)
                    || ours.findings().iter().any(may_hide_a_repeat)
                    || OUTER_PATH.excuses(paths().any(|ours| is_inside(ours, path)))
                    || JUST_PAST_A_BOUND.excuses_text(&String::from_utf8_lossy(payload));
                assert!(is_found, "{}", context());
            }
        }

        // What the game saves again shows the values, the unknown keys and the held entries.
        let [before, after] = [payload, list.written.as_bytes()].map(|json| {
            StateModules::from_json_with(self.registry, json).unwrap().to_json().unwrap()
        });
        assert!(
            before == after
                || tree(&before) == tree(&after)
                || respells_what_is_held(mode, self.registry, payload),
            "{}\n{before}\n{after}",
            context()
        );
    }

    /// In each mode. Whatever is strictly valid must be read, and then be written at the newest version.
    fn agrees_on(&self, payloads: &[String]) {
        let [.., lists] = MODES.map(|mode| self.judge(mode, payloads));
        let newest = Validator::new(&self.contract).latest(true);
        let valid =
            lists.iter().flatten().filter(|list| list.entries.iter().all(|entry| entry.valid));
        let checked = valid.inspect(|list| {
            assert!(list.entries.iter().all(|entry| entry.read), "{list:?}");
            assert_eq!(newest.validate(&list.written).findings().next(), None, "{list:?}");
        });
        assert!((payloads.len() / 10..payloads.len()).contains(&checked.count()));
    }

    fn mutated_samples(&self, names: &[&str]) -> Vec<String> {
        let samples = names.iter().map(|name| tree(&self.contract.sample(name).unwrap()));
        mutated(&samples.collect::<Vec<_>>(), 600, true)
    }
}

#[test]
#[ignore = "needs .NET"]
fn the_reader_gives_our_verdicts_on_every_field_type() {
    every().agrees_on(&[payloads(4000, false), payloads(4000, true)].concat());
    OUTER_PATH.assert_used();
    JUST_PAST_A_BOUND.assert_used();
}

#[test]
#[ignore = "needs .NET"]
fn the_reader_gives_our_verdicts_on_files_written_by_hand() {
    let lists = by_hand::lists();
    let written = read("ByHand", "Strict", &lists).into_iter().map(|list| {
        list.filter(|list| list.entries.iter().all(|entry| entry.valid)).map(|list| list.written)
    });
    by_hand::assert_judged_alike(&lists, written);
}

#[test]
#[ignore = "needs .NET"]
fn the_reader_gives_our_verdicts_on_the_example() {
    let originals = [
        include_str!("../../examples/remnant/payload.json"),
        include_str!("../../examples/remnant/relic-v1.json"),
    ];
    example().agrees_on(&mutated(&originals.map(tree), 1500, true));
}

#[test]
#[ignore = "needs .NET"]
fn awkward_names_compile_and_are_read() {
    let awkward = awkward();
    awkward.agrees_on(&awkward.mutated_samples(&awkward.contract.modules().collect::<Vec<_>>()));
    corners().agrees_on(&corners().mutated_samples(&["Preset", "ModuleList"]));
}

#[test]
#[ignore = "needs .NET"]
fn the_reader_and_the_loader_migrate_alike() {
    for (subject, history) in histories().zip(HISTORIES.iter()) {
        let originals: Vec<Json> = history.payloads.iter().map(|json| tree(json)).collect();
        subject.agrees_on(&[&history.payloads[..], &mutated(&originals, 200, true)].concat());
    }
}

#[test]
#[ignore = "needs .NET"]
fn the_writer_and_the_command_go_down_alike() {
    let counts = HISTORIES.iter().take(WRITING).map(|history| {
        let lists = read(&format!("Writing{}", history.name), "Strict", &history.saved());
        let written: Vec<String> = lists.into_iter().map(|list| list.unwrap().written).collect();
        let contract = history.writing(2);
        history.assert_same_way_down(&written, |json| contract.migrate(json).unwrap())
    });
    assert!(counts.sum::<usize>() > 30);
}

#[test]
#[ignore = "needs .NET"]
fn each_step_applies_or_sticks_as_in_the_loader() {
    let lists = MIGRATES.iter().chain(STICKS).map(|data| {
        let mut data = tree(data);
        if data.get("schemaVersion").is_none() {
            data.set("schemaVersion", Json::integer(1));
        }
        format!(r#"[{{"StructName":"Gadget","Data":{data}}}]"#)
    });
    let (gadget, lists) = (gadget(), lists.collect::<Vec<_>>());
    for (json, list) in lists.iter().zip(gadget.judge("Open", &lists)) {
        let loads =
            StateModules::from_json_with(gadget.registry, json).unwrap().held().count() == 0;
        // The contract has no schema for version 2.
        let is_judged = json.contains(r#""schemaVersion":1"#);
        assert_eq!(list.unwrap().entries[0].read, loads && is_judged, "{json}");
    }
}

#[test]
#[ignore = "needs .NET"]
fn a_hook_stops_the_entry_and_says_so() {
    let json = list_of("Hooked", "");
    let list = corners().judge("Strict", &[&json]).remove(0).unwrap();
    let Entry { valid, read, message, .. } = &list.entries[0];
    assert!(*valid && !read && message.as_ref().unwrap().contains("rework"), "{list:?}");
    assert_eq!(list.written, json);
}

#[test]
#[ignore = "needs .NET"]
fn a_foreign_schema_is_enforced() {
    let values = corners::RULED.split_whitespace();
    let lists = values.map(|value| list_of("Ruled", &format!(r#""value":{value}"#)));
    corners().agrees_on(&lists.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs .NET"]
fn encodings_limits_and_broken_text_are_judged_alike() {
    let named = |name: &str| list_of("Collections", &format!(r#""words":["{name}"]"#));
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{}", named("größe")).encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let entries = |count: usize| format!("[{}]", vec!["0"; count].join(","));
    let padded = |size: usize| format!("[{}]", " ".repeat(size - 2));
    let texts = [
        format!("\u{FEFF}\r\n\t{}", named("a")),
        named(r"\ud83d\udde1"),
        named(r"\ud800"),
        named(r"\uDC00"),
        list_of("Empty", r#""a":{"\ud800":1}"#),
        list_of("Empt\\u0079", r#""schem\u0061Version":1.0"#),
        list_of("Future", r#""a":1e999,"a":"\u0000""#),
        nested(MAX_DEPTH),
        nested(MAX_DEPTH + 1),
        entries(MAX_ENTRIES),
        entries(MAX_ENTRIES + 1),
        padded(MAX_BYTES),
        padded(MAX_BYTES + 1),
    ];
    let others = ["", "null", "{}", "[1,]", "[] []", "[/**/]", "[01]"].map(String::from);
    let mut payloads: Vec<Vec<u8>> =
        texts.into_iter().chain(others).map(String::into_bytes).collect();
    payloads.extend([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), b"[\"\xFF\"]".to_vec()]);
    payloads.push([&utf16(u16::to_le_bytes)[..], b" "].concat());
    for mode in MODES {
        every().judge(mode, &payloads);
    }
}

#[test]
fn a_foreign_rule_that_the_reader_lacks_stops_the_generator() {
    let folder = exported(&REGISTRY);
    let file = folder.path().join("modules/Outside/v1.schema.json");
    let mut schema = tree(&std::fs::read_to_string(&file).unwrap());
    let colour = schema.get_mut("definitions").unwrap().get_mut("item.foreign.Colour").unwrap();
    colour.set("format", "email");
    std::fs::write(&file, schema.to_string()).unwrap();
    let error = generate::csharp(&Contract::read(&folder).unwrap(), "Game").err().unwrap();
    assert!(error.to_string().contains("cannot enforce this `format`"), "{error}");
}

#[test]
#[ignore = "needs .NET"]
fn the_catalog_loads() {
    crate::catalog::assert_loads(|json| {
        run(HARNESS.command().args(["check", "PrintCatalog"]), json)
    });
}

fn check(name: &str) {
    run(HARNESS.command().args(["check", name]), "");
}

#[test]
#[ignore = "needs .NET"]
fn a_hook_runs_the_function_that_is_registered() {
    check("AHookRunsTheFunctionThatIsRegistered");
}

#[test]
#[ignore = "needs .NET"]
fn a_replaced_module_keeps_its_unknown_keys() {
    check("AReplacedModuleKeepsItsUnknownKeys");
}

#[test]
#[ignore = "needs .NET"]
fn the_verdict_includes_the_rules() {
    check("TheVerdictIncludesTheRules");
}

#[test]
#[ignore = "needs .NET"]
fn a_default_keeps_what_is_finer_than_a_tick() {
    check("ADefaultKeepsWhatIsFinerThanATick");
}

#[test]
#[ignore = "needs .NET"]
fn values_come_back_exactly() {
    check("ValuesComeBackExactly");
}

#[test]
#[ignore = "needs .NET"]
fn invalid_values_are_not_written() {
    check("InvalidValuesAreNotWritten");
    check("AnInvalidValueFailsTheVerdict");
}

#[test]
#[ignore = "needs .NET"]
fn an_entry_that_splits_is_not_read_as_one_module() {
    check("AnEntryThatSplitsIsNotReadAsOneModule");
}

#[test]
#[ignore = "needs .NET"]
fn edits_keep_unknown_keys_and_unread_entries() {
    check("EditsKeepUnknownKeysAndUnreadEntries");
}

#[test]
#[ignore = "needs .NET"]
fn initializers_are_the_contracts_defaults() {
    check("InitializersAreTheContractsDefaults");
}

#[test]
#[ignore = "needs .NET"]
fn json_serializer_uses_the_contracts_form() {
    check("JsonSerializerUsesTheContractsForm");
}

#[test]
#[ignore = "needs .NET"]
fn generated_types_can_be_in_the_messages_of_another_assembly() {
    let library = format!("-p:Library={}", HARNESS.0.display());
    let consumer = Program::build("interop/consumer/Consumer.csproj", &[&library]);
    let empty = r#"{"StructName":"Empty","Data":{"schemaVersion":1}}"#;
    let list = format!(r#"[{empty},{{"StructName":"Future", "Data":{{"n":1e999}}}}]"#);
    let keys = r#"{"byElement":{"Arcane Air":1},"byTag":{"A.b":2},"byLevel":{"7":3}}"#;
    let cases = [
        (format!(r#"{{"saved":{list}}}"#), format!(r#"{{"saved":{list},"isValid":true}}"#)),
        (format!(r#"{{"traded":{list}}}"#), format!(r#"{{"traded":{list},"isValid":false}}"#)),
        (format!(r#"{{"module":{empty}}}"#), format!(r#"{{"module":{empty}}}"#)),
        (keys.to_owned(), keys.to_owned()),
    ];
    let others = [
        (r#"{"gem":{"cut":1}}"#, r#"{"gem":{"cut":1,"name":null},"any":{"cut":1,"name":null}}"#),
        (
            r#"{"byLevel":{"0":3}}"#,
            r#"Level: expected a key that is an integer from 1 to 60, found "0""#,
        ),
        (
            r#"{"module":{"Data":{}}}"#,
            "StateModule: StructName: expected the name of a module, found no such key",
        ),
    ];
    for (message, answer) in cases.iter().map(|(a, b)| (&**a, &**b)).chain(others) {
        assert_eq!(run(&mut consumer.command(), message), format!("{answer}\n{answer}\n"));
    }
}
