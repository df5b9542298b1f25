//! One definition as it is in effect.

use std::fmt::{self, Write};

use item_model::{Json, Text, VERSION_KEY};

use super::folder::{Definitions, mentions};
use super::{shipped, toml};
use crate::sample::Sampler;
use crate::{Contract, Error};

/// A value that is longer than this does not widen its column.
const MAX_WIDTH: usize = 40;

/// A definition with all that it inherits. It displays as `items show` prints it.
pub struct Shown<'a> {
    all: &'a Definitions,
    index: usize,
}

impl Definitions {
    /// The definition with that id or alias.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn show(&self, id: &str) -> Result<Shown<'_>, Error> {
        Ok(Shown { all: self, index: self.require(id)? })
    }

    /// Its fragments with their defaults filled in. An abstract one that lacks a key has only what is stated.
    pub(crate) fn resolved(&self, index: usize) -> Result<Json, Error> {
        let own = &self.all()[index];
        let fragments = own.fragments.iter().map(|(kind, data)| {
            let kind = &self.kinds[*kind];
            let data = data.as_deref().ok_or_else(|| {
                let cause = format!(
                    "{}.{}: {OPAQUE}; write it at version {}",
                    own.id, kind.name, kind.version
                );
                Error::file(&self.source(index).path, cause)
            })?;
            Ok((kind.name.clone(), kind.layout.completed(data).unwrap_or_else(|| data.clone())))
        });
        fragments.collect::<Result<_, _>>().map(Json::Object)
    }
}

pub(super) const OPAQUE: &str = "it is at an old version, which only the game can migrate";

impl Shown<'_> {
    /// As a definition file that needs no other.
    ///
    /// # Errors
    ///
    /// If it has a fragment that only the game can migrate.
    pub fn to_json(&self) -> Result<String, Error> {
        let (own, mut fragments) = (&self.all.all()[self.index], self.all.resolved(self.index)?);
        for kind in self.all.kinds.iter().filter(|kind| kind.version > 1) {
            if let Some(data) = fragments.get_mut(&kind.name) {
                data.set(VERSION_KEY, Json::integer(kind.version));
            }
        }
        let keys = Json::object([
            ("abstract", own.is_abstract.into()),
            ("data", own.is_data.into()),
            ("aliases", Json::array(own.aliases.iter().map(|alias| alias.as_str()))),
            ("fragments", fragments),
        ]);
        Ok(Json::object([(own.id.as_str(), keys)]).pretty())
    }

    fn place(&self, index: usize, kind: Option<usize>, keys: &[&str]) -> String {
        let line = self.all.line(self.all.all()[index].file, self.all.offset(index, kind, keys));
        format!("{}:{line}", self.all.source(index).path.display())
    }

    fn values(&self) -> Vec<[String; 3]> {
        let (all, mut rows) = (self.all, Vec::new());
        for (kind, data) in &all.all()[self.index].fragments {
            let Some(data) = data else {
                rows.push([all.kinds[*kind].name.clone(), "?".to_owned(), OPAQUE.to_owned()]);
                continue;
            };
            for (keys, value) in all.kinds[*kind].values(data) {
                let from = match all.origin(self.index, *kind, &keys) {
                    None => "default".to_owned(),
                    Some(origin) if origin == self.index => self.place(origin, Some(*kind), &keys),
                    Some(origin) => format!(
                        "{}, from {}",
                        self.place(origin, Some(*kind), &keys),
                        all.all()[origin].id
                    ),
                };
                rows.push([all.kinds[*kind].path(&keys), value.json.to_string(), from]);
            }
        }
        rows
    }

    /// Each place that names it, with that place's file and line.
    fn references(&self) -> Vec<[String; 3]> {
        let (all, mut rows) = (self.all, Vec::new());
        for (index, other) in all.all().iter().enumerate() {
            if other.parent == Some(self.index) {
                rows.push([
                    other.id.to_string(),
                    "extends".to_owned(),
                    self.place(index, None, &[]),
                ]);
            }
            for stated in &other.stated {
                let kind = &all.kinds[stated.kind];
                mentions(kind, &stated.data, Text::DefinitionId, &mut |keys, id| {
                    if all.find(id) == Some(self.index) {
                        rows.push([
                            other.id.to_string(),
                            kind.path(keys),
                            self.place(index, Some(stated.kind), keys),
                        ]);
                    }
                });
            }
        }
        rows.dedup();
        rows
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, own) = (self.all, &self.all.all()[self.index]);
        let mut head = format!("{} ({})", own.id, self.place(self.index, None, &[]));
        for (is_so, word) in [(own.is_abstract, "abstract"), (own.is_data, "data")] {
            if is_so {
                write!(head, ", {word}")?;
            }
        }
        let ancestors = Vec::from_iter(
            all.lineage(self.index).skip(1).map(|index| all.all()[index].id.as_str()),
        );
        let aliases = Vec::from_iter(own.aliases.iter().map(|alias| alias.as_str()));
        writeln!(f, "{head}")?;
        for (label, ids) in [("extends", ancestors), ("aliases", aliases)] {
            if !ids.is_empty() {
                writeln!(f, "{label}: {}", ids.join(", "))?;
            }
        }
        table(f, &self.values())?;
        match self.references() {
            none if none.is_empty() => writeln!(f, "nothing refers to it"),
            rows => writeln!(f, "referred to by:").and_then(|()| table(f, &rows)),
        }
    }
}

fn table(f: &mut fmt::Formatter<'_>, rows: &[[String; 3]]) -> fmt::Result {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .filter(|width| *width <= MAX_WIDTH)
            .max()
            .unwrap_or(0)
    };
    let (first, second) = (width(0), width(1));
    rows.iter().try_for_each(|[a, b, c]| writeln!(f, "  {a:first$}  {b:second$}  {c}"))
}

/// A valid definition file in TOML, with one definition that has the newest version of a fragment.
///
/// # Errors
///
/// If there is no such fragment, or TOML can hold no value of it.
pub fn sample(contract: &Contract, name: &str) -> Result<String, Error> {
    let history = contract.fragment(name).map_err(|cause| Error::of_type(name, cause))?;
    let (version, layout) = history.latest();
    let data = Sampler::plain(layout).value(&layout.root).map(|mut data| {
        shipped::mend_sample(&history.name, &mut data);
        if version > 1 {
            data.set(VERSION_KEY, Json::integer(version));
        }
        toml::without_nulls(data)
    });
    let (Some(data), id) = (data, (Text::DefinitionId.rule().sample)(0)) else {
        return Err(Error::of_type(name, "no value within the limits fits it"));
    };
    let definition = Json::object([("fragments", Json::object([(history.name.as_str(), data)]))]);
    toml::rewrite("", &[], &[(&id, &Json::Null, &definition)])
        .map_err(|cause| Error::of_type(name, cause))
}
