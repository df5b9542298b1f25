//! A rule's check after type-checking, as untyped operations.

use item_model::{Json, Pattern};

/// How often one operation may run for an item, counting the rounds of every loop around it.
pub(crate) const MAX_ROUNDS: usize = 100_000;

/// How many characters one operation may scan in all those rounds. No string is longer.
pub(crate) const MAX_CHARACTERS: usize = item_model::MAX_BYTES;

#[derive(Debug)]
pub(crate) enum Expression {
    Null,
    Bool(bool),
    Integer(i128),
    String(String),
    /// One of the modules that the rules name.
    Module(usize),
    /// The values of the rule's occasion, if it has one, and then the current element of each enclosing loop.
    Variable(usize),
    /// The value at a path of keys, or null if a key is missing. A variant without data has no keys.
    Members(Box<Expression>, Vec<String>),
    Matches(Box<Expression>, Pattern),
    Call(Operation, Vec<Expression>),
}

/// Unless an operation says otherwise, it is an error if an operand is an error. It is also an error if an
/// operand is null, except in a list or a comparison for equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Not,
    /// False if either operand is, whatever the other.
    And,
    /// True if either operand is, whatever the other.
    Or,
    /// Evaluates only the branch that it takes.
    If,
    Equal,
    /// Integers by value, strings by code point, and false before true.
    Less,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// A list of its operands.
    List,
    /// A list in the order that sets have.
    Sort,
    /// The element of a list at an index.
    Element,
    /// What a map has at a key, which must be there.
    Entry,
    HasKey,
    /// Whether a list, the first operand, has an equal element.
    HasElement,
    /// The keys of a map, as a set.
    Keys,
    /// The keys of a map whose keys stand for integers, as a set of integers.
    IntegerKeys,
    /// An integer as the key of a map.
    Digits,
    /// The number of elements or keys.
    Size,
    /// The number of code points.
    Length,
    StartsWith,
    EndsWith,
    Contains,
    /// Whether a tag is another, or lies under it.
    IsUnder,
    /// An `And` of the tests. Each loop takes a list, and a test that uses the loop's variable.
    All,
    /// An `Or` of the tests.
    Exists,
    ExistsOne,
    Filter,
}

impl Operation {
    pub fn of<const N: usize>(self, operands: [Expression; N]) -> Expression {
        Expression::Call(self, operands.into())
    }
}

impl Expression {
    pub fn member(self, key: &str) -> Expression {
        match self {
            Expression::Members(of, keys) => {
                Expression::Members(of, [keys, vec![key.into()]].concat())
            }
            of => Expression::Members(of.into(), vec![key.into()]),
        }
    }

    /// An array of a name and its operands. An integer is given as its text, so that no parser rounds it.
    pub fn to_table(&self, spell: fn(&Pattern) -> String) -> Json {
        let leaf = |name: &str, value: Json| Json::array([name.into(), value]);
        match self {
            Expression::Null => leaf("Constant", Json::Null),
            Expression::Bool(value) => leaf("Constant", (*value).into()),
            Expression::String(text) => leaf("Constant", text.as_str().into()),
            Expression::Integer(value) => leaf("Integer", value.to_string().into()),
            Expression::Module(index) => leaf("Module", (*index).into()),
            Expression::Variable(depth) => leaf("Variable", (*depth).into()),
            Expression::Members(of, keys) => keys.iter().fold(of.to_table(spell), |of, key| {
                Json::array(["Member".into(), of, leaf("Constant", key.as_str().into())])
            }),
            Expression::Matches(text, pattern) => {
                let pattern = leaf("Constant", spell(pattern).into());
                Json::array(["Matches".into(), text.to_table(spell), pattern])
            }
            Expression::Call(operation, operands) => {
                let name = Json::from(format!("{operation:?}"));
                Json::array(
                    [name].into_iter().chain(operands.iter().map(|one| one.to_table(spell))),
                )
            }
        }
    }
}
