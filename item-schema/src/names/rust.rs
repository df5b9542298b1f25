use std::collections::HashMap;

use item_model::{Field, Scope, Shape, Variant, pascal_case, snake_case};

use super::model::Model;

pub(crate) const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords that are not identifiers even with `r#`.
pub(crate) const PATH_KEYWORDS: [&str; 3] = ["crate", "self", "super"];

/// A different field name for each text.
fn distinct_fields<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut scope = Scope::new([]);
    let name = |text| match scope.claim(&snake_case(text)) {
        name if KEYWORDS.contains(&&*name) => format!("r#{name}"),
        name if PATH_KEYWORDS.contains(&&*name) => name + "_",
        name => name,
    };
    texts.map(name).collect()
}

/// The identifier of each type, by its key.
pub(crate) fn type_names<'a>(model: &'a Model<'_>) -> HashMap<&'a str, String> {
    let traits: Vec<String> =
        model.stored.iter().map(|history| format!("Has{}", pascal_case(&history.name))).collect();
    model.identifiers(&mut Scope::new(traits.iter().map(String::as_str).chain(["Self"])))
}

/// The name of each field, and whether the struct gives its booleans Unreal's prefix.
pub(crate) fn field_names(fields: &[Field], is_variant: bool) -> (Vec<String>, bool) {
    fn unprefixed(field: &Field) -> Option<&str> {
        field.key.strip_prefix('b').filter(|rest| {
            *field.held_shape() == Shape::Bool && rest.starts_with(char::is_uppercase)
        })
    }
    let is_unreal = !is_variant && fields.iter().any(|field| unprefixed(field).is_some());
    let texts =
        fields.iter().map(|field| unprefixed(field).filter(|_| is_unreal).unwrap_or(&field.key));
    (distinct_fields(texts), is_unreal)
}

pub(crate) fn variant_names(variants: &[Variant]) -> Vec<String> {
    let mut scope = Scope::new(["Self"]);
    variants.iter().map(|variant| scope.claim(&pascal_case(&variant.name))).collect()
}
