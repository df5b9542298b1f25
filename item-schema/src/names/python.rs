use std::collections::HashMap;

use item_model::{Field, Scope, Shape, Variant, pascal_case, snake_case};

use super::model::{Model, variants_of};

/// The names that generated code imports, and Python's capitalized keywords.
const RESERVED_TYPES: [&str; 9] =
    ["Any", "Decimal", "Enum", "False", "IntEnum", "None", "True", "TypeAlias", "UUID"];

/// Python's keywords, and the names that a field would hide from the annotations after it.
const RESERVED_FIELDS: [&str; 42] = [
    "and",
    "as",
    "assert",
    "async",
    "await",
    "break",
    "class",
    "continue",
    "def",
    "del",
    "elif",
    "else",
    "except",
    "finally",
    "for",
    "from",
    "global",
    "if",
    "import",
    "in",
    "is",
    "lambda",
    "nonlocal",
    "not",
    "or",
    "pass",
    "raise",
    "return",
    "try",
    "while",
    "with",
    "yield",
    "bool",
    "dataclasses",
    "dict",
    "dt",
    "float",
    "int",
    "item_schema",
    "list",
    "str",
    "tuple",
];

pub(crate) struct Names<'a> {
    /// The identifier of each type, by its key.
    pub types: HashMap<&'a str, String>,
    /// For each enum with data or with a tag, the class of each variant.
    pub cases: HashMap<&'a str, Vec<String>>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(model: &'a Model<'_>) -> Names<'a> {
        let mut scope = Scope::new(RESERVED_TYPES);
        let types = model.identifiers(&mut scope);
        let cases = model.layout.types.iter().filter_map(|(key, named)| {
            let variants =
                variants_of(&named.shape).filter(|all| all.iter().any(|one| one.data.is_some()))?;
            let class = |one: &Variant| {
                scope.claim(&format!("{}{}", types[key.as_str()], pascal_case(&one.name)))
            };
            Some((key.as_str(), variants.iter().map(class).collect()))
        });
        Names { cases: cases.collect(), types }
    }
}

/// The attribute of each field. A boolean loses Unreal's prefix.
pub(crate) fn field_names(fields: &[Field]) -> Vec<String> {
    let mut scope = Scope::new([]);
    let name = |field: &Field| {
        let is_prefixed = |rest: &&str| {
            *field.held_shape() == Shape::Bool && rest.starts_with(char::is_uppercase)
        };
        let name = scope.claim(&snake_case(
            field.key.strip_prefix('b').filter(is_prefixed).unwrap_or(&field.key),
        ));
        if RESERVED_FIELDS.contains(&&*name) { name + "_" } else { name }
    };
    fields.iter().map(name).collect()
}

/// The member for each variant of an enum without data.
pub(crate) fn member_names(variants: &[Variant]) -> Vec<String> {
    let mut scope = Scope::new([]);
    variants.iter().map(|variant| scope.claim(&snake_case(&variant.name).to_uppercase())).collect()
}
