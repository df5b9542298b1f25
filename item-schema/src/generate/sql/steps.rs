//! One migration as straight-line PL/pgSQL. It mirrors `Step::apply`, turn for turn.

use std::collections::BTreeSet;

use item_core::__internal::{
    Json, Layout, Matching, Migration, Route, Shape, Step, Turn, VERSION_KEY, spells_variant,
};

use super::text::{Code, comment, json, literal, text_array};
use crate::contract::History;

/// The variables that a function has to declare, each with its type.
pub(super) type Variables = BTreeSet<(String, &'static str)>;

pub(super) struct Steps<'a> {
    pub code: &'a mut Code,
    pub variables: &'a mut Variables,
    pub schema: &'a str,
    pub history: &'a History,
    pub migration: &'a Migration,
}

/// A value that the code has in a variable.
#[derive(Default)]
struct Place {
    /// The way to it from `Data`.
    route: Vec<Turn>,
    /// The statement that puts it back in its object, once it has changed.
    write_back: Option<String>,
}

impl Place {
    fn variable(&self) -> String {
        match self.route.len() {
            0 => "data".to_owned(),
            depth => format!("value{depth}"),
        }
    }

    fn then(&self, turn: Turn) -> Vec<Turn> {
        self.route.iter().cloned().chain([turn]).collect()
    }

    fn then_key(&self, key: &str) -> Vec<Turn> {
        self.then(Turn::Key(key.to_owned()))
    }
}

impl Steps<'_> {
    pub fn write(&mut self) {
        for step in &self.migration.steps {
            self.code.gap();
            self.code.line(comment(&step.to_rust()));
            self.step(step, &Place::default());
        }
    }

    fn step(&mut self, step: &Step, data: &Place) {
        match step {
            Step::Rename { from, to } => {
                let (scope, to) = (from.split_at_element().0, to.split_at_element().1);
                self.variables.insert(("moved".to_owned(), "jsonb"));
                self.visit(data, scope, &|steps, element| {
                    steps.code.line("moved := NULL;");
                    steps.at_last_key(element, &from.0[scope.len()..], &|code, object, key| {
                        code.line(format!("moved := {object} -> {key};"));
                        code.line(format!("{object} := {object} - {key};"));
                    });
                    steps.code.open("IF moved IS NOT NULL THEN");
                    steps.put(element, &to);
                    steps.code.close("END IF;");
                });
            }
            Step::Add { path, value } => self.at_last_key(data, &path.0, &|code, object, key| {
                code.open(format!("IF NOT {object} ? {key} THEN"));
                code.line(format!(
                    "{object} := jsonb_set({object}, ARRAY[{key}], {});",
                    json(value)
                ));
                code.close("END IF;");
            }),
            Step::Replace { path, old, new, matching } => {
                self.visit(data, &path.0, &|steps, place| {
                    let condition = steps.matches(place, old, *matching);
                    steps.code.open(format!("IF {condition} THEN"));
                    steps.code.line(format!("{} := {};", place.variable(), json(new)));
                    steps.write_back(place);
                    steps.code.close("END IF;");
                });
            }
            Step::Remove { path } => self.at_last_key(data, &path.0, &|code, object, key| {
                code.line(format!("{object} := {object} - {key};"));
            }),
            Step::Hook { .. } => unreachable!("a runnable migration has no hook"),
        }
    }

    /// Writes `work` for each value at the end of the route. A missing one is a SQL NULL there.
    fn visit(&mut self, place: &Place, route: &[Turn], work: &dyn Fn(&mut Self, &Place)) {
        match route.split_first() {
            None => work(self, place),
            Some((Turn::Key(key), rest)) => self.if_of_type(place, "object", &|steps| {
                let (object, key_variable) = (place.variable(), steps.find(place, key));
                let mut member = steps.declare(place.then_key(key));
                let value = member.variable();
                steps.code.line(format!("{value} := {object} -> {key_variable};"));
                member.write_back = Some(format!(
                    "{object} := jsonb_set({object}, ARRAY[{key_variable}], {value});"
                ));
                steps.visit(&member, rest, work);
            }),
            Some((Turn::Each, rest)) => self.if_of_type(place, "array", &|steps| {
                let (list, depth) = (place.variable(), place.route.len());
                let element = steps.declare(place.then(Turn::Each));
                // Setting each element in place would copy the whole list each time.
                let (value, done) = (element.variable(), format!("elements{depth}"));
                steps.variables.insert((done.clone(), "jsonb[]"));
                steps.code.line(format!("{done} := '{{}}';"));
                steps
                    .code
                    .open(format!("FOR i{depth} IN 0 .. jsonb_array_length({list}) - 1 LOOP"));
                steps.code.line(format!("{value} := {list} -> i{depth};"));
                steps.visit(&element, rest, work);
                steps.code.line(format!("{done} := array_append({done}, {value});"));
                steps.code.close("END LOOP;");
                steps.code.line(format!("{list} := to_jsonb({done});"));
            }),
        }
    }

    /// Writes `work` for the variables of each object that the route's last key belongs in, and of
    /// that key as the object spells it.
    fn at_last_key(&mut self, place: &Place, route: &[Turn], work: &dyn Fn(&mut Code, &str, &str)) {
        let [parent @ .., Turn::Key(key)] = route else {
            unreachable!("only the route of `replace` may end in a list")
        };
        self.visit(place, parent, &|steps, object| {
            steps.if_of_type(object, "object", &|steps| {
                let key = steps.find(object, key);
                work(steps.code, &object.variable(), &key);
            });
        });
    }

    /// Puts `moved` into the object at `place`, and makes the objects on the way.
    fn put(&mut self, place: &Place, keys: &[&str]) {
        let [key, rest @ ..] = keys else { return };
        let (object, key_variable) = (place.variable(), self.find(place, key));
        let value = if rest.is_empty() {
            let is_taken = format!("{object} ? {key_variable}");
            self.stuck_if(&is_taken, &place.then_key(key), "no such key yet");
            "moved".to_owned()
        } else {
            let member = self.declare(place.then_key(key));
            let value = member.variable();
            self.code.line(format!(
                "{value} := coalesce(nullif({object} -> {key_variable}, 'null'), '{{}}');"
            ));
            self.stuck_if(
                &format!("jsonb_typeof({value}) <> 'object'"),
                &member.route,
                "an object",
            );
            self.put(&member, rest);
            value
        };
        self.code.line(format!("{object} := jsonb_set({object}, ARRAY[{key_variable}], {value});"));
    }

    /// The condition under which `replace` finds its old value.
    fn matches(&mut self, place: &Place, old: &Json, matching: Matching) -> String {
        let value = place.variable();
        match (matching, old, old.as_integer()) {
            (Matching::Tag, Json::String(old), _) => {
                let folded = literal(&old.to_ascii_lowercase());
                format!("{0}items_fold({0}items_text({value})) = {folded}", self.schema)
            }
            (Matching::Variant, Json::String(old), _) => {
                self.variables.insert(("is_old".to_owned(), "boolean"));
                let (schema, old) = (self.schema, literal(old));
                self.code.line(format!(
                    "is_old := {schema}items_spells({schema}items_text({value}), {old});"
                ));
                self.stuck_if("is_old IS NULL", &place.route, "an enum's name in ASCII");
                "is_old".to_owned()
            }
            (Matching::Integer, _, Some(old)) => format!("{value} IN ('{old}', '\"{old}\"')"),
            _ => format!("{value} = {}", json(old)),
        }
    }

    /// A missing value or `null` leads nowhere, and any other type stops the migration.
    fn if_of_type(&mut self, place: &Place, kind: &str, work: &dyn Fn(&mut Self)) {
        if place.route.is_empty() {
            return work(self);
        }
        let value = place.variable();
        self.code.open(format!("IF jsonb_typeof({value}) = '{kind}' THEN"));
        work(self);
        self.write_back(place);
        self.code.branch(format!("ELSIF {value} <> 'null' THEN"));
        self.stuck(&place.route, if kind == "array" { "a list" } else { "an object" });
        self.code.close("END IF;");
    }

    /// Returns the variable that gets the object's spelling of `key`.
    fn find(&mut self, place: &Place, key: &str) -> String {
        let variable = format!("key{}", place.route.len() + 1);
        self.variables.insert((variable.clone(), "text"));
        let mut usual = self.usual_keys(&place.route);
        usual.retain(|other| *other == key || !spells_variant(other, key));
        self.code.line(format!(
            "{variable} := {}{}({}, {}, {});",
            self.schema,
            if place.route.is_empty() { "items_data_key" } else { "items_key" },
            place.variable(),
            literal(key),
            text_array(usual),
        ));
        self.stuck_if(&format!("{variable} IS NULL"), &place.then_key(key), "one clear spelling");
        variable
    }

    /// The keys that an object is likely to have during this migration. Only speed depends on them.
    fn usual_keys(&self, route: &[Turn]) -> BTreeSet<&str> {
        let layouts = self.history.versions.range(self.migration.to - 1..=self.migration.to);
        let mut keys: BTreeSet<&str> =
            layouts.flat_map(|(_, layout)| keys_at(layout, &layout.root, route)).collect();
        for step in &self.migration.steps {
            if let Step::Rename { to: path, .. } | Step::Add { path, .. } = step
                && let Some([Turn::Key(key), ..]) = path.0.strip_prefix(route)
            {
                keys.insert(key);
            }
        }
        keys.extend(route.is_empty().then_some(VERSION_KEY));
        keys
    }

    fn declare(&mut self, route: Vec<Turn>) -> Place {
        let place = Place { route, write_back: None };
        self.variables.insert((place.variable(), "jsonb"));
        place
    }

    fn write_back(&mut self, place: &Place) {
        if let Some(statement) = &place.write_back {
            self.code.line(statement);
        }
    }

    fn stuck_if(&mut self, condition: &str, route: &[Turn], expected: &str) {
        self.code.open(format!("IF {condition} THEN"));
        self.stuck(route, expected);
        self.code.close("END IF;");
    }

    fn stuck(&mut self, route: &[Turn], expected: &str) {
        let (route, to) = (Route(route.to_vec()), self.migration.to);
        self.code
            .line(give_up(&format!("{route}: expected {expected}, on the way to version {to}")));
    }
}

/// The statement that leaves an entry whole, and says why.
pub(super) fn give_up(reason: &str) -> String {
    format!("RETURN to_jsonb(text {});", literal(reason))
}

fn keys_at<'a>(layout: &'a Layout, shape: &'a Shape, route: &[Turn]) -> Vec<&'a str> {
    let inner = match (layout.resolve(shape), route.first()) {
        (Shape::Option(inner), _) => return keys_at(layout, inner, route),
        (Shape::Struct(fields), None) => return fields.iter().map(|field| &*field.key).collect(),
        (Shape::Struct(fields), Some(Turn::Key(key))) => {
            fields.iter().find(|field| field.key == *key).map(|field| &field.shape)
        }
        (Shape::List(element, _) | Shape::Set(element, _), Some(Turn::Each)) => Some(&**element),
        _ => None,
    };
    inner.map_or_else(Vec::new, |inner| keys_at(layout, inner, &route[1..]))
}
