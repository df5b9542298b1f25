//! Compiles each type to a function that validates a value, in every spelling that the game loads.
//! `templates/values.sql` says what such a reader returns.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::ToSnakeCase;
use item_model::{Field, Json, Layout, Length, Shape, Variant};

use super::Target;
use super::function::{Function, Functions, Variables};
use super::layouts;
use super::scalars::{self, within};
use super::text::{Code, identifier, json, literal, text_array};
use crate::names::sql::shorten;

/// A function takes at most 100 arguments.
const MAX_PAIRS: usize = 50;

/// A shape, and each named type that it can reach.
type Type = (Shape, BTreeMap<String, Shape>);

/// The readers of one file. A type that is the same in several modules or versions has one.
pub(super) struct Readers<'a> {
    target: &'a Target<'a>,
    prefix: String,
    mark: &'a str,
    /// By title, each type with the name of its function.
    known: HashMap<String, Vec<(Type, String)>>,
    taken: HashSet<String>,
    pub functions: Functions,
}

/// How to read one value into a variable.
struct Reading {
    expression: String,
    /// The condition that the value does not fit.
    fails: String,
    meaning: String,
    /// A constant that completes "expected ..".
    expected: String,
}

impl<'a> Readers<'a> {
    pub fn new(target: &'a Target<'a>, prefix: &str, mark: &'a str) -> Readers<'a> {
        let (known, taken, functions) = Default::default();
        Readers { target, prefix: format!("{prefix}_read_"), mark, known, taken, functions }
    }

    /// The call that reads `data` as the root of the layout.
    pub fn call(&mut self, layout: &Layout, data: &str, for_rules: bool) -> String {
        format!("{}({data}, {for_rules})", self.function(layout, &layout.root, "Data"))
    }

    /// The name of a shape's reader, which is written on first use. `title` is for a shape that has no name.
    fn function(&mut self, layout: &Layout, shape: &Shape, title: &str) -> String {
        match shape {
            Shape::Named(name) => return self.function(layout, &layout.types[name].shape, name),
            Shape::Option(inner) => return self.function(layout, inner, title),
            _ => {}
        }
        let mut own: Type = (shape.clone(), BTreeMap::new());
        reach(layout, shape, &mut own.1);
        let namesakes = self.known.entry(title.to_owned()).or_default();
        if let Some((_, name)) = namesakes.iter().find(|(other, _)| *other == own) {
            return name.clone();
        }
        let stem = format!("{}{}", self.prefix, title.to_snake_case());
        let mut names = (1..).map(|n| if n == 1 { stem.clone() } else { format!("{stem}_{n}") });
        let name = names.find(|name| self.taken.insert(shorten(name))).expect("numbers do not end");
        let name = shorten(&name);
        let qualified = format!("{}{}", self.target.body_schema, identifier(&name));
        namesakes.push((own, qualified.clone()));

        let (code, variables) = (Code::new(), Variables::default());
        let schema = &self.target.body_schema;
        let mut body =
            Body { readers: self, layout, title, name: &qualified, schema, code, variables };
        body.write(shape);
        let Body { code, variables, .. } = body;
        let parameters = "value jsonb, for_rules boolean";
        let function = Function { heading: title, name: &name, parameters, variables, code };
        self.functions.code += &function.definition(self.target, self.mark);
        self.functions.names.push(name);
        qualified
    }
}

/// Adds the named types inside a shape. A foreign schema may refer to any other.
fn reach(layout: &Layout, shape: &Shape, found: &mut BTreeMap<String, Shape>) {
    match shape {
        Shape::Named(name) if !found.contains_key(name) => {
            found.insert(name.clone(), layout.types[name].shape.clone());
            reach(layout, &layout.types[name].shape, found);
        }
        Shape::Foreign(_) => {
            let types =
                layout.types.iter().filter(|(_, own)| matches!(own.shape, Shape::Foreign(_)));
            found.extend(types.map(|(name, own)| (name.clone(), own.shape.clone())));
        }
        _ => shape.parts().into_iter().for_each(|part| reach(layout, part, found)),
    }
}

/// Whether a shape has a time in it, other than in a named type.
fn has_time(shape: &Shape) -> bool {
    matches!(shape, Shape::Text(text) if scalars::is_time(*text))
        || shape.parts().into_iter().any(has_time)
}

/// The body of one reader.
struct Body<'a, 'b> {
    readers: &'b mut Readers<'a>,
    layout: &'b Layout,
    title: &'b str,
    /// The reader's own, with its schema.
    name: &'b str,
    schema: &'a str,
    code: Code,
    variables: Variables,
}

impl Body<'_, '_> {
    fn write(&mut self, shape: &Shape) {
        match shape {
            Shape::Struct(fields) => self.record(fields),
            Shape::List(element, length) => {
                self.elements(element, *length);
                self.code.line("RETURN to_jsonb(meanings);");
            }
            Shape::Set(element, length) => self.set(element, *length),
            Shape::Tuple(positions) => self.tuple(positions),
            Shape::Map { key, value, length } => self.map(key, value, *length),
            Shape::Enum(variants) => self.variants(variants),
            Shape::Union(union) => {
                let tag = format!("{}items_member(value, {})", self.schema, literal(&union.tag));
                let name = scalars::variant(&union.variants, &tag, self.schema);
                self.code.open(format!("RETURN CASE {name}"));
                for (Variant { name, .. }, case) in union.cases() {
                    let function = self.function(case, name);
                    self.code
                        .line(format!("WHEN {} THEN {function}(value, for_rules)", literal(name)));
                }
                self.code.close("END;");
            }
            Shape::Foreign(own) => {
                let (types, own) = (layouts::foreign_types(self.layout), layouts::foreign(own));
                let (schema, types, own) = (self.schema, json(&types), json(&own));
                self.code.line(format!(
                    "RETURN {schema}items_read_foreign({types}, {own}, value, for_rules);"
                ));
            }
            _ => unreachable!("a scalar is read by an expression"),
        }
    }

    fn record(&mut self, fields: &[Field]) {
        let schema = self.schema;
        self.expect("object");
        if fields.is_empty() {
            return self.code.line("RETURN '{}';");
        }
        let keys = text_array(fields.iter().map(|field| &field.key));
        let defaults = fields.iter().filter_map(|one| Some((&*one.key, one.default.clone()?)));
        let defaults = Vec::from_iter(defaults);
        let needs_defaults = match defaults.is_empty() {
            true => String::new(),
            false => format!(" OR NOT value ?& {}", text_array(defaults.iter().map(|one| one.0))),
        };
        self.variables.declare("fields", "jsonb := value");
        self.code.open(format!("IF value - {keys} <> '{{}}'{needs_defaults} THEN"));
        let defaults = json(&Json::object(defaults));
        self.code.line(format!("fields := {schema}items_fields(value, {keys}, {defaults});"));
        self.code.close("END IF;");

        let mut pairs = Vec::new();
        for (number, field) in (1..).zip(fields) {
            let (key, variable) = (literal(&field.key), format!("field_{number:03}"));
            let is_omitted = (field.omit_none && field.default.is_none()).then(|| {
                format!("NOT fields ? {key} AND {schema}items_spellings(value, {key}) = '{{}}'")
            });
            let value = format!("fields -> {key}");
            let reading = self.reading(&field.shape, &field.key, &value, &variable, is_omitted);
            self.take(&reading, &variable, &format!("items_key_problem(value, {key}"));
            pairs.push(format!("{key}, {}", reading.meaning));
        }
        let objects =
            pairs.chunks(MAX_PAIRS).map(|own| format!("jsonb_build_object({})", own.join(", ")));
        self.code.line(format!("RETURN {};", Vec::from_iter(objects).join(" || ")));
    }

    fn set(&mut self, element: &Shape, length: Length) {
        self.elements(element, length);
        let mut types = BTreeMap::new();
        reach(self.layout, element, &mut types);
        // To the rules, times within a microsecond are equal, and they are still no repeat.
        if types.values().chain([element]).any(has_time) {
            let exact = format!("{}(value, false)", self.name);
            self.code.open("IF for_rules THEN");
            self.code.open(format!("IF jsonb_typeof({exact}) = 'array' THEN"));
            self.code.line(
                "RETURN to_jsonb(ARRAY(SELECT own FROM unnest(meanings) AS own ORDER BY own));",
            );
            self.code.close("END IF;");
            self.code.close("END IF;");
        }
        self.code.line(format!("RETURN {}items_set(meanings);", self.schema));
    }

    /// Reads a list's elements into `meanings`.
    fn elements(&mut self, element: &Shape, length: Length) {
        self.expect_list(length);
        self.variables.declare("meanings", "jsonb[] := '{}'");
        self.code.open("FOR i IN 0 .. jsonb_array_length(value) - 1 LOOP");
        let meaning = self.part(element, "element", "value -> i", "element", "format('[%s]', i)");
        self.code.line(format!("meanings := array_append(meanings, {meaning});"));
        self.code.close("END LOOP;");
    }

    fn tuple(&mut self, positions: &[Shape]) {
        self.expect_list(Length::exactly(positions.len()));
        let meanings = positions.iter().enumerate().map(|(index, shape)| {
            let (value, variable) = (format!("value -> {index}"), format!("element_{index}"));
            self.part(shape, "element", &value, &variable, &format!("'[{index}]'"))
        });
        let meanings = Vec::from_iter(meanings).join(", ");
        self.code.line(format!("RETURN to_jsonb(ARRAY[{meanings}]::jsonb[]);"));
    }

    fn map(&mut self, key: &Shape, value: &Shape, length: Length) {
        let schema = self.schema;
        self.expect("object");
        self.variables.declare("spelled", "text");
        self.variables.declare("keys", "text[] := '{}'");
        self.variables.declare("meanings", "jsonb[] := '{}'");
        self.code.open("FOREACH spelled IN ARRAY ARRAY(SELECT jsonb_object_keys(value)) LOOP");
        let mut reading = self.reading(key, "key", "to_jsonb(spelled)", "key", None);
        reading.expected += " || ', as its key'";
        self.take(&reading, "key", "items_problem('.' || spelled");
        let shape = json(&layouts::describe(self.layout, self.layout.resolve(key)));
        let place = format!(
            "'.' || (({schema}items_canonical('{{}}', {shape}, to_jsonb(spelled))).canonical #>> '{{}}')"
        );
        let meaning = self.part(value, "value", "value -> spelled", "member", &place);
        self.code.line("keys := array_append(keys, key #>> '{}');");
        self.code.line(format!("meanings := array_append(meanings, {meaning});"));
        self.code.close("END LOOP;");
        self.code.open(
            "IF (SELECT count(DISTINCT own) FROM unnest(keys) AS own) < cardinality(keys) THEN",
        );
        self.code.line("RETURN to_jsonb(text ': expected one spelling of each key');");
        self.code.close("END IF;");
        if let Some(fits) = within("cardinality(keys)", length) {
            self.refuse(&format!("NOT {fits}"));
        }
        self.code.line(format!("RETURN {schema}items_object(keys, meanings);"));
    }

    /// An enum in which some variants have data.
    fn variants(&mut self, variants: &[Variant]) {
        let with_data =
            Vec::from_iter(variants.iter().filter_map(|one| Some((&one.name, one.data.as_ref()?))));
        let names = text_array(with_data.iter().map(|(name, _)| name));
        self.variables.declare("name", "text");
        self.variables.declare("spelled", "text");
        self.code.open("IF jsonb_typeof(value) IS DISTINCT FROM 'object' THEN");
        self.code.line(format!("name := {};", scalars::variant(variants, "value", self.schema)));
        self.code.line(format!(
            "RETURN CASE WHEN name <> ALL ({names}) THEN jsonb_build_array(name) END;"
        ));
        self.code.close("END IF;");
        self.code.line("spelled := (SELECT min(own) FROM jsonb_object_keys(value) AS own HAVING count(*) = 1);");
        self.code.line(format!(
            "name := {};",
            scalars::variant(variants, "to_jsonb(spelled)", self.schema)
        ));
        for (name, data) in with_data {
            self.code.open(format!("IF name = {} THEN", literal(name)));
            let meaning = self.part(data, name, "value -> spelled", "data", "'.' || name");
            self.code
                .line(format!("RETURN jsonb_build_array(jsonb_build_object(name, {meaning}));"));
            self.code.close("END IF;");
        }
        self.code.line("RETURN NULL;");
    }

    fn expect(&mut self, kind: &str) {
        self.refuse(&format!("jsonb_typeof(value) IS DISTINCT FROM '{kind}'"));
    }

    fn expect_list(&mut self, length: Length) {
        self.expect("array");
        if let Some(fits) = within("jsonb_array_length(value)", length) {
            self.refuse(&format!("NOT {fits}"));
        }
    }

    fn refuse(&mut self, condition: &str) {
        self.code.open(format!("IF {condition} THEN"));
        self.code.line("RETURN NULL;");
        self.code.close("END IF;");
    }

    /// Reads `value` into `variable`, and gives its meaning. `place` is an expression for its step in a path.
    fn part(
        &mut self,
        shape: &Shape,
        title: &str,
        value: &str,
        variable: &str,
        place: &str,
    ) -> String {
        let reading = self.reading(shape, title, value, variable, None);
        self.take(&reading, variable, &format!("items_problem({place}"));
        reading.meaning
    }

    /// `problem` is the start of the call that words a failure.
    fn take(&mut self, reading: &Reading, variable: &str, problem: &str) {
        let Reading { expression, fails, expected, .. } = reading;
        self.variables.declare(variable, "jsonb");
        self.code.line(format!("{variable} := {expression};"));
        self.code.open(format!("IF {fails} THEN"));
        self.code.line(format!("RETURN {}{problem}, {variable}, {expected});", self.schema));
        self.code.close("END IF;");
    }

    /// `is_omitted` is a condition under which the value means null.
    fn reading(
        &mut self,
        shape: &Shape,
        title: &str,
        value: &str,
        variable: &str,
        is_omitted: Option<String>,
    ) -> Reading {
        let present = self.layout.resolve_present(shape);
        let scalar = scalars::meaning(present, value, self.schema);
        let is_wrapped = scalar.is_none() && matches!(present, Shape::Enum(_) | Shape::Foreign(_));
        let (mut expression, fails) = match scalar {
            Some(expression) => (expression, format!("{variable} IS NULL")),
            None => (
                format!("{}({value}, for_rules)", self.function(shape, title)),
                format!("coalesce(jsonb_typeof({variable}), 'string') = 'string'"),
            ),
        };
        let is_option = matches!(self.layout.resolve(shape), Shape::Option(_));
        for condition in
            is_option.then(|| format!("{value} = 'null'")).into_iter().chain(is_omitted)
        {
            let null = if is_wrapped { "[null]" } else { "null" };
            expression = format!("CASE WHEN {condition} THEN '{null}' ELSE {expression} END");
        }
        let meaning = if is_wrapped { format!("{variable} -> 0") } else { variable.to_owned() };
        Reading { expression, fails, meaning, expected: literal(&present.expected()) }
    }

    fn function(&mut self, shape: &Shape, title: &str) -> String {
        self.readers.function(self.layout, shape, &format!("{}.{title}", self.title))
    }
}
