//! Compiles operations to straight-line PL/pgSQL, with the meaning of `Operation::apply`.

use std::collections::BTreeSet;

use item_model::{
    Counting, Function, Layout, Operation, PathPattern, PatternSegment, Rounding, Shape, Target,
    VERSION_KEY,
};

use super::function::Variables;
use super::scalars;
use super::text::{Code, comment, json, literal, text_array};

/// A longer list of keys is declared once. To repeat it at each step would make the code quadratic.
const MAX_LISTED_KEYS: usize = 16;

/// A PostgreSQL function takes at most 100 arguments, which is this many pairs and the version.
const MAX_SLOTS: usize = 49;

pub(super) struct Steps<'a> {
    pub code: &'a mut Code,
    pub variables: &'a mut Variables,
    pub schema: &'a str,
    /// The layouts before and after, and all the operations between them.
    pub layouts: Vec<&'a Layout>,
    pub operations: Vec<&'a Operation>,
    /// The end of each reason, such as "on the way to version 2".
    pub way: String,
    /// The keys of `data` that are held in variables, between [`Steps::take_out`] and [`Steps::stamp`].
    pub slots: Vec<&'a PatternSegment>,
}

/// One key of an object, in the object's own spelling.
enum Member {
    /// The variables that have the object and the key.
    Inside { object: String, key: String },
    /// The number of its variables `spelled` and `slot`, and its canonical spelling as a constant.
    Slot(usize, String),
}

impl Member {
    fn value(&self) -> String {
        match self {
            Member::Inside { object, key } => format!("{object} -> {key}"),
            Member::Slot(index, _) => format!("slot{index}"),
        }
    }

    fn exists(&self) -> String {
        match self {
            Member::Inside { object, key } => format!("{object} ? {key}"),
            Member::Slot(index, _) => format!("slot{index} IS NOT NULL"),
        }
    }

    fn set(&self, value: &str) -> String {
        match self {
            Member::Inside { object, key } => {
                format!("{object} := jsonb_set({object}, ARRAY[{key}], {value});")
            }
            Member::Slot(index, _) => format!("slot{index} := {value};"),
        }
    }

    fn remove(&self, code: &mut Code) {
        match self {
            Member::Inside { object, key } => code.line(format!("{object} := {object} - {key};")),
            Member::Slot(index, name) => {
                code.line(format!("slot{index} := NULL;"));
                code.line(format!("spelled{index} := {name};"));
            }
        }
    }
}

/// A value that the code has in a variable.
#[derive(Default)]
struct Place {
    /// The path to it from `Data`.
    path: Vec<PatternSegment>,
    /// The statement that puts it back in its object, once it has changed.
    write_back: Option<String>,
}

impl Place {
    fn variable(&self) -> String {
        match self.path.len() {
            0 => "data".to_owned(),
            depth => format!("value{depth}"),
        }
    }

    fn then(&self, segment: &PatternSegment) -> Vec<PatternSegment> {
        self.path.iter().chain([segment]).cloned().collect()
    }
}

impl<'a> Steps<'a> {
    /// Writes the test for unusual keys. Operations add only usual keys to `data`, so one test at the start is
    /// enough.
    pub fn begin(&mut self) {
        let usual = text_array(self.usual_keys(&[]));
        self.variables.declare("has_unusual_keys", "boolean");
        self.code.line(format!("has_unusual_keys := data - {usual} <> '{{}}';"));
    }

    /// Moves each key of `data` that an operation names into a variable. To change a key in place would
    /// copy the whole object each time.
    pub fn take_out(&mut self) {
        let paths = self.operations.iter().copied().flat_map(|operation| match operation {
            Operation::Move { from, to } => [Some(from), to.as_ref()],
            other => [other.path(), None],
        });
        let mut slots: Vec<&'a PatternSegment> = Vec::new();
        for key in paths.flatten().map(|path| &path.0[0]) {
            let name = key.key().unwrap_or_default();
            if slots.contains(&key) {
                continue;
            }
            // Two keys that can match the same spelling cannot have separate variables.
            let overlaps = |other: &&PatternSegment| {
                other.matches(name) || key.matches(other.key().unwrap_or_default())
            };
            if slots.len() == MAX_SLOTS || slots.iter().any(overlaps) {
                return;
            }
            slots.push(key);
        }
        let usual = self.usual_keys(&[]);
        let is_respelled = |key: &&PatternSegment| {
            usual.iter().any(|other| Some(*other) != key.key() && key.matches(other))
        };
        if slots.is_empty() || slots.iter().any(is_respelled) {
            return;
        }

        let names = Vec::from_iter(slots.iter().map(|key| literal(key.key().unwrap_or_default())));
        for (index, name) in names.iter().enumerate() {
            self.variables.declare(&format!("spelled{index}"), "text");
            self.variables.declare(&format!("slot{index}"), "jsonb");
            let search = format!("{}items_key_in_any_case(data, {name})", self.schema);
            self.code.line(format!(
                "spelled{index} := CASE WHEN has_unusual_keys THEN {search} ELSE {name} END;"
            ));
            self.code.line(format!("slot{index} := data -> spelled{index};"));
        }
        let spelled = Vec::from_iter((0..slots.len()).map(|index| format!("spelled{index}")));
        self.code.line(format!("data := data - ARRAY[{}];", spelled.join(", ")));
        self.slots = slots;
    }

    /// Takes a key out of `data`, and puts its value into `variable`.
    pub fn take(&mut self, key: &str, variable: &str) {
        let member = self.find(&Place::default(), &PatternSegment::Key(key.to_owned()));
        self.code.line(format!("{variable} := {};", member.value()));
        member.remove(self.code);
    }

    /// Gives `data` a version, and the keys that were taken out of it.
    pub fn stamp(&mut self, version: u8) {
        let version_key = literal(VERSION_KEY);
        self.code.gap();
        if !self.slots.is_empty() {
            self.code.line(comment(
                "A missing key goes under the version's, of which the last one wins.",
            ));
        }
        self.code.open("data := data || jsonb_build_object(");
        for index in 0..std::mem::take(&mut self.slots).len() {
            self.code.line(format!("CASE WHEN slot{index} IS NULL THEN {version_key} ELSE spelled{index} END, slot{index},"));
        }
        self.code.line(format!("{version_key}, {version}"));
        self.code.close(");");
    }

    /// Writes the operations on the variable `data`, under a comment.
    pub fn write<'o>(
        &mut self,
        heading: &str,
        operations: impl IntoIterator<Item = &'o Operation>,
    ) {
        self.code.gap();
        self.code.line(comment(heading));
        operations.into_iter().for_each(|one| self.operation(one, &Place::default()));
    }

    fn operation(&mut self, operation: &Operation, data: &Place) {
        match operation {
            Operation::Move { from, to: Some(to) } => {
                let (scope, to) = (from.split_at_element().0, to.split_at_element().1);
                self.variables.declare("moved", "jsonb");
                self.visit(data, scope, &|steps, element| {
                    steps.code.line("moved := NULL;");
                    steps.at_last_key(element, &from.0[scope.len()..], &|code, member| {
                        code.line(format!("moved := {};", member.value()));
                        member.remove(code);
                    });
                    steps.code.open("IF moved IS NOT NULL THEN");
                    steps.put(element, to);
                    steps.code.close("END IF;");
                });
            }
            Operation::Fill { path, value } => self.at_last_key(data, &path.0, &|code, member| {
                code.open(format!("IF NOT {} THEN", member.exists()));
                code.line(member.set(&json(value)));
                code.close("END IF;");
            }),
            Operation::Replace { path, old, new, matching } => {
                self.visit(data, &path.0, &|steps, place| {
                    let condition =
                        scalars::matches(&place.variable(), old, *matching, steps.schema);
                    steps.code.open(format!("IF {condition} THEN"));
                    steps.code.line(format!("{} := {};", place.variable(), json(new)));
                    steps.write_back(place);
                    steps.code.close("END IF;");
                });
            }
            Operation::Move { from: path, to: None } => {
                self.at_last_key(data, &path.0, &|code, member| member.remove(code))
            }
            Operation::Compute { path, function } => self.visit(data, &path.0, &|steps, place| {
                let value = place.variable();
                steps.code.open(format!("IF {value} IS NOT NULL THEN"));
                steps.code.line(format!("{value} := {};", steps.call(function, &value)));
                steps.stuck_if(&format!("{value} IS NULL"), &place.path, &function.expected());
                steps.write_back(place);
                steps.code.close("END IF;");
            }),
            Operation::Call { .. } => unreachable!("what SQL runs has no hook"),
        }
    }

    /// The expression for a function's result, which is NULL if it has none.
    fn call(&self, function: &Function, value: &str) -> String {
        let schema = self.schema;
        match function {
            Function::Scale { by, per, round } => {
                let round = rounding(*round);
                format!("{schema}items_scale({value}, {}, {per}, {round})", by.to_plain())
            }
            Function::Convert { to, otherwise } => {
                let kind = literal(to.word());
                let range = to.range().map(|range| format!(", {}, {}", range.start(), range.end()));
                let unit = |counting: &Counting| {
                    format!("{}, {}", counting.nanos, rounding(counting.round))
                };
                let converted = match to {
                    Target::Time(_, counting) => {
                        format!("{schema}items_to_time({value}, {kind}, {})", unit(counting))
                    }
                    Target::Count(counting, _) => {
                        let range = range.as_deref().unwrap_or(", NULL, NULL");
                        format!("{schema}items_to_count({value}, {}{range})", unit(counting))
                    }
                    Target::Name | Target::Tag | Target::GameplayTag => {
                        format!("{schema}items_to_tag({value}, {kind})")
                    }
                    _ => format!(
                        "{schema}items_convert({value}, {kind}{})",
                        range.unwrap_or_default()
                    ),
                };
                otherwise.as_ref().map_or(converted.clone(), |other| {
                    format!("coalesce({converted}, {})", json(other))
                })
            }
        }
    }

    /// Writes `work` for each value at the end of the path. A missing one is a SQL NULL there.
    fn visit(&mut self, place: &Place, path: &[PatternSegment], work: &dyn Fn(&mut Self, &Place)) {
        match path.split_first() {
            None => work(self, place),
            Some((key @ (PatternSegment::Key(_) | PatternSegment::Variant(_)), rest)) => self
                .if_object(place, key, &|steps| {
                    let found = steps.find(place, key);
                    let mut member = steps.declare(place.then(key));
                    let value = member.variable();
                    steps.code.line(format!("{value} := {};", found.value()));
                    member.write_back = Some(found.set(&value));
                    steps.visit(&member, rest, work);
                }),
            Some((PatternSegment::Values, rest)) => self.if_of_type(place, "object", &|steps| {
                let (map, depth) = (place.variable(), place.path.len());
                let member = steps.declare(place.then(&PatternSegment::Values));
                let (value, name) = (member.variable(), format!("key{}", depth + 1));
                let (done, names) = (format!("elements{depth}"), format!("names{depth}"));
                steps.variables.declare(&done, "jsonb[]");
                steps.variables.declare(&names, "text[]");
                steps.variables.declare(&name, "text");
                steps.code.line(format!("{done} := '{{}}';"));
                steps.code.line(format!("{names} := ARRAY(SELECT jsonb_object_keys({map}));"));
                steps.code.open(format!("FOREACH {name} IN ARRAY {names} LOOP"));
                steps.code.line(format!("{value} := {map} -> {name};"));
                steps.visit(&member, rest, work);
                steps.code.line(format!("{done} := array_append({done}, {value});"));
                steps.code.close("END LOOP;");
                steps.code.line(format!("{map} := {}items_object({names}, {done});", steps.schema));
            }),
            Some((PatternSegment::Each, rest)) => self.if_of_type(place, "array", &|steps| {
                let (list, depth) = (place.variable(), place.path.len());
                let element = steps.declare(place.then(&PatternSegment::Each));
                // Setting each element in place would copy the whole list each time.
                let (value, done) = (element.variable(), format!("elements{depth}"));
                steps.variables.declare(&done, "jsonb[]");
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

    /// Writes `work` for the path's last key, in each object that it belongs in.
    fn at_last_key(
        &mut self,
        place: &Place,
        path: &[PatternSegment],
        work: &dyn Fn(&mut Code, &Member),
    ) {
        let (key, parent) = path.split_last().expect("a path has a key");
        self.visit(place, parent, &|steps, object| {
            steps.if_object(object, key, &|steps| {
                let member = steps.find(object, key);
                work(steps.code, &member);
            });
        });
    }

    /// Puts `moved` into the object at `place`, and makes the objects on the path.
    fn put(&mut self, place: &Place, keys: &[PatternSegment]) {
        let [key, rest @ ..] = keys else { return };
        let found = self.find(place, key);
        let value = if rest.is_empty() {
            self.stuck_if(&found.exists(), &place.then(key), "no such key yet");
            "moved".to_owned()
        } else {
            let member = self.declare(place.then(key));
            let value = member.variable();
            self.code
                .line(format!("{value} := coalesce(nullif({}, 'null'), '{{}}');", found.value()));
            self.stuck_if(&format!("jsonb_typeof({value}) <> 'object'"), &member.path, "an object");
            self.put(&member, rest);
            value
        };
        self.code.line(found.set(&value));
    }

    /// As `if_of_type`, for the object that should hold `key`. It also skips a variant without data.
    fn if_object(&mut self, place: &Place, key: &PatternSegment, work: &dyn Fn(&mut Self)) {
        if !matches!(key, PatternSegment::Variant(_)) {
            return self.if_of_type(place, "object", work);
        }
        self.code.open(format!("IF jsonb_typeof({}) <> 'string' THEN", place.variable()));
        self.if_of_type(place, "object", work);
        self.code.close("END IF;");
    }

    /// A missing value or `null` is skipped, and any other type stops the migration.
    fn if_of_type(&mut self, place: &Place, kind: &str, work: &dyn Fn(&mut Self)) {
        if place.path.is_empty() {
            return work(self);
        }
        let value = place.variable();
        self.code.open(format!("IF jsonb_typeof({value}) = '{kind}' THEN"));
        work(self);
        self.write_back(place);
        self.code.branch(format!("ELSIF {value} <> 'null' THEN"));
        self.stuck(&place.path, if kind == "array" { "a list" } else { "an object" });
        self.code.close("END IF;");
    }

    /// Looks for the object's spelling of `key`.
    fn find(&mut self, place: &Place, key: &PatternSegment) -> Member {
        if place.path.is_empty()
            && let Some(index) = self.slots.iter().position(|own| *own == key)
        {
            self.stuck_if(
                &format!("spelled{index} IS NULL"),
                &place.then(key),
                "one clear spelling",
            );
            return Member::Slot(index, literal(key.key().unwrap_or_default()));
        }
        let variable = format!("key{}", place.path.len() + 1);
        self.variables.declare(&variable, "text");
        let (object, name) = (place.variable(), literal(key.key().unwrap_or_default()));
        let usual = self.usual_keys(&place.path);
        let is_respelled =
            usual.iter().any(|other| Some(*other) != key.key() && key.matches(other));
        let is_variant = matches!(key, PatternSegment::Variant(_));
        let is_known = place.path.is_empty() && !is_respelled && !is_variant;
        let call = match (usual.len() > MAX_LISTED_KEYS, usual) {
            _ if is_variant => format!("items_variant_key({object}, {name})"),
            _ if is_respelled || is_known => format!("items_key_in_any_case({object}, {name})"),
            (false, usual) => format!("items_key({object}, {name}, {})", text_array(usual)),
            (true, usual) => {
                let usual = text_array(usual);
                format!(
                    "items_key({object}, {name}, {})",
                    self.variables.constant("usual", "text[]", &usual)
                )
            }
        };
        if is_known {
            self.code.line(format!("{variable} := {name};"));
            self.code.open("IF has_unusual_keys THEN");
        }
        self.code.line(format!("{variable} := {}{call};", self.schema));
        self.stuck_if(&format!("{variable} IS NULL"), &place.then(key), "one clear spelling");
        if is_known {
            self.code.close("END IF;");
        }
        Member::Inside { object, key: variable }
    }

    /// The keys that an object is likely to have during this migration. Only speed depends on them.
    fn usual_keys(&self, path: &[PatternSegment]) -> BTreeSet<&str> {
        let mut keys: BTreeSet<&str> =
            self.layouts.iter().flat_map(|layout| keys_at(layout, &layout.root, path)).collect();
        for operation in &self.operations {
            if let Operation::Move { to: Some(made), .. } | Operation::Fill { path: made, .. } =
                operation
                && let Some([PatternSegment::Key(key), ..]) = made.0.strip_prefix(path)
            {
                keys.insert(key);
            }
        }
        keys.extend(path.is_empty().then_some(VERSION_KEY));
        keys
    }

    fn declare(&mut self, path: Vec<PatternSegment>) -> Place {
        let place = Place { path, write_back: None };
        self.variables.declare(&place.variable(), "jsonb");
        place
    }

    fn write_back(&mut self, place: &Place) {
        if let Some(statement) = &place.write_back {
            self.code.line(statement);
        }
    }

    fn stuck_if(&mut self, condition: &str, path: &[PatternSegment], expected: &str) {
        self.code.open(format!("IF {condition} THEN"));
        self.stuck(path, expected);
        self.code.close("END IF;");
    }

    fn stuck(&mut self, path: &[PatternSegment], expected: &str) {
        let path = PathPattern(path.to_vec());
        self.code.line(give_up(&format!("{path}: expected {expected}, {}", self.way)));
    }
}

fn rounding(round: Option<Rounding>) -> String {
    round.map_or("NULL".to_owned(), |round| literal(round.word()))
}

/// The statement that leaves an entry whole, and says why.
pub(super) fn give_up(reason: &str) -> String {
    format!("RETURN to_jsonb(text {});", literal(reason))
}

fn keys_at<'a>(layout: &'a Layout, shape: &'a Shape, path: &[PatternSegment]) -> Vec<&'a str> {
    let found = path.iter().try_fold(shape, |shape, segment| segment.child(layout, shape));
    match found.map(|shape| layout.resolve_present(shape)) {
        Some(Shape::Struct(fields)) => fields.iter().map(|field| &*field.key).collect(),
        _ => Vec::new(),
    }
}
