//! The cases of serving a client and merging its save, in `clients.json`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What a runtime is asked: to serve `stored`, and to merge `incoming` into it.
#[derive(Clone, Debug, Serialize)]
pub struct Exchange {
    /// The name of the build.
    pub client: String,
    /// The stored list.
    pub stored: String,
    /// What the client was sent, unless that is what the runtime serves.
    pub sent: Option<String>,
    /// What the client has saved, unless that is what it was sent.
    pub incoming: Option<String>,
}

/// What a runtime answers.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    /// The list for the client.
    pub served: String,
    /// The list to store.
    pub merged: String,
    /// Whether the merge says that it has changed the list.
    pub is_changed: bool,
    /// Each as `MODULE RULE`, or `MODULE RULE at PATH`.
    pub findings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    client: String,
    stored: List,
    served: Option<List>,
    sent: Option<List>,
    incoming: Option<List>,
    merged: Option<List>,
    #[serde(default)]
    findings: Vec<String>,
}

/// A list as it is, or with the data of each entry under `NAME VERSION`.
#[derive(Deserialize)]
struct List(Value);

impl List {
    fn text(&self) -> String {
        let Value::Object(entries) = &self.0 else { return self.0.to_string() };
        let entries = entries.iter().map(|(key, data)| {
            let ((name, version), mut data) = (key.split_once(' ').unwrap(), data.clone());
            data["schemaVersion"] = version.parse().unwrap();
            json!({"StructName": name, "Data": data})
        });
        Value::from_iter(entries).to_string()
    }
}

/// Holds a runtime to every case. `run` answers with the contract `clients`, and `migrate` brings a
/// list to its newest versions, since a runtime may leave an untouched entry at its own.
pub fn conform(migrate: impl Fn(&str) -> String, run: impl FnOnce(&[Exchange]) -> Vec<Answer>) {
    let cases: Vec<Case> = serde_json::from_str(include_str!("../clients.json")).unwrap();
    let exchanges = Vec::from_iter(cases.iter().map(|case| Exchange {
        client: case.client.clone(),
        stored: case.stored.text(),
        sent: case.sent.as_ref().map(List::text),
        incoming: case.incoming.as_ref().map(List::text),
    }));
    let answers = run(&exchanges);
    assert_eq!(answers.len(), cases.len());
    let failures = cases.iter().zip(answers).filter(|(case, answer)| {
        let merged = case.merged.as_ref().unwrap_or(&case.stored).text();
        !(case.served.as_ref().is_none_or(|list| entries(&list.text()) == entries(&answer.served))
            && meaning(&migrate(&merged)) == meaning(&migrate(&answer.merged))
            && answer.is_changed == case.merged.is_some()
            && answer.findings == case.findings)
    });
    let failures =
        Vec::from_iter(failures.map(|(case, answer)| format!("{}: {answer:#?}", case.name)));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn entries(list: &str) -> Vec<Value> {
    let mut entries: Vec<Value> = serde_json::from_str(list).unwrap();
    entries.sort_by_key(|entry| entry["StructName"].to_string());
    entries
}

/// The entries without the keys that hold their defaults, which a runtime may write or leave out.
fn meaning(list: &str) -> Vec<Value> {
    fn strip(value: &mut Value, defaults: &Value) {
        if let Value::Object(members) = value {
            members.retain(|key, member| defaults.get(key) != Some(member));
            members.values_mut().for_each(|member| strip(member, defaults));
        } else if let Value::Array(elements) = value {
            elements.iter_mut().for_each(|element| strip(element, defaults));
        }
    }
    let defaults = json!({"windowMs": 0, "quality": "Plain", "level": 1, "mods": [], "locked": false, "glow": 0});
    let mut entries = entries(list);
    entries.iter_mut().for_each(|entry| strip(entry, &defaults));
    entries
}
