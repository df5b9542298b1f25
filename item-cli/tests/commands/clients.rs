//! `items client`, `items migrate --client` and `items merge`.

use std::fs;

use item_conformance::clients::{Answer, conform};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Outcome, items_in};

const CONTRACT: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/conformance/contracts/clients");

/// Runs on the corpus's contract, with these files.
fn items(arguments: &[&str], files: &[(&str, &str)]) -> Outcome {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    items_in(folder.path(), &[arguments, &["--schemas", CONTRACT]].concat(), "")
}

#[test]
fn the_commands_conform() {
    let migrate = |list: &str| items(&["migrate", "list"], &[("list", list)]).out;
    conform(migrate, |exchanges| {
        let answers = exchanges.iter().map(|one| {
            let served =
                items(&["migrate", "--client", &one.client, "stored"], &[("stored", &one.stored)]);
            assert_eq!(served.status, 0, "{served:?}");
            let sent = one.sent.as_deref().unwrap_or(&served.out);
            let files = [
                ("stored", &*one.stored),
                ("sent", sent),
                ("incoming", one.incoming.as_deref().unwrap_or(sent)),
            ];
            let arguments = [
                "merge",
                "--client",
                &one.client,
                "--format=json",
                "--sent=sent",
                "stored",
                "incoming",
            ];
            let Outcome { status, out, errors } = items(&arguments, &files);
            let findings = errors.lines().map(|line| {
                let finding: Value = serde_json::from_str(line).unwrap();
                let [module, rule, path] =
                    ["module", "rule", "path"].map(|key| finding[key].as_str().unwrap_or_default());
                format!("{module} {rule}{}{path}", if path.is_empty() { "" } else { " at " })
            });
            let findings = Vec::from_iter(findings);
            assert_eq!(
                status,
                i32::from(findings.iter().any(|one| !one.ends_with("inexact"))),
                "{errors}"
            );
            Answer {
                is_changed: out.trim() != one.stored,
                served: served.out,
                merged: out,
                findings,
            }
        });
        answers.collect()
    });
}

#[test]
fn a_list_that_cannot_be_read_is_named_and_nothing_is_printed() {
    for (bad, files) in
        [("a", ["{", "[]", "[]"]), ("b", ["[]", "null", "[]"]), ("c", ["[]", "[]", ""])]
    {
        let files = Vec::from_iter(["a", "b", "c"].into_iter().zip(files));
        let outcome = items(&["merge", "--client", "old", "a", "b", "--sent", "c"], &files);
        assert!((outcome.status, &*outcome.out) == (1, ""), "{outcome:?}");
        assert!(outcome.errors.starts_with(&format!("error: {bad}: ")), "{outcome:?}");
    }
    let outcome = items(&["merge", "--client", "old", "a", "b"], &[("a", "[]"), ("b", "[]")]);
    assert!(outcome.status == 2 && outcome.errors.contains("--sent"), "{outcome:?}");
    let outcome = items(&["migrate", "--client", "olt", "-"], &[]);
    assert!(outcome.status == 2 && outcome.errors.contains("did you mean old?"), "{outcome:?}");
}

#[test]
fn a_client_is_added_listed_and_removed() {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("schemas/modules/M")).unwrap();
    fs::write(
        folder.path().join("schemas/modules/M/v1.schema.json"),
        r#"{"properties": {"on": {"type": "boolean"}}}"#,
    )
    .unwrap();
    let client =
        |arguments: &[&str]| items_in(folder.path(), &[&["client"], arguments].concat(), "");
    assert_eq!(
        [&["add", "1.5"][..], &["add", "1.4", "--from", "schemas"]].map(|one| client(one).status),
        [0, 0]
    );
    assert_eq!(client(&["list"]).out, "1.4\n1.5\n");
    assert_eq!([0, 1].map(|_| client(&["remove", "1.4"]).status), [0, 2]);
    assert_eq!(client(&["list"]).out, "1.5\n");
}

#[test]
fn what_cannot_be_read_does_not_reach_a_client() {
    let entry = r#"{"StructName":"Newer","Data":{"why":"secret"}}"#;
    let rows = format!(
        "{{\"m\":{entry}}}\n{{\"mods\":[{entry}]}}\n{{\"m\":[{entry}\n\u{feff}{{\"m\":[{entry}]}}\n"
    );
    for (options, input, expected) in [
        (&[][..], format!("{entry}\n[{entry}\n[{entry}]\n"), "\n\n[]\n"),
        (&["--at=$.m"], rows, "{\"m\":null}\n\n\n{\"m\":[]}\n"),
    ] {
        let arguments = [&["migrate", "--client=old", "rows.jsonl"], options].concat();
        let outcome = items(&arguments, &[("rows.jsonl", &input)]);
        assert_eq!((outcome.status, &*outcome.out), (1, expected), "{outcome:?}");
        assert!(outcome.errors.contains("rows.jsonl:1: left out "), "{outcome:?}");
    }
}

#[test]
fn a_list_under_a_repeated_key_does_not_reach_a_client() {
    let list = r#"[{"StructName":"Newer","Data":{"why":"secret"}}]"#;
    let row = format!(r#"{{"a":{{"m":{list}}},"n":1.50,"a":{{"m":{list},"\u006d":[]}}}}"#);
    let outcome =
        items(&["migrate", "--client=old", "--at=$.a.m", "row.json"], &[("row.json", &row)]);
    assert_eq!((outcome.status, &*outcome.out), (0, "{\"n\":1.50,\"a\":{\"m\":[]}}\n"));
}
