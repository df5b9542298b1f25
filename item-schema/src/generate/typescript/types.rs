//! `types.ts`: the newest version of every type. It names no global type but by
//! `globalThis`, so that a user's `Record` or `Date` shadows nothing.

use std::collections::{HashMap, HashSet};

use item_model::{
    Field, Integers, Length, NamedType, Role, Shape, Text, Union, Variant, needs_bigint,
};

use super::text::{doc_comment, literal, property};
use crate::names::model::Model;
use crate::names::typescript::type_names;

const LINE_WIDTH: usize = 100;

const UNION: &str = "/** Any module. Comparing its `StructName` tells the type of its `Data`. */
export type StateModule = {
  [Name in keyof ModuleData]: { StructName: Name; Data: ModuleData[Name] };
}[keyof ModuleData];
";

pub(super) fn file(model: &Model<'_>) -> String {
    let writer = Writer { model, names: type_names(model) };
    let mut parts = Vec::new();
    if model.layout.has_foreign() {
        parts.push("import type { RawJson } from \"./json.js\";\n".to_owned());
    }
    parts.extend([UNION.to_owned(), writer.module_data()]);

    // Modules and fragments come before the types that they use.
    let mut seen = HashSet::new();
    let keys = model.stored.iter().map(|history| &history.name).chain(model.layout.types.keys());
    for key in keys.filter(|key| seen.insert(*key)) {
        parts.extend(writer.declaration(&writer.names[key.as_str()], &model.layout.types[key]));
    }
    parts.join("\n")
}

struct Writer<'a> {
    model: &'a Model<'a>,
    names: HashMap<&'a str, String>,
}

impl Writer<'_> {
    fn module_data(&self) -> String {
        let modules = self.model.stored.iter().filter(|history| history.role == Role::Module);
        let members = modules.map(|module| {
            format!("  {}: {};\n", property(&module.name), self.names[module.name.as_str()])
        });
        let members: String = members.collect();
        let head = "/** The `Data` of each module, by its `StructName`. */\nexport";
        match members.is_empty() {
            true => format!("{head} type ModuleData = {{ [name in never]: never }};\n"),
            false => format!("{head} interface ModuleData {{\n{members}}}\n"),
        }
    }

    fn declaration(&self, name: &str, NamedType { docs, shape }: &NamedType) -> Option<String> {
        let declaration = match shape {
            Shape::Foreign(_) => return None,
            Shape::Struct(fields) if !fields.is_empty() => {
                format!("interface {name} {}", self.object(fields, ""))
            }
            Shape::Enum(variants) => format!("type {name} ={};", self.union(name, variants)),
            Shape::Union(union) => format!("type {name} ={};", self.tagged(union)),
            Shape::Integer(integers) if integers.constants().is_some() => {
                return Some(format!(
                    "{}export type {name} ={};\n",
                    doc_comment(docs, ""),
                    numbers(integers)
                ));
            }
            shape => format!("type {name} = {};", self.expression(shape, "")),
        };
        Some(format!("{}export {declaration}\n", comment(docs, shape, "")))
    }

    /// The type of a union, as it stands after the `=`.
    fn union(&self, name: &str, variants: &[Variant]) -> String {
        if variants.iter().all(|variant| variant.docs.is_empty() && variant.data.is_none()) {
            let names: Vec<String> = variants.iter().map(|v| literal(&v.name)).collect();
            let line = names.join(" | ");
            if "export type  = ;".len() + name.len() + line.len() <= LINE_WIDTH {
                return format!(" {line}");
            }
        }
        let member = |Variant { name, docs, data, .. }: &Variant| match data {
            None => format!("\n{}  | {}", doc_comment(docs, "  "), literal(name)),
            Some(data) => format!(
                "\n{}  | {{ {}: {} }}",
                comment(docs, data, "  "),
                property(name),
                self.expression(data, "    ")
            ),
        };
        variants.iter().map(member).collect()
    }

    fn tagged(&self, union: &Union) -> String {
        let member = |(variant, case): (&Variant, &Shape)| {
            format!("\n{}  | {}", doc_comment(&variant.docs, "  "), self.expression(case, "    "))
        };
        union.cases().map(member).collect()
    }

    /// `indent` is that of the line on which the object starts.
    fn object(&self, fields: &[Field], indent: &str) -> String {
        let inner = format!("{indent}  ");
        let members = fields.iter().map(|field @ Field { key, shape, omit_none, .. }| {
            let (key, expression) = (property(key), self.expression(shape, &inner));
            let mark = if *omit_none { "?" } else { "" };
            format!(
                "{}{inner}{key}{mark}: {expression};\n",
                comment(&field.docs_with_unit(), shape, &inner)
            )
        });
        format!("{{\n{}{indent}}}", members.collect::<String>())
    }

    fn expression(&self, shape: &Shape, indent: &str) -> String {
        let inner = |shape| self.expression(shape, indent);
        match shape {
            Shape::Bool => "boolean".to_owned(),
            Shape::Integer(range) if needs_bigint(range) => "bigint".to_owned(),
            Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => "number".to_owned(),
            Shape::Text(Text::Instant) => "globalThis.Date".to_owned(),
            Shape::String(..) | Shape::Text(_) => "string".to_owned(),
            Shape::Tuple(positions) => {
                format!("[{}]", positions.iter().map(inner).collect::<Vec<_>>().join(", "))
            }
            Shape::Option(of) => format!("{} | null", inner(of)),
            Shape::List(of, _) | Shape::Set(of, _) => match **of {
                Shape::Option(_) => format!("({})[]", inner(of)),
                _ => format!("{}[]", inner(of)),
            },
            Shape::Map { key, value, .. } => match self.model.layout.resolve(key) {
                Shape::Enum(_) => format!("{{ [key in {}]?: {} }}", inner(key), inner(value)),
                _ => format!("{{ [key: string]: {} }}", inner(value)),
            },
            Shape::Struct(fields) if fields.is_empty() => "{ [key: string]: never }".to_owned(),
            Shape::Struct(fields) => self.object(fields, indent),
            Shape::Named(key)
                if !matches!(self.model.layout.types[key].shape, Shape::Foreign(_)) =>
            {
                self.names[key.as_str()].clone()
            }
            Shape::Named(_) | Shape::Foreign(_) => "RawJson".to_owned(),
            // The tag of a union's variant. The model gives every other enum a name.
            Shape::Enum(variants) => literal(&variants[0].name),
            Shape::Union(_) => unreachable!("the model gives it a name"),
        }
    }
}

/// An enum of integers, with each name in a comment.
fn numbers(integers: &Integers) -> String {
    let suffix = if needs_bigint(integers) { "n" } else { "" };
    let members = integers.constants().into_iter().flatten().map(|one| {
        let docs = doc_comment(&format!("{}\n\n{}", one.name, one.docs.trim()), "  ");
        format!("\n{docs}  | {}{suffix}", one.value)
    });
    members.collect()
}

/// A doc comment with the docs, and the limits that the type cannot express.
fn comment(docs: &str, shape: &Shape, indent: &str) -> String {
    let limits =
        limits(shape).map(|words| format!("{}{}.", words[..1].to_uppercase(), &words[1..]));
    doc_comment(&format!("{}\n\n{}", docs.trim(), limits.unwrap_or_default()), indent)
}

fn limits(shape: &Shape) -> Option<String> {
    let with = |words: String, label: &str, part: &Shape| match limits(part) {
        Some(limits) => format!("{words}. Each {label} is {limits}"),
        None => words,
    };
    let words = match shape {
        Shape::Option(inner) => return limits(inner),
        Shape::Text(Text::Instant) => "an instant in the years 1 to 9999".to_owned(),
        Shape::Float(precision, range) if *range == precision.range() => return None,
        Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) | Shape::Text(_) => {
            shape.expected()
        }
        Shape::String(..) if *shape != Shape::ANY_STRING => shape.expected(),
        Shape::List(of, length) if *length != Length::ANY || limits(of).is_some() => {
            with(shape.expected(), "element", of)
        }
        Shape::Set(of, _) => with(shape.expected() + " with no repeats", "element", of),
        Shape::Map { key, value, length }
            if *length != Length::ANY || limits(key).or_else(|| limits(value)).is_some() =>
        {
            with(with(shape.expected(), "key", key), "value", value)
        }
        _ => return None,
    };
    Some(words)
}
