//! A class for each occasion of `rules.toml`. Its values are required members, so leaving one out does not compile.

use item_model::{Field, Scope, Shape, pascal_case};

use super::names::{Names, Place};
use super::text::{declaration, indent, listed, literal};
use crate::Contract;
use crate::names::csharp::type_names;
use crate::names::model::Model;
use crate::rules::{NOW, Occasion, element_of};

/// The members that every occasion's class has.
const INHERITED: [&str; 8] = [
    "Equals",
    "Finalize",
    "ForRules",
    "GetHashCode",
    "GetType",
    "MemberwiseClone",
    "ReferenceEquals",
    "ToString",
];

/// `None` if the contract has no occasion.
pub(super) fn file(contract: &Contract, model: &Model<'_>, names: &Names<'_>) -> Option<String> {
    let occasions = Some(&contract.rules.occasions).filter(|all| !all.is_empty())?;
    // The contract's own types keep their names.
    let base = Scope::new(type_names(model).values().map(String::as_str)).claim("Occasion");
    let mut scope = Scope::new(INHERITED.into_iter().chain([base.as_str()]));
    let classes = Vec::from_iter(occasions.iter().map(|own| scope.claim(&pascal_case(&own.name))));
    let cases = occasions
        .iter()
        .zip(&classes)
        .map(|(own, class)| case(own, [&base, class], &classes, names));
    let cases = indent(&Vec::from_iter(cases).join("\n"));
    let template = super::fill(include_str!("templates/Occasions.cs"), names.namespace);
    Some(template.replace("__Occasion__", &base).replace("__Cases__\n", &cases))
}

/// A property may not hide one of the `classes`, which it inherits.
fn case(
    occasion: &Occasion,
    [base, class]: [&str; 2],
    classes: &[String],
    names: &Names<'_>,
) -> String {
    let mut scope = Scope::new(INHERITED.into_iter().chain(classes.iter().map(String::as_str)));
    let (mut members, mut values) = (Vec::new(), Vec::new());
    let runtime = format!("global::{}.Serialization", names.namespace);
    for Field { key, shape, .. } in &occasion.values {
        let property = scope.claim(&pascal_case(key));
        let kind = names.type_of(shape, Place::Among(&["Tag".to_owned()]));
        let name = if key == NOW { NOW.to_owned() } else { format!("ctx.{key}") };
        members.push(format!(
            "/// <summary>What the rules call <c>{name}</c>.</summary>\npublic required {kind} {property} {{ get; init; }}\n"
        ));
        let reader = match element_of(shape) {
            Shape::Text(text) => format!("Texts.{}", text.name()),
            Shape::Bool => "Shape.Boolean".to_owned(),
            Shape::Integer(_) => "Shape.Integer<long>(long.MinValue, long.MaxValue)".to_owned(),
            Shape::Float(..) => "Shape.Double()".to_owned(),
            _ => "Shape.String()".to_owned(),
        };
        values.push(format!("({}, {runtime}.{reader}, {property})", literal(key)));
    }
    members.push(format!(
        "internal override {runtime}.RuleContext ForRules() => new({}, {});\n",
        literal(&occasion.name),
        listed(('[', ']'), values)
    ));
    let head = format!("public sealed class {class} : {base}");
    format!(
        "/// <summary>The occasion <c>{}</c>.</summary>\n{}",
        occasion.name,
        declaration(&head, &members)
    )
}
