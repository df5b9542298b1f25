//! A finding as text, and as JSON.

use std::fmt;
use std::path::Path;

use item_model::Difference;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Finding, Kind};

/// A finding about a list shows neither its file and line nor its advice.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { rule, message, .. } = self;
        let severity = if self.is_breaking { "breaking" } else { "warning" };
        let level = if self.is_breaking { "error" } else { "warning" };
        let label = |text: &str| if text.is_empty() { String::new() } else { format!("{text}: ") };
        let (list, path) = (label(self.list.as_deref().unwrap_or_default()), label(&self.path));
        let file = label(&self.file().unwrap_or(Path::new("")).to_string_lossy());
        let entry = match (self.entry, self.module()) {
            (Some(entry), Some(module)) => format!("entry {entry} ({}): ", module.escape_debug()),
            (Some(entry), None) => format!("entry {entry}: "),
            (None, Some(module)) if self.kind == Kind::Unmigrated => {
                label(&module.escape_debug().to_string())
            }
            (None, _) => String::new(),
        };
        match &self.kind {
            Kind::Payload(_) | Kind::Unmigrated => write!(f, "{list}{entry}{path}{message}"),
            Kind::Violation { cause } => {
                write!(f, "{list}breaks {rule}: {message}")?;
                cause.iter().try_for_each(|cause| write!(f, " ({cause})"))
            }
            Kind::Change { .. } => {
                let module = self.module().unwrap_or_default();
                write!(f, "{severity}[{rule}] {module}: {path}{message}")?;
                self.proof.iter().try_for_each(|proof| write!(f, "\n  proof: {proof}"))?;
                self.fix.iter().try_for_each(|fix| write!(f, "{fix}"))
            }
            Kind::Id { id, touched, .. } => {
                write!(f, "{severity}[{rule}] {file}{id}: {message}")?;
                touched.iter().try_for_each(|touched| write!(f, "\n  touches: {touched}"))?;
                self.advice.iter().try_for_each(|advice| write!(f, "\n  fix: {advice}"))
            }
            Kind::Definition(problem) => write!(f, "{level}[{rule}] {problem}"),
            Kind::Cell(cell) => write!(f, "{level}[{rule}] {file}{}{message}", label(cell)),
            Kind::Adjustment(adjustment) => write!(f, "{file}{adjustment}"),
        }
    }
}

/// Every finding has the same first keys, with null for what does not apply. Each tool adds its own.
impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        macro_rules! put {
            ($($key:literal: $value:expr),*) => {{ $(map.serialize_entry($key, &$value)?;)* }};
        }
        put! {
            "file": self.file().map(Path::to_string_lossy), "line": self.line, "column": self.column,
            "list": self.list, "entry": self.entry, "module": self.module, "path": self.path,
            "rule": self.rule, "breaking": self.is_breaking, "message": self.message
        }
        match &self.kind {
            Kind::Payload(mistake) => {
                put!("expected": mistake.expected, "found": mistake.found, "advice": self.advice)
            }
            Kind::Violation { cause } => put!("cause": cause),
            Kind::Unmigrated => put!("reason": self.message),
            Kind::Change { .. } => put! {
                "proof": self.proof, "fix": self.fix(), "fixJson": self.fix_json(),
                "fixQuestions": self.fix_questions(), "fixDeletesData": self.fix_deletes_data()
            },
            Kind::Id { id, suggestion, touched } => put! {
                "id": id, "suggestion": suggestion, "fix": self.advice,
                "stacks": touched.map(|own| own.stacks), "owners": touched.map(|own| own.owners)
            },
            Kind::Cell(cell) => put!("cell": cell),
            Kind::Definition(_) => {}
            Kind::Adjustment(adjustment) => put! {
                "pointer": adjustment.pointer, "change": adjustment.change,
                "looser": adjustment.difference == Difference::Looser,
                "raw": adjustment.difference == Difference::Raw,
                "skipped": adjustment.difference == Difference::Skipped
            },
        }
        map.end()
    }
}
