//! A PL/pgSQL function whose body is compiled from the contract.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Target;
use super::text::{Code, comment, identifier, literal, text_array};

/// The variables that a function has to declare.
#[derive(Default)]
pub(super) struct Variables(BTreeMap<String, Cow<'static, str>>);

impl Variables {
    /// `kind` is its type, and any initial value.
    pub fn declare(&mut self, name: &str, kind: &'static str) {
        self.0.insert(name.to_owned(), kind.into());
    }

    /// The lines of a `DECLARE` section.
    pub fn lines(&self) -> String {
        self.0.iter().map(|(name, kind)| format!("    {name} {kind};\n")).collect()
    }

    /// The name of a constant with this value, which is written out only once.
    pub fn constant(&mut self, stem: &str, kind: &str, value: &str) -> String {
        let kind = format!("CONSTANT {kind} := {value}");
        if let Some((name, _)) = self.0.iter().find(|(_, own)| **own == kind) {
            return name.clone();
        }
        let name = format!("{stem}{}", self.0.keys().filter(|own| own.starts_with(stem)).count());
        self.0.insert(name.clone(), kind.into());
        name
    }
}

/// Some SQL, and the names of the functions that it defines.
#[derive(Default)]
pub(super) struct Functions {
    pub code: String,
    pub names: Vec<String>,
}

/// The statement that drops each function with this mark that is not among `names`, and each of the `retired`
/// signatures.
pub(super) fn drop_stale(
    target: &Target<'_>,
    mark: &str,
    names: &[String],
    retired: &[&str],
) -> String {
    let retired =
        retired.iter().map(|signature| format!("\n                {}", literal(signature)));
    let retired = format!("ARRAY[{}]::text[]", Vec::from_iter(retired).join(","));
    target.fill(
        include_str!("templates/stale.sql"),
        &[("own_mark", &literal(mark)), ("names", &text_array(names)), ("retired", &retired)],
    )
}

/// It returns `jsonb`.
pub(super) struct Function<'a> {
    pub heading: &'a str,
    pub name: &'a str,
    pub parameters: &'a str,
    pub variables: Variables,
    pub code: Code,
}

impl Function<'_> {
    /// `mark` is its comment in the database, by which it is found once it is stale.
    pub fn definition(self, target: &Target<'_>, mark: &str) -> String {
        target.fill(
            include_str!("templates/function.sql"),
            &[
                ("heading", &comment(self.heading)),
                ("name", &format!("{}{}", target.schema, identifier(self.name))),
                ("parameters", self.parameters),
                ("variables", &self.variables.lines()),
                ("body", &self.code.finish()),
                ("own_mark", &literal(mark)),
            ],
        )
    }
}
