//! One reference page of every module and fragment.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use item_model::{
    ANY_JSON, Among, DATA_KEY, Envelope, FOREIGN_PREFIX, Field, INTEGER_TYPES, Integers, Json,
    Length, NAME_KEY, Precision, Primitive, RESERVED_PREFIX, Role, Shape, Step, Union, Variant,
};

use super::Generated;
use super::sql::Table;
use crate::compile::passes_schema;
use crate::contract::History;
use crate::markdown::{code, escaped, longest_run_of_ticks};
use crate::names::model::Model;
use crate::sample::Sampler;
use crate::{Contract, Error};
use item_model::Scope;

/// One reference page, `README.md`. Its example queries are on `table`.
pub fn markdown(contract: &Contract, table: &Table) -> Result<Generated, Error> {
    let model = Model::new(contract);
    let mut scope = Scope::new(["items", "modules", "fragments", "types", "retired"]);
    let anchors = model.identifiers(&mut Scope::new([]));
    let mut keys: Vec<&str> = model.layout.types.keys().map(String::as_str).collect();
    keys.sort_by_key(|key| anchors[key].to_lowercase());
    let anchors =
        keys.iter().map(|key| (*key, scope.claim(&anchors[key].to_lowercase()))).collect();
    let mut page = Page { model: &model, anchors, text: String::new() };

    page.paragraph("# Items");
    page.paragraph(
        "The newest version of every module and fragment. A key with no default is required.",
    );
    let rows = model.stored.iter().map(|history| {
        let summary = history.latest().1.docs().split("\n\n").next().unwrap_or_default();
        [
            page.link(&history.name),
            history.role.to_string(),
            history.latest().0.to_string(),
            escaped(summary),
        ]
    });
    page.table(["name", "kind", "version", "what it is"], rows.collect());
    for (role, heading) in [(Role::Module, "## Modules"), (Role::Fragment, "## Fragments")] {
        for (index, history) in contract.live(role).enumerate() {
            if index == 0 {
                page.paragraph(heading);
            }
            page.stored(history, table)?;
        }
    }
    let of_definitions = contract.rules.of_definitions.iter().flat_map(|rules| &rules.rules);
    let rules = Vec::from_iter(contract.rules.rules.iter().chain(of_definitions));
    if !rules.is_empty() {
        page.paragraph("## Rules");
        let rows = rules.iter().map(|rule| {
            let module =
                rule.module.as_deref().map_or("any item".to_owned(), |name| page.link(name));
            let on = rule.on.as_deref().map(|name| format!(", on {}", code(name)));
            [
                code(&rule.name),
                module + &on.unwrap_or_default(),
                code(&Vec::from_iter(rule.source.lines().map(str::trim)).join(" ")),
                escaped(&rule.message),
            ]
        });
        page.table(["rule", "for", "check", "message"], rows.collect());
    }
    let stored: HashSet<&str> = model.stored.iter().map(|history| &*history.name).collect();
    for (index, key) in
        keys.into_iter().filter(|key| !stored.contains(key) && *key != ANY_JSON).enumerate()
    {
        if index == 0 {
            page.paragraph("## Types");
        }
        page.named(key);
    }
    if !contract.retired.is_empty() {
        page.paragraph("## Retired");
        let names: Vec<String> = contract.retired.iter().map(|name| code(name)).collect();
        page.paragraph(&format!("Old saves may still hold these: {}.", names.join(", ")));
    }
    let mut generated = Generated::new("markdown", ("<!-- ", " -->"));
    generated.add("README.md", &page.text);
    Ok(generated)
}

struct Page<'a> {
    model: &'a Model<'a>,
    anchors: HashMap<&'a str, String>,
    text: String,
}

impl Page<'_> {
    fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            _ = writeln!(self.text, "\n{text}");
        }
    }

    fn table<const N: usize>(&mut self, heads: [&str; N], rows: Vec<[String; N]>) {
        let rows: String =
            rows.iter().map(|cells| format!("\n| {} |", cells.join(" | "))).collect();
        self.paragraph(&format!("| {} |\n|{}{rows}", heads.join(" | "), "---|".repeat(N)));
    }

    fn fenced(&mut self, language: &str, text: &str) {
        let fence = "`".repeat(longest_run_of_ticks(text).max(2) + 1);
        self.paragraph(&format!("{fence}{language}\n{}\n{fence}", text.trim_end()));
    }

    fn link(&self, key: &str) -> String {
        format!("[{}](#{})", escaped(title(key)), self.anchors[key])
    }

    fn stored(&mut self, history: &History, table: &Table) -> Result<(), Error> {
        let (version, layout) = history.latest();
        self.named(&history.name);
        if version > 1 {
            let rows = (2..=version).rev().map(|to| {
                let steps = match history.migration_to(to).map(|migration| &migration.steps[..]) {
                    None => "unknown: there is no migration file".to_owned(),
                    Some([]) => "none".to_owned(),
                    Some(steps) => steps.iter().map(step).collect::<Vec<_>>().join("; "),
                };
                [to.to_string(), steps]
            });
            self.table(["version", "steps from the one before"], rows.collect());
        }
        if let Some(write) = history.write {
            let name = code(history.name_at(write));
            self.paragraph(&format!(
                "It is written as version {write} of {name}, unless that would change its value."
            ));
        }
        // A value for a `foreign` type is a guess.
        let is_valid =
            |data: &Json| !layout.has_foreign() || passes_schema(layout, &layout.root, data);
        let data = Sampler::plain(layout).value(&layout.root).filter(is_valid);
        if let Some(data) = &data {
            self.fenced(
                "json",
                &Envelope::seal(&history.name, version, data.clone(), Vec::new()).pretty(),
            );
        }
        if history.role == Role::Module {
            let mut entry = Json::object([(NAME_KEY, history.name.as_str().into())]);
            let is_scalar = |(_, value): &&(String, Json)| {
                matches!(value, Json::Bool(_) | Json::Number(_) | Json::String(_))
            };
            if let Some(member) = data.iter().flat_map(Json::members).find(is_scalar) {
                entry.set(DATA_KEY, Json::Object(vec![member.clone()]));
            }
            self.fenced("sql", &table.containment_query(&Json::array([entry]))?);
        }
        Ok(())
    }

    fn named(&mut self, key: &str) {
        let named = &self.model.layout.types[key];
        self.paragraph(&format!("### <a id=\"{}\"></a>{}", self.anchors[key], escaped(title(key))));
        named.docs.split("\n\n").for_each(|paragraph| self.paragraph(&escaped(paragraph)));
        match &named.shape {
            Shape::Struct(fields) if fields.is_empty() => self.paragraph("It has no keys."),
            Shape::Struct(fields) => self.fields(fields),
            Shape::Enum(variants) => self.variants(variants),
            Shape::Union(union) => self.union(union),
            Shape::Integer(Integers { among: Among::Named(constants), .. }) => {
                let rows = constants.iter().map(|one| {
                    [code(&one.value.to_string()), escaped(&one.name), escaped(&one.docs)]
                });
                self.table(["value", "name", "meaning"], rows.collect());
            }
            Shape::Foreign(schema) => self.fenced("json", &schema.pretty()),
            shape => self.paragraph(&format!("Type: {}.", self.words(shape))),
        }
    }

    fn fields(&mut self, fields: &[Field]) {
        let rows = fields.iter().map(|field| {
            let default = match &field.default {
                Some(default) => code(&default.to_string()),
                None if field.omit_none => "left out".to_owned(),
                None => String::new(),
            };
            let unit = field.unit.as_ref().map(|unit| format!(", in {}", code(unit.as_str())));
            let words = self.words(&field.shape) + &unit.unwrap_or_default();
            [code(&field.key), words, default, escaped(&field.docs)]
        });
        self.table(["key", "type", "default", "meaning"], rows.collect());
    }

    fn variants(&mut self, variants: &[Variant]) {
        let rows = variants.iter().map(|variant| {
            let name = Json::from(variant.name.as_str());
            match &variant.data {
                None => [code(&name.to_string()), escaped(&variant.docs)],
                Some(data) => [
                    format!("{} with {}", code(&format!("{{{name}: ..}}")), self.words(data)),
                    escaped(&variant.docs),
                ],
            }
        });
        self.table(["value", "meaning"], rows.collect());
        self.keys_of(variants);
    }

    fn union(&mut self, union: &Union) {
        self.paragraph(&format!("An object whose {} tells which keys it has.", code(&union.tag)));
        let rows = union
            .variants
            .iter()
            .map(|one| [code(&Json::from(one.name.as_str()).to_string()), escaped(&one.docs)]);
        self.table(["value", "meaning"], rows.collect());
        let mut variants = union.declared();
        variants.retain(|one| one.data.as_ref().is_some_and(|data| !data.fields().is_empty()));
        self.keys_of(&variants);
    }

    fn keys_of(&mut self, variants: &[Variant]) {
        for variant in variants {
            if let Some(Shape::Struct(fields)) = &variant.data {
                self.paragraph(&format!("The keys of {}:", code(&variant.name)));
                self.fields(fields);
            }
        }
    }

    fn words(&self, shape: &Shape) -> String {
        let counted = |length: &Length, unit| match length.of(unit).strip_prefix(" of ") {
            Some(count) => format!(" ({count})"),
            None => String::new(),
        };
        match shape {
            Shape::Bool => "boolean".to_owned(),
            Shape::Integer(own) if own.among != Among::All => shape.expected(),
            Shape::Decimal(_, Some(_)) => shape.expected(),
            Shape::String(length, Some(pattern)) => {
                format!(
                    "string{} that matches {}",
                    counted(length, "character"),
                    code(pattern.as_str())
                )
            }
            Shape::Tuple(positions) => {
                format!(
                    "tuple of {}",
                    positions.iter().map(|one| self.words(one)).collect::<Vec<_>>().join("; ")
                )
            }
            Shape::Named(key) if key == ANY_JSON => "any JSON".to_owned(),
            Shape::Integer(range) => {
                match INTEGER_TYPES.iter().find(|(_, all)| *all == range.range) {
                    Some((name, _)) if !name.ends_with('8') && !name.ends_with("16") => {
                        format!(
                            "{}{}-bit integer",
                            if name.starts_with('u') { "unsigned " } else { "" },
                            &name[1..]
                        )
                    }
                    _ => format!("integer from {} to {}", range.start(), range.end()),
                }
            }
            Shape::Float(precision, range) => {
                let (all, bits) =
                    (precision.range(), if *precision == Precision::Single { 32 } else { 64 });
                let end = |word, end: &f64, own| {
                    if end == own {
                        String::new()
                    } else {
                        format!(" {word} {}", precision.print(*end))
                    }
                };
                format!(
                    "{bits}-bit float{}{}",
                    end("from", range.start(), all.start()),
                    end("up to", range.end(), all.end())
                )
            }
            Shape::Decimal(..) if *shape == Primitive::Decimal.shape() => {
                "decimal of up to six places".to_owned()
            }
            Shape::Decimal(range, _) => {
                format!("decimal of up to six places, from {} to {}", range.start(), range.end())
            }
            Shape::String(length, _) => format!("string{}", counted(length, "character")),
            Shape::Text(text) => text.rule().summary.to_owned(),
            Shape::Option(inner) => format!("null or {}", self.words(inner)),
            Shape::List(element, length) => {
                format!("list{} of {}", counted(length, "element"), self.words(element))
            }
            Shape::Set(element, length) => {
                format!("set{} of {}", counted(length, "element"), self.words(element))
            }
            Shape::Map { key, value, length } => format!(
                "map{} of {}, keyed by {}",
                counted(length, "key"),
                self.words(value),
                self.words(key)
            ),
            Shape::Named(key) => self.link(key),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Foreign(_) => {
                "an object".to_owned()
            }
        }
    }
}

fn title(key: &str) -> &str {
    Model::name_of(key).trim_start_matches(FOREIGN_PREFIX).trim_start_matches(RESERVED_PREFIX)
}

fn step(step: &Step) -> String {
    step.to_sentence(code)
}
