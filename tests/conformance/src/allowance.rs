//! The differences that a runtime is allowed, from `allowances.json`.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;

use crate::{Runtime, root};

static ALLOWANCES: LazyLock<BTreeMap<String, Declaration>> = LazyLock::new(|| {
    let text = fs::read_to_string(root().join("allowances.json")).unwrap();
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("allowances.json: {error}"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declaration {
    runtimes: Vec<Runtime>,
    reason: String,
    #[serde(default)]
    texts: Vec<String>,
    #[serde(default, rename = "notIfLenient")]
    not_if_lenient: bool,
}

/// Whether a lenient reader does without the allowance of this name.
pub(crate) fn is_void_if_lenient(name: &str) -> bool {
    ALLOWANCES.get(name).is_some_and(|declaration| declaration.not_if_lenient)
}

/// The runtimes that have the allowance of this name, if there is one.
pub(crate) fn runtimes_with(name: &str) -> Option<&'static [Runtime]> {
    ALLOWANCES.get(name).map(|declaration| &declaration.runtimes[..])
}

/// An allowance as a generated test uses it: the test recognizes the difference, and asks here
/// whether its runtime may have it.
pub struct Allowance {
    name: &'static str,
    runtime: Runtime,
    is_used: AtomicBool,
}

impl Allowance {
    /// Its first use panics unless `allowances.json` gives it to `runtime`.
    pub const fn named(name: &'static str, runtime: Runtime) -> Allowance {
        Allowance { name, runtime, is_used: AtomicBool::new(false) }
    }

    /// Returns `applies`. Ask only once a difference is found, since `true` counts as a use.
    pub fn excuses(&self, applies: bool) -> bool {
        self.declaration();
        self.is_used.fetch_or(applies, Ordering::Relaxed);
        applies
    }

    /// Excuses a difference if `text` contains one of the allowance's `texts`.
    pub fn excuses_text(&self, text: &str) -> bool {
        self.excuses(self.declaration().texts.iter().any(|part| text.contains(part)))
    }

    /// Fails if it has excused nothing.
    #[track_caller]
    pub fn assert_used(&self) {
        let (name, reason) = (self.name, &self.declaration().reason);
        assert!(self.is_used.load(Ordering::Relaxed), "nothing needed {name:?}: {reason}");
    }

    fn declaration(&self) -> &'static Declaration {
        let Allowance { name, runtime, .. } = self;
        let declaration = ALLOWANCES.get(*name).filter(|found| found.runtimes.contains(runtime));
        declaration.unwrap_or_else(|| panic!("allowances.json gives {runtime:?} no {name:?}"))
    }
}

#[cfg(test)]
mod tests {
    use walkdir::WalkDir;

    use super::*;
    use crate::parse;

    /// The test files of this repository, without white space.
    fn sources() -> Vec<String> {
        let files = ["../suite", "../interop"].into_iter().flat_map(|folder| {
            let walk = WalkDir::new(root().join(folder)).into_iter();
            walk.filter_entry(|entry| entry.file_name() != "node_modules").flatten()
        });
        let rust = files.filter(|file| file.path().extension().is_some_and(|it| it == "rs"));
        rust.map(|file| fs::read_to_string(file.path()).unwrap().split_whitespace().collect())
            .collect()
    }

    #[test]
    fn each_allowance_has_a_reason_and_a_use_in_each_of_its_runtimes() {
        let (sources, mut unused) = (sources(), Vec::new());
        for (name, declaration) in ALLOWANCES.iter() {
            assert!(!declaration.reason.is_empty() && !declaration.runtimes.is_empty(), "{name}");
            for &runtime in &declaration.runtimes {
                let call = format!("Allowance::named({name:?},Runtime::{runtime:?})");
                let is_used = sources.iter().any(|source| source.contains(&call))
                    || parse::allowances_used(runtime).contains(name);
                if !is_used {
                    unused.push((name, runtime));
                }
            }
        }
        assert_eq!(unused, []);
    }

    #[test]
    #[should_panic(expected = "nothing needed")]
    fn an_allowance_that_excused_nothing_fails() {
        let allowance = Allowance::named("foreign-type-may-refuse", Runtime::Loader);
        assert!(!allowance.excuses_text("another reason"));
        allowance.assert_used();
    }

    #[test]
    #[should_panic(expected = "gives Sql no")]
    fn a_runtime_cannot_use_the_allowance_of_another() {
        Allowance::named("foreign-type-may-refuse", Runtime::Sql).excuses(true);
    }
}
