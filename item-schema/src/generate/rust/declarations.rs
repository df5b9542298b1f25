//! Structs, newtypes and enums, with their attributes.

use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use item_model::{
    Field, Json, Role, Shape, Variant, snake_case, taken_accessors, unstated_matchings,
    with_statements,
};

use super::Source;
use super::text::{self, attribute, block, docs};
use super::types::Place;
use crate::Error;
use crate::compile::version_schema;
use crate::contract::History;
use crate::names::model::{Model, variants_of};
use crate::names::rust::{PATH_KEYWORDS, field_names, variant_names};

/// The option that gives the name on the wire, unless the derive finds it. The compiler normalizes
/// an identifier that is not ASCII.
fn naming(option: &str, wire: &str, derived: &str) -> Option<String> {
    (wire != derived || !wire.is_ascii()).then(|| format!("{option} = {wire:?}"))
}

impl Source<'_> {
    pub(super) fn stored(&self, history: &History) -> Result<String, Error> {
        let (version, _) = history.latest();
        let mut options = Vec::from_iter((version > 1).then(|| format!("version = {version}")));
        let identifier = &self.identifiers[&*history.name];
        let accessor = identifier.to_snake_case();
        if taken_accessors().any(|taken| taken == accessor) {
            options.push(format!("accessor = {}_{}", snake_case(identifier), history.role));
        }
        // The folder does not say which of its values are secret, so all of them are.
        options.extend(history.is_restricted.then(|| r#"visible = "server""#.to_owned()));
        let is_public_part = history.is_public_part_among(self.model.stored.iter().copied());
        options.extend(is_public_part.then(|| r#"visible = "everyone""#.to_owned()));

        let unstated = unstated_matchings(&history.migrations, &history.versions);
        let mut migrations = String::new();
        if version > 2 || history.migrations.iter().any(|migration| migration.steps.len() > 1) {
            migrations += "#[allow(clippy::duplicated_attributes)]\n";
        }
        for to in 2..=version {
            let refuse =
                |cause| Error::of_type(&history.name, format!("v{to}.migration.json {cause}"));
            let migration = history.migration_to(to).ok_or_else(|| {
                refuse(r#"is missing; if no step is needed, write {"steps": []}"#.to_owned())
            })?;
            let mut arguments = vec![format!("to = {to}")];
            // State each step's matching, so that the game matches the same spellings as the contract.
            for step in &with_statements(migration, &unstated).steps {
                for name in step.hook_name().into_iter().chain(step.down_name()) {
                    self.import_hook(name).ok_or_else(|| {
                        refuse(format!(
                            "names the hook {name:?}, which is no path of a Rust function"
                        ))
                    })?;
                }
                arguments.push(step.to_rust());
            }
            migrations += &attribute(&[text::call("migrate", &arguments)]);
        }
        if let Some(write) = history.write {
            // Generated code can lie anywhere, so it carries the schema and not a path to it.
            let schema =
                version_schema(history.name_at(write), write, &history.versions[&write], false);
            migrations += &attribute(&[
                format!("write = {write}"),
                format!("write_schema = {:?}", schema.to_string()),
            ]);
        }
        let derive = if history.role == Role::Module { "StateModule" } else { "Fragment" };
        Ok(self.declaration(&history.name, derive, options, &migrations))
    }

    fn import_hook(&self, path: &str) -> Option<()> {
        let first = path.split("::").next().filter(|_| text::is_path(path))?;
        if !["", "Self"].contains(&first)
            && !PATH_KEYWORDS.contains(&first)
            && !self.taken.contains(first)
        {
            self.import("super", first);
        }
        Some(())
    }

    pub(super) fn data(&self, key: &str) -> String {
        self.declaration(key, "ItemData", Vec::new(), "")
    }

    fn declaration(
        &self,
        key: &str,
        derive: &str,
        options: Vec<String>,
        migrations: &str,
    ) -> String {
        let (named, name) = (&self.model.layout.types[key], &self.identifiers[key]);
        let mut options: Vec<String> =
            naming("name", Model::name_of(key), name).into_iter().chain(options).collect();
        let variants = variants_of(&named.shape);
        let is_fieldless =
            variants.as_ref().is_some_and(|all| all.iter().all(|one| one.data.is_none()));
        let (mut derives_default, mut after) = (false, String::new());

        let item = match (&named.shape, &variants) {
            (Shape::Struct(fields), _) if fields.is_empty() => {
                derives_default = true;
                format!("pub struct {name};")
            }
            (Shape::Struct(fields), _) => {
                let has_default = fields.iter().all(|field| !field.is_required());
                derives_default = fields.iter().all(|field| {
                    field.omit_none
                        || field
                            .default
                            .as_ref()
                            .is_some_and(|value| self.is_type_default(&field.shape, value))
                });
                if has_default && !derives_default {
                    after = self.default_impl(key, fields);
                }
                options.extend(has_default.then(|| "default".to_owned()));
                options.extend(field_names(fields, false).1.then(|| "unreal".to_owned()));
                block(&format!("pub struct {name}"), &self.fields(key, fields, false, has_default))
            }
            (shape, Some(variants)) => {
                let mut head = format!("pub enum {name}");
                match shape {
                    Shape::Union(union) => options.push(format!("tag = {:?}", union.tag)),
                    Shape::Integer(_) => options.push("integer".to_owned()),
                    _ => options.extend(variants[0].number.map(|_| "numbered".to_owned())),
                }
                if variants
                    .iter()
                    .filter_map(|one| one.number)
                    .any(|number| i32::try_from(number).is_err())
                {
                    head.insert_str(0, "#[repr(i64)]\n");
                }
                block(&head, &self.variants(key, shape, variants))
            }
            (shape, None) => format!("pub struct {name}({});", self.unnamed(key, shape, "pub ")),
        };
        let is_ordered = is_fieldless || self.ordered.contains(key);
        let derive = self.import("item_core", derive);
        let derives = [
            ("Clone", true),
            ("Copy", is_fieldless),
            ("Debug", true),
            ("Default", derives_default),
            ("PartialEq", true),
            ("Eq, PartialOrd, Ord", is_ordered),
            ("Hash", is_fieldless),
            (&derive, true),
        ];
        let derives: Vec<&str> =
            derives.into_iter().filter(|derive| derive.1).map(|derive| derive.0).collect();
        format!(
            "\n{}#[derive({})]\n{}{migrations}{item}\n{after}",
            docs(&named.docs),
            derives.join(", "),
            attribute(&options)
        )
    }

    fn default_impl(&self, key: &str, fields: &[Field]) -> String {
        let values = fields.iter().zip(field_names(fields, false).0).map(|(field, name)| {
            format!("{name}: {},\n", self.field_value(field, field.default.as_ref(), key))
        });
        let function = block("fn default() -> Self", &block("Self", &values.collect::<String>()));
        let head = format!(
            "impl {} for {}",
            self.import("std::default", "Default"),
            self.identifiers[key]
        );
        format!("\n{}\n", block(&head, &function))
    }

    fn fields(
        &self,
        owner: &str,
        fields: &[Field],
        is_variant: bool,
        inherits_defaults: bool,
    ) -> String {
        let (names, is_unreal) = field_names(fields, is_variant);
        let lines = fields.iter().zip(names).map(|(field, name)| {
            let (bare, place) = (name.trim_start_matches("r#"), Place::field_of(owner));
            let key = if is_unreal && *field.held_shape() == Shape::Bool {
                format!("b{}", bare.to_upper_camel_case())
            } else {
                bare.to_lower_camel_case()
            };
            let default =
                match (&field.shape, field.default.as_ref().filter(|_| !inherits_defaults)) {
                    (_, None) | (Shape::Option(_), Some(Json::Null)) => None,
                    (shape, Some(value)) if self.is_type_default(shape, value) => {
                        Some("default".to_owned())
                    }
                    (Shape::String(..), Some(Json::String(text))) => {
                        Some(format!("default = {text:?}"))
                    }
                    (shape, Some(value)) => {
                        Some(format!("default = {}", self.value(shape, value, place)))
                    }
                };
            let options: Vec<String> = naming("rename", &field.key, &key)
                .into_iter()
                .chain(default)
                .chain(field.omit_none.then(|| "omit_none".to_owned()))
                .chain(
                    (field.is_translated && self.model.layout.holds_strings(&field.shape))
                        .then(|| "translate".to_owned()),
                )
                .chain(field.unit.as_ref().map(|unit| format!("unit = {:?}", unit.as_str())))
                .chain(self.limits(&field.shape))
                .collect();
            let visibility = if is_variant { "" } else { "pub " };
            format!(
                "{}{}{visibility}{name}: {},\n",
                docs(&field.docs),
                attribute(&options),
                self.type_of(&field.held_shape(), place)
            )
        });
        lines.collect()
    }

    fn variants(&self, owner: &str, shape: &Shape, variants: &[Variant]) -> String {
        let lines = variants.iter().zip(variant_names(variants)).map(|(variant, name)| {
            let rename = attribute(&Vec::from_iter(naming("rename", &variant.name, &name)));
            let body = match &variant.data {
                None => match variant.number {
                    Some(number) => format!("{name} = {number}"),
                    None => name,
                },
                Some(Shape::Struct(fields))
                    if fields.is_empty() && matches!(shape, Shape::Union(_)) =>
                {
                    name
                }
                Some(Shape::Struct(fields)) => {
                    block(&name, &self.fields(owner, fields, true, false))
                }
                Some(shape) => format!("{name}({})", self.unnamed(owner, shape, "")),
            };
            format!("{}{rename}{body},\n", docs(&variant.docs))
        });
        lines.collect()
    }

    fn unnamed(&self, owner: &str, shape: &Shape, visibility: &str) -> String {
        if let Shape::Tuple(positions) = shape {
            return self.positions(positions, Place::field_of(owner), visibility);
        }
        let options = attribute(&self.limits(shape)).replace("]\n", "] ");
        format!("{options}{visibility}{}", self.type_of(shape, Place::field_of(owner)))
    }
}
