//! Reads the files under `cases/`, with one runtime's exceptions applied.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, iter};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::allowance::{is_void_if_lenient, runtimes_with};
use crate::case::{Case, Entry, Error, Verdict};
use crate::text::{Encoding, expand};
use crate::{Mode, Runtime, files_in, name_of};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Group {
    contract: String,
    template: Option<Box<RawValue>>,
    #[serde(default)]
    each: Object,
    cases: Vec<Object>,
}

/// A JSON object whose values keep their text. Each key has to be taken.
#[derive(Clone, Default, Deserialize)]
struct Object(BTreeMap<String, Box<RawValue>>);

/// Every case, as `runtime` must run it.
pub(crate) fn cases(runtime: Runtime, is_lenient: bool) -> Vec<Case> {
    Parser { runtime, is_lenient, used: BTreeSet::new() }.corpus()
}

/// The names of the allowances that change what some case expects of `runtime`.
#[cfg(test)]
pub(crate) fn allowances_used(runtime: Runtime) -> BTreeSet<String> {
    let mut parser = Parser { runtime, is_lenient: false, used: BTreeSet::new() };
    parser.corpus();
    parser.used
}

struct Parser {
    runtime: Runtime,
    is_lenient: bool,
    used: BTreeSet<String>,
}

impl Parser {
    fn corpus(&mut self) -> Vec<Case> {
        let (mut cases, mut labels) = (Vec::new(), BTreeSet::new());
        for path in files_in("cases") {
            let file = name_of(&path);
            let groups: Vec<Group> = serde_json::from_str(&fs::read_to_string(path).unwrap())
                .unwrap_or_else(|error| panic!("{file}: {error}"));
            for group in &groups {
                for mut object in group.cases.iter().cloned() {
                    let name = object.take::<String>("name").ok().flatten();
                    let name = name.unwrap_or_else(|| panic!("{file}: a case has no name"));
                    let label = format!("{file}: {name}");
                    assert!(labels.insert(label.clone()), "{label}: the name is taken");
                    let case = self.case(group, label.clone(), object);
                    cases.push(case.unwrap_or_else(|error| panic!("{label}: {error}")));
                }
            }
        }
        cases
    }

    fn case(&mut self, group: &Group, label: String, mut object: Object) -> Result<Case> {
        // A case of one entry is short for a list of that entry.
        if let Some(input) = object.0.remove("input") {
            let list = format!("[{}]", group.fill(&input)?);
            let entries = self.entries(group, &list, vec![object])?;
            return Ok(Case {
                contract: group.contract.clone(),
                input: list.into_bytes(),
                label,
                verdict: Verdict { error: None, valid_in: Vec::new() },
                entries,
                output: None,
            });
        }

        let list = expand(&object.0.remove("list").ok_or("expected an `input` or a `list`")?)?;
        let encoding: Encoding = object.take("encoding")?.unwrap_or_default();
        let mut object = self.resolve(&Object::default(), object)?;
        let entries = match object.take("entries")? {
            Some(entries) => self.entries(group, str::from_utf8(&list)?, entries)?,
            None => None,
        };
        let output = object.0.remove("output").map(|json| expand(&json)).transpose()?;
        let verdict = object.verdict()?;
        object.finish()?;
        Ok(Case {
            contract: group.contract.clone(),
            input: encoding.encode(list),
            label,
            verdict,
            entries,
            output: output.map(String::from_utf8).transpose()?,
        })
    }

    /// `None` if an entry makes this runtime refuse the whole list.
    fn entries(
        &mut self,
        group: &Group,
        list: &str,
        objects: Vec<Object>,
    ) -> Result<Option<Vec<Entry>>> {
        let inputs: Option<Vec<&RawValue>> =
            serde_json::from_str(list.trim_start_matches('\u{FEFF}'))?;
        let mut expected = Vec::new();
        for mut object in objects {
            let times = object.take("times")?.unwrap_or(1);
            expected.extend(iter::repeat_n(self.resolve(&group.each, object)?, times));
        }
        let inputs = inputs.unwrap_or_default();
        if inputs.len() != expected.len() {
            return Err(format!("the list has {} entries", inputs.len()).into());
        }
        iter::zip(inputs, expected).map(|(input, object)| group.entry(input, object)).collect()
    }

    /// `own` over `shared`, and over both the exceptions that this runtime is allowed.
    fn resolve(&mut self, shared: &Object, mut own: Object) -> Result<Object> {
        let mut object = shared.clone();
        let mut exceptions: BTreeMap<String, Object> = object.take("except")?.unwrap_or_default();
        exceptions.extend(own.take::<BTreeMap<_, _>>("except")?.unwrap_or_default());
        object.apply(own);
        object.add_both_modes()?;
        for (name, changes) in exceptions {
            let runtimes = runtimes_with(&name).ok_or_else(|| format!("no allowance {name:?}"))?;
            let is_void = self.is_lenient && is_void_if_lenient(&name);
            if runtimes.contains(&self.runtime) && !is_void && object.apply(changes) {
                self.used.insert(name);
            }
        }
        Ok(object)
    }
}

impl Group {
    fn entry(&self, input: &RawValue, mut object: Object) -> Result<Option<Entry>> {
        let is_refused = object.take("refused")?.unwrap_or(false);
        let gives: Option<Vec<Box<RawValue>>> = object.take("gives")?;
        let gives =
            gives.map(|all| all.iter().map(|entry| entry.get()).collect::<Vec<_>>().join(","));
        let entry = Entry {
            is_regrouped: gives.is_some(),
            stays: object.take("stays")?.unwrap_or(false),
            input: input.get().to_owned(),
            verdict: object.verdict()?,
            held: object.take("held")?,
            stuck: object.take("stuck")?.unwrap_or(false),
            output: object.0.remove("output").map(|json| self.fill(&json)).transpose()?.or(gives),
        };
        object.finish()?;
        Ok((!is_refused).then_some(entry))
    }

    /// The entry that the template gives for `value`.
    fn fill(&self, value: &RawValue) -> Result<String> {
        let value = String::from_utf8(expand(value)?)?;
        let Some(template) = &self.template else { return Ok(value) };
        let (head, tail) =
            template.get().split_once(r#""$""#).ok_or("the template has no \"$\"")?;
        Ok([head, &value, tail].concat())
    }
}

impl Object {
    fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.0.remove(key).map(|json| serde_json::from_str(json.get()));
        Ok(value.transpose().map_err(|error| format!("{key}: {error}"))?)
    }

    /// Sets each key of `changes`, and removes those that are `null`. Returns whether any differed.
    fn apply(&mut self, changes: Object) -> bool {
        let mut has_changed = false;
        for (key, new) in changes.0 {
            let old = self.0.remove(&key);
            has_changed |= old.as_deref().map_or("null", RawValue::get) != new.get();
            if new.get() != "null" {
                self.0.insert(key, new);
            }
        }
        has_changed
    }

    /// Adds the mode that is open and lenient to `validIn`, where it follows from the others.
    fn add_both_modes(&mut self) -> Result<()> {
        let Verdict { error, mut valid_in } = self.clone().verdict()?;
        // Open mode alone passes a wrong value only by taking its key for an unknown one.
        let is_unknown = error.is_some_and(|error| !matches!(&*error.rule, "value" | "spelling"));
        if valid_in.contains(&Mode::Lenient) || valid_in.contains(&Mode::Open) && is_unknown {
            valid_in.push(Mode::OpenLenient);
            self.0.insert("validIn".to_owned(), serde_json::value::to_raw_value(&valid_in)?);
        }
        Ok(())
    }

    fn verdict(&mut self) -> Result<Verdict> {
        let error = self.take::<String>("error")?.map(|error| {
            let (rule, path) = error.split_once(" at ").unwrap_or((&error, ""));
            Error { rule: rule.to_owned(), path: path.to_owned() }
        });
        Ok(Verdict { error, valid_in: self.take("validIn")?.unwrap_or_default() })
    }

    fn finish(self) -> Result<()> {
        self.0.keys().next().map_or(Ok(()), |key| Err(format!("unknown key {key:?}").into()))
    }
}
