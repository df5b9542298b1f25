//! The rules of `rules.toml`: what an item must be, beyond what the schema of one module can say.
//!
//! A rule's CEL is type-checked against the shapes, and lowered to a few [operations](expression).
//! Those work on [values](value) in which all that the contract takes for equal is equal, so they need
//! no types. Rust evaluates them here. C#, TypeScript and SQL each interpret [`Rule::to_table`].

mod check;
mod evaluate;
mod expression;
mod file;
mod literals;
mod types;
mod value;

use std::sync::Arc;

use bumpalo::Bump;
use item_model::{Json, Layout, Pattern};

use self::expression::Expression;
pub(crate) use self::expression::{MAX_CHARACTERS, MAX_ROUNDS};
pub(crate) use self::file::{Lookup, RULES_FILE};
pub(crate) use self::value::{Reader, Source, Value};

/// The rules of one contract, in the order of their file.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    pub rules: Vec<Rule>,
    /// The modules that they name. An expression refers to one by its index.
    pub modules: Vec<Named>,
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
    /// Its CEL.
    pub source: String,
    /// The modules without which it does not run: those of `self` and `oldSelf`.
    needs: Vec<usize>,
    /// Every module that it names.
    pub names: Vec<usize>,
    /// Whether it names the item as it was stored.
    pub is_about_change: bool,
    check: Expression,
}

/// Why a rule does not hold.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    False,
    Error,
    Unread(&'a Named),
}

impl Rules {
    /// The rules that an item breaks. `modules` has a value for each of [`Rules::modules`]: `Null` if
    /// the item lacks it, and `None` if its entry was not read.
    pub fn broken<'a>(
        &'a self,
        modules: &'a [Option<Value<'a>>],
        is_new: bool,
        arena: &'a Bump,
    ) -> impl Iterator<Item = (&'a Rule, Cause<'a>)> {
        let runs = move |rule: &&Rule| {
            let is_absent = |index: &usize| matches!(modules[*index], Some(Value::Null));
            !(is_new && rule.is_about_change || rule.needs.iter().any(is_absent))
        };
        self.rules.iter().filter(runs).filter_map(move |rule| {
            if let Some(index) = rule.names.iter().find(|index| modules[**index].is_none()) {
                return Some((rule, Cause::Unread(&self.modules[*index])));
            }
            match evaluate::evaluate(&rule.check, modules, arena) {
                Some(true) => None,
                Some(false) => Some((rule, Cause::False)),
                None => Some((rule, Cause::Error)),
            }
        })
    }
}

impl Rule {
    /// The rule for the interpreters in other languages. `spell` gives a pattern as one of them takes it.
    pub fn to_table(&self, spell: fn(&Pattern) -> String) -> Json {
        Json::object([
            ("name", self.name.as_str().into()),
            ("message", self.message.as_str().into()),
            ("isAboutChange", self.is_about_change.into()),
            ("needs", Json::array(self.needs.iter().copied())),
            ("names", Json::array(self.names.iter().copied())),
            ("check", self.check.to_table(spell)),
        ])
    }
}
