//! The public types, for the newest version of each module and fragment.

use std::collections::HashMap;

use item_model::{Among, Field, Integers, Json, NamedType, Role, Shape, Variant};

use super::names::{Names, Place, integer_type};
use super::text::{declaration, doc_comment, xml};
use crate::contract::History;
use crate::names::csharp::{cases, has_data, properties};
use crate::names::model::{Model, variants_of};

pub(super) fn file(model: &Model<'_>, names: &Names<'_>) -> String {
    let stored: HashMap<&str, &History> =
        model.stored.iter().map(|history| (history.name.as_str(), *history)).collect();
    let mut code = format!(
        "using System.Collections.Generic;\nusing System.Text.Json;\nusing System.Text.Json.Serialization;\n\nnamespace {};\n",
        names.namespace
    );
    let others = model.layout.types.keys().filter(|key| !stored.contains_key(key.as_str()));
    for key in model.stored.iter().map(|history| &history.name).chain(others) {
        let named = &model.layout.types[key];
        if !matches!(named.shape, Shape::Foreign(_)) {
            code.push('\n');
            code += &Declaration { names, key }.write(named, stored.get(key.as_str()).copied());
        }
    }
    code
}

/// One named type.
struct Declaration<'a> {
    names: &'a Names<'a>,
    key: &'a str,
}

impl Declaration<'_> {
    fn write(&self, NamedType { docs, shape }: &NamedType, stored: Option<&History>) -> String {
        let (name, original) = (self.names.identifier(self.key), code(Model::name_of(self.key)));
        let (base, note) = match stored.map(|history| (history.role, history.latest().0)) {
            Some((Role::Module, at)) => {
                ("StateModule", format!("The module {original}, at version {at}."))
            }
            Some((Role::Fragment, at)) => {
                ("ItemData", format!("The fragment {original}, at version {at}."))
            }
            None => ("ItemData", format!("The contract's {original}.")),
        };
        let note_of = |index, variant: &Variant| written_as(shape, index, variant);
        let body = match (shape, variants_of(shape)) {
            (Shape::Struct(fields), _) => self.record(name, base, fields, &[]),
            (_, Some(variants)) if has_data(&variants) => self.union(name, &variants, &note_of),
            (_, Some(variants)) => {
                let integers = if let Shape::Integer(own) = shape { Some(own) } else { None };
                let members = variants.iter().zip(cases(name, &variants)).enumerate().map(
                    |(index, (variant, case))| {
                        let number = integers
                            .and_then(|own| own.constants())
                            .map(|all| format!(" = {}", all[index].value));
                        format!(
                            "{}{case}{},\n",
                            doc_comment(&variant.docs, &note_of(index, variant)),
                            number.unwrap_or_default()
                        )
                    },
                );
                let base = integers.map(|own| format!(" : {}", integer_type(&own.range).0));
                declaration(
                    &format!("public enum {name}{}", base.unwrap_or_default()),
                    &members.collect::<Vec<_>>(),
                )
            }
            (inner, None) => {
                let newtype = self.newtype(name, "", inner, &[]);
                return doc_comment(docs, &note) + &newtype;
            }
        };
        doc_comment(docs, &note) + &converter(name) + &body
    }

    /// `siblings` are the nested types of the base, which a property may hide.
    fn record(&self, name: &str, base: &str, fields: &[Field], siblings: &[String]) -> String {
        let properties = properties(name, fields);
        let (in_types, in_values) = (Place::Among(siblings), [siblings, &properties].concat());
        let members = fields.iter().zip(&properties).map(|(field, property)| {
            let initial = self.names.initial(self.key, field, Place::Among(&in_values));
            let (required, initializer) = match initial.as_deref() {
                None => ("required ", String::new()),
                Some("null") => ("", String::new()),
                Some(value) => ("", format!(" = {value};")),
            };
            let hiding = if siblings.contains(property) { "new " } else { "" };
            let omitted = if field.omit_none { ". Null leaves the key out" } else { "" };
            let note =
                format!("The key {}: {}{omitted}.", code(&field.key), self.expected(&field.shape));
            format!(
                "{}public {hiding}{required}{} {property} {{ get; init; }}{initializer}\n",
                doc_comment(&field.docs_with_unit(), &note),
                self.names.type_of(&field.held_shape(), in_types),
            )
        });
        declaration(&format!("public sealed record {name} : {base}"), &members.collect::<Vec<_>>())
    }

    /// `base` is empty, or a colon and a type.
    fn newtype(&self, name: &str, base: &str, inner: &Shape, siblings: &[String]) -> String {
        format!(
            "/// <param name=\"Value\">The data: {}.</param>\n{}public sealed record {name}({} Value){base};\n",
            self.expected(inner),
            converter(name),
            self.names.type_of(inner, Place::Among(siblings)),
        )
    }

    fn union(
        &self,
        name: &str,
        variants: &[Variant],
        note_of: &dyn Fn(usize, &Variant) -> String,
    ) -> String {
        let cases = cases(name, variants);
        let nested = variants.iter().zip(&cases).enumerate().map(|(index, (variant, case))| {
            let body = match &variant.data {
                None => converter(case) + &self.record(case, name, &[], &cases),
                Some(Shape::Struct(fields)) => {
                    converter(case) + &self.record(case, name, fields, &cases)
                }
                Some(inner) => self.newtype(case, &format!(" : {name}"), inner, &cases),
            };
            doc_comment(&variant.docs, &note_of(index, variant)) + &body
        });
        let members: Vec<String> =
            [format!("private {name}()\n{{\n}}\n")].into_iter().chain(nested).collect();
        declaration(&format!("public abstract record {name} : ItemData"), &members)
    }

    fn expected(&self, shape: &Shape) -> String {
        let repeats = if matches!(shape, Shape::Set(..)) { " without repeats" } else { "" };
        xml(&self.names.layout.expected(shape)) + repeats
    }
}

fn converter(name: &str) -> String {
    format!("[JsonConverter(typeof(Serialization.Converter<{name}>))]\n")
}

fn code(text: &str) -> String {
    format!("<c>{}</c>", xml(text))
}

fn written_as(shape: &Shape, index: usize, variant: &Variant) -> String {
    let name = Json::from(variant.name.as_str());
    let json = match shape {
        Shape::Union(union) => format!("{{{}: {name}, ..}}", Json::from(union.tag.as_str())),
        Shape::Integer(Integers { among: Among::Named(all), .. }) => all[index].value.to_string(),
        _ if variant.data.is_some() => format!("{{{name}: ..}}"),
        _ => name.to_string(),
    };
    format!("Written as {}.", code(&json))
}
