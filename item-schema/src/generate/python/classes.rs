//! A dataclass, an enum or an alias for the newest version of every type.

use std::collections::BTreeMap;

use item_model::{Field, Json, NamedType, Role, Shape, Variant, references};

use super::text::{docstring, literal};
use super::values::Writer;
use crate::Contract;
use crate::names::model::{Model, variants_of};
use crate::names::python::{Names, field_names, member_names};

const INDENT: &str = "    ";

/// With `is_package`, it also imports the schemas beside it.
pub(super) fn file(contract: &Contract, is_package: bool) -> String {
    let model = Model::new(contract);
    let writer =
        Writer { layout: &model.layout, names: Names::new(&model), imports: Default::default() };
    let modules = Vec::from_iter(
        model.stored.iter().filter(|one| one.role == Role::Module).map(|one| &*one.name),
    );
    // A default can be a member of an enum, and an alias needs its classes.
    let mut parts: [Vec<String>; 3] = Default::default();
    for (key, named) in &model.layout.types {
        writer.declare(key, named, modules.contains(&&**key), &mut parts);
    }
    writer.import("typing", "Any");
    let imports = writer.imports.borrow();
    let lines = imports.iter().map(|(module, names)| {
        match Vec::from_iter(names.iter().copied()).join(", ") {
            name if module.is_empty() => {
                name.split(", ").map(|name| format!("import {name}\n")).collect()
            }
            names => format!("from {module} import {names}\n"),
        }
    });
    let imports: String = lines.collect();
    format!(
        "\"\"\"The modules and fragments of the contract, at their newest versions.\"\"\"\n\nfrom __future__ import annotations\n\n{imports}\nimport item_schema\n{}\n{}{}_TYPES: dict[str, Any] = {{\n{}}}\n",
        if is_package { "\nfrom . import _schemas\n" } else { "" },
        if parts.iter().all(Vec::is_empty) { "" } else { "\n" },
        parts.concat().iter().map(|part| format!("{part}\n\n")).collect::<String>(),
        table(&model, &writer),
    )
}

/// The docstring of a class, or `pass` if it has nothing else.
fn opening(docs: &str, is_empty: bool) -> String {
    match (docstring(docs, INDENT), is_empty) {
        (docs, true) if docs.is_empty() => format!("{INDENT}pass\n"),
        (docs, false) if !docs.is_empty() => docs + "\n",
        (docs, _) => docs,
    }
}

/// For each module and fragment, the classes of its types by their names in its schema.
fn table(model: &Model<'_>, writer: &Writer<'_>) -> String {
    let rows = model.stored.iter().zip(&model.keys).map(|(history, keys)| {
        let types = BTreeMap::from_iter(keys).into_iter().filter_map(|(name, key)| {
            let (shape, class) =
                (&model.layout.types[key].shape, &writer.names.types[key.as_str()]);
            let classes = match (shape, writer.names.cases.get(key.as_str())) {
                (Shape::Struct(_), _) => format!("[{class}]"),
                (_, Some(cases)) => format!("[{}]", cases.join(", ")),
                _ => variants_of(shape).map(|_| format!("list({class})"))?,
            };
            Some(format!("{INDENT}{INDENT}{}: {classes},\n", literal(name)))
        });
        format!(
            "{INDENT}{}: {{\n{}{INDENT}}},\n",
            literal(&history.name),
            types.collect::<String>()
        )
    });
    rows.collect()
}

impl Writer<'_> {
    fn declare(
        &self,
        key: &str,
        NamedType { docs, shape }: &NamedType,
        is_module: bool,
        [enums, classes, aliases]: &mut [Vec<String>; 3],
    ) {
        let name = &self.names.types[key];
        let alias = |target: String| {
            format!(
                "{name}: {} = {target}\n{}",
                self.import("typing", "TypeAlias"),
                docstring(docs, "")
            )
        };
        match (shape, variants_of(shape), self.names.cases.get(key)) {
            (Shape::Foreign(_), ..) => {}
            (Shape::Struct(fields), ..) => {
                classes.push(self.dataclass(name, docs, fields, is_module.then_some(key), true))
            }
            (_, Some(variants), Some(cases)) => {
                for (Variant { docs, data, .. }, case) in variants.iter().zip(cases) {
                    classes.push(match data {
                        Some(Shape::Struct(fields)) => {
                            self.dataclass(case, docs, fields, None, true)
                        }
                        other => {
                            let value = Vec::from_iter(
                                other.iter().map(|inner| Field::new("value", inner.clone())),
                            );
                            self.dataclass(case, docs, &value, None, false)
                        }
                    });
                }
                aliases.push(alias(cases.join(" | ")));
            }
            (_, Some(variants), None) => enums.push(self.enumeration(name, docs, shape, &variants)),
            _ if references(shape).is_empty() => aliases.push(alias(self.annotation(shape))),
            // It may name itself, or an alias that comes later.
            _ => aliases.push(alias(literal(&self.annotation(shape)))),
        }
    }

    /// `module` is the name of the module that it is, if any.
    fn dataclass(
        &self,
        name: &str,
        docs: &str,
        fields: &[Field],
        module: Option<&str>,
        is_by_keyword: bool,
    ) -> String {
        let mut code = format!(
            "@{}.dataclass(slots=True{})\nclass {name}{}:\n{}",
            self.import("", "dataclasses"),
            if is_by_keyword { ", kw_only=True" } else { "" },
            if module.is_some() { "(item_schema.Module)" } else { "" },
            opening(docs, fields.is_empty() && module.is_none()),
        );
        if let Some(module) = module {
            code += &format!(
                "{INDENT}__struct_name__ = {}\n{}",
                literal(module),
                if fields.is_empty() { "" } else { "\n" }
            );
        }
        for (field, name) in fields.iter().zip(field_names(fields)) {
            let default = self.layout.full_default(field).or(field.omit_none.then_some(Json::Null));
            let default = default.map(|json| match self.value(&field.shape, &json) {
                list if list == "[]" => " = dataclasses.field(default_factory=list)".to_owned(),
                dict if dict == "{}" => " = dataclasses.field(default_factory=dict)".to_owned(),
                made if made.ends_with([')', ']', '}']) => {
                    format!(" = dataclasses.field(default_factory=lambda: {made})")
                }
                constant => format!(" = {constant}"),
            });
            code += &format!(
                "{INDENT}{name}: {}{}\n",
                self.annotation(&field.held_shape()),
                default.unwrap_or_default()
            );
            code += &docstring(&field.docs_with_unit(), INDENT);
        }
        code
    }

    fn enumeration(&self, name: &str, docs: &str, shape: &Shape, variants: &[Variant]) -> String {
        let (base, values) = match shape {
            Shape::Integer(all) => {
                ("IntEnum", Vec::from_iter(all.iter().map(|one| one.to_string())))
            }
            _ => ("Enum", variants.iter().map(|one| literal(&one.name)).collect()),
        };
        let members = variants.iter().zip(member_names(variants)).zip(values).map(
            |((variant, member), value)| {
                format!("{INDENT}{member} = {value}\n{}", docstring(&variant.docs, INDENT))
            },
        );
        format!(
            "class {name}({}):\n{}{}",
            self.import("enum", base),
            opening(docs, false),
            members.collect::<String>()
        )
    }
}
