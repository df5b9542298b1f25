//! `--summary`: counts in place of findings.

use std::collections::BTreeMap;

use crate::output::object;

/// What findings are counted by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Group {
    pub module: Option<String>,
    pub version: Option<u32>,
    pub kind: &'static str,
    /// For a violation, the name of its rule.
    pub rule: Option<String>,
}

#[derive(Default)]
pub struct Summary(BTreeMap<Group, u64>);

impl Summary {
    pub fn add(&mut self, group: Group) {
        *self.0.entry(group).or_default() += 1;
    }

    /// A table with a heading, or nothing if there is nothing to count.
    pub fn text(&self) -> String {
        let rows = self.0.iter().map(|(Group { module, version, kind, rule }, count)| {
            [
                count.to_string(),
                module.as_ref().map_or("-".to_owned(), |name| name.escape_debug().to_string()),
                version.map_or("-".to_owned(), |version| version.to_string()),
                rule.as_ref().map_or((*kind).to_owned(), |rule| format!("{kind} {rule}")),
            ]
        });
        let heading = ["count", "module", "version", "kind"].map(str::to_owned);
        let rows = Vec::from_iter((!self.0.is_empty()).then_some(heading).into_iter().chain(rows));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let [a, b, c] = [0, 1, 2].map(|column| width(column).unwrap_or(0));
        let line = |[count, module, version, kind]: &[String; 4]| {
            format!("{count:>a$}  {module:b$}  {version:c$}  {kind}\n")
        };
        rows.iter().map(line).collect()
    }

    /// The key `summary` and its array.
    pub fn json(&self) -> String {
        let rows = self.0.iter().map(|(group, count)| {
            let object = object! {
                "module": group.module,
                "version": group.version,
                "kind": group.kind,
                "rule": group.rule,
                "count": count,
            };
            format!("\n{object}")
        });
        format!("\"summary\":[{}]", Vec::from_iter(rows).join(","))
    }
}
