//! A PL/pgSQL function whose body is compiled from the contract.

use std::collections::BTreeSet;

use super::Target;
use super::text::{Code, comment, identifier, literal};

/// The variables that a function has to declare, each with its type.
pub(super) type Variables = BTreeSet<(String, &'static str)>;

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
        let variables = self.variables.iter().map(|(name, kind)| format!("    {name} {kind};\n"));
        target.fill(
            include_str!("templates/function.sql"),
            &[
                ("heading", &comment(self.heading)),
                ("name", &format!("{}{}", target.schema, identifier(self.name))),
                ("parameters", self.parameters),
                ("variables", &variables.collect::<String>()),
                ("body", &self.code.finish()),
                ("own_mark", &literal(mark)),
            ],
        )
    }
}
