//! The rules of `rules.toml`: conditions on an item that the schema of one module cannot express.
//!
//! A rule's CEL is type-checked against the shapes, and lowered to a few [operations](expression). These need
//! no types, because they work on normalized values, in which values that the contract takes for equal are
//! identical. Rust evaluates them here. C# and TypeScript interpret [`Rule::to_table`], and SQL has them compiled.

mod check;
#[cfg(feature = "validate")]
mod evaluate;
mod expression;
mod file;
mod literals;
mod occasion;
mod types;
mod value;

use std::sync::Arc;

use item_model::{Json, Layout, Pattern, Role};

pub(crate) use self::expression::{Expression, MAX_CHARACTERS, MAX_ROUNDS, Operation};
pub(crate) use self::file::RULES_FILE;
pub(crate) use self::literals::unknown;
pub(crate) use self::occasion::{DEFINITION, NOW, Occasion, element_of};
#[cfg(feature = "validate")]
pub(crate) use self::{
    evaluate::Cause,
    value::{Reader, Source, Value},
};

/// The modules and fragments that rules can name.
pub(crate) trait Lookup {
    /// The newest layout of the type that has exactly that name, or why there is none.
    fn newest(&self, role: Role, name: &str) -> Result<&Arc<Layout>, String>;
}

/// The rules of one contract, in the order of their file.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub rules: Vec<Rule>,
    /// The modules that they name. An expression refers to one by its index.
    pub modules: Vec<Named>,
    pub occasions: Vec<Occasion>,
    /// The rules that are `on` definitions. They name fragments, and only the tools run them.
    pub of_definitions: Option<Box<Rules>>,
}

/// A module of the item, or of the item as it was stored.
#[derive(Debug)]
pub(crate) struct Named {
    /// Its newest name.
    pub name: String,
    pub is_old: bool,
    pub layout: Arc<Layout>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub message: String,
    pub module: Option<String>,
    /// The occasion that it is for. The values of that are its check's outermost variable.
    pub on: Option<String>,
    /// The CEL text of its check.
    pub source: String,
    /// The modules of `self` and `oldSelf`. The rule does not run on an item that lacks one.
    pub needs: Vec<usize>,
    /// Every module that it names.
    pub names: Vec<usize>,
    /// Whether it names the item as it was stored.
    pub is_about_change: bool,
    pub check: Expression,
}

impl Rule {
    /// Whether it runs on that occasion, or on none.
    pub fn is_for(&self, occasion: Option<&str>) -> bool {
        self.on.is_none() || self.on.as_deref() == occasion
    }

    /// The rule for the interpreters in other languages. `spell` gives a pattern as one of them takes it.
    pub fn to_table(&self, spell: fn(&Pattern) -> String) -> Json {
        Json::object([
            ("name", self.name.as_str().into()),
            ("message", self.message.as_str().into()),
            ("on", self.on.as_deref().map_or(Json::Null, Json::from)),
            ("isAboutChange", self.is_about_change.into()),
            ("needs", Json::array(self.needs.iter().copied())),
            ("names", Json::array(self.names.iter().copied())),
            ("check", self.check.to_table(spell)),
        ])
    }
}
