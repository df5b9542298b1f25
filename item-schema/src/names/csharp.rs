use std::collections::HashMap;

use item_model::{Field, Scope, Shape, Variant, pascal_case};

use super::model::Model;

/// The types that the templates declare in the user's namespace. `Value` is a newtype's property, and C#
/// forbids a member with its type's name.
const DECLARED: &str =
    "EntryProblem ItemData ModuleEntry ModuleList ReadMode Serialization StateModule Tag Value";

/// The .NET types that the templates use in that namespace. Generic types are not listed, since a type without
/// parameters cannot hide one.
pub(crate) const IMPORTED: &str = "ArgumentNullException InvalidOperationException JsonConverterAttribute \
    JsonElement JsonException MemberNotNullWhenAttribute StringComparison";

/// The members that every record has, and the names that C# forbids in a record.
const INHERITED: &str = "Clone Deconstruct EqualityContract Equals Finalize FinerThanTicks GetHashCode GetType \
    MemberwiseClone PrintMembers ReferenceEquals ToString UnknownKeys";

/// The identifier of each type, by its key.
pub(crate) fn type_names<'a>(model: &'a Model<'_>) -> HashMap<&'a str, String> {
    let taken = [DECLARED, IMPORTED, INHERITED].into_iter().flat_map(|names| names.split(' '));
    model.identifiers(&mut Scope::new(taken))
}

pub(crate) fn has_data(variants: &[Variant]) -> bool {
    variants.iter().any(|variant| variant.data.is_some())
}

/// The property for each field of the type `owner`.
pub(crate) fn properties(owner: &str, fields: &[Field]) -> Vec<String> {
    let mut scope = Scope::new(INHERITED.split(' ').chain([owner]));
    let names = fields.iter().map(|field| {
        // Drop Unreal's `b` prefix, since the property's type already says that it is a boolean.
        let bare = field.key.strip_prefix('b').filter(|rest| rest.starts_with(char::is_uppercase));
        match pascal_case(bare.filter(|_| field.shape == Shape::Bool).unwrap_or(&field.key)) {
            name if name == owner => scope.claim(&format!("{name}Value")),
            name => scope.claim(&name),
        }
    });
    names.collect()
}

/// The member, or the nested type, for each variant of the type `owner`.
pub(crate) fn cases(owner: &str, variants: &[Variant]) -> Vec<String> {
    let mut scope = match has_data(variants) {
        true => Scope::new(INHERITED.split(' ').chain(IMPORTED.split(' ')).chain([
            owner,
            "Value",
            "Serialization",
        ])),
        false => Scope::new([]),
    };
    variants.iter().map(|variant| scope.claim(&pascal_case(&variant.name))).collect()
}
