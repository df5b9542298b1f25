//! `--summary`: counts in place of findings.

use std::collections::BTreeMap;

use item_schema::Finding;
use serde::{Serialize, Serializer};

/// What findings are counted by.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Group {
    module: Option<String>,
    version: Option<u32>,
    kind: String,
    /// For a violation, the name of its rule.
    rule: Option<String>,
}

#[derive(Default)]
pub struct Summary(BTreeMap<Group, u64>);

impl Summary {
    pub fn add(&mut self, finding: &Finding, is_violation: bool) {
        let (module, rule) = (finding.module().map(str::to_owned), finding.rule().to_owned());
        let (kind, rule) =
            if is_violation { ("violation".into(), Some(rule)) } else { (rule, None) };
        *self.0.entry(Group { module, version: finding.version(), kind, rule }).or_default() += 1;
    }

    /// A table with a heading, or nothing if there is nothing to count.
    pub fn text(&self) -> String {
        let rows = self.0.iter().map(|(Group { module, version, kind, rule }, count)| {
            [
                count.to_string(),
                module.as_ref().map_or("-".to_owned(), |name| name.escape_debug().to_string()),
                version.map_or("-".to_owned(), |version| version.to_string()),
                rule.as_ref().map_or(kind.clone(), |rule| format!("{kind} {rule}")),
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
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            #[serde(flatten)]
            group: &'a Group,
            count: u64,
        }
        serializer.collect_seq(self.0.iter().map(|(group, &count)| Row { group, count }))
    }
}
