//! Compiles a layout to a fast condition that holds only for valid data, and holds for most of what the game
//! saves.
//!
//! Data that fails it goes to the layout's reader, which takes every spelling and says what is wrong.

use item_model::{
    ANY_JSON, Among, Downgrade, Field, Integers, Json, Layout, Length, Native, Operation,
    PatternSegment, Precision, Shape, Variant,
};

use super::patterns::is_native;
use super::text::{literal, text_array};

/// Bounds the size of a condition for types that multiply, each using the next twice.
const MAX_SHAPES: usize = 2048;
/// PostgreSQL's limit on a count in a pattern.
const MAX_COUNT: usize = 255;
/// A false predicate. A JSON path has no boolean constant for a filter.
const NEVER: &str = "1 == 0";

/// The condition on the object in `variable`. It fails on any unknown key, apart from those in `beside`. With
/// `way`, it also fails where a value could come back up as another value.
pub(super) fn condition(
    layout: &Layout,
    way: Option<&Downgrade>,
    variable: &str,
    beside: &[&str],
    schema: &str,
) -> String {
    let mut writer = Writer { layout, way, open: Vec::new(), left: MAX_SHAPES, sets: Vec::new() };
    let root = Place { query: "lax $".to_owned(), path: Some(Vec::new()) };
    let fields = writer.fields(layout.fields(), &root);
    let keys = text_array(layout.fields().iter().map(|field| &*field.key).chain(beside.to_vec()));
    let mut parts = vec![format!("{variable} - {keys}::text[] = '{{}}'")];
    if !fields.is_empty() {
        let path = format!("strict $ ? ({})", fields.join(" && "));
        parts.push(format!("{variable} @? {}", literal(&path)));
    }
    let sets = writer.sets.iter();
    parts.extend(sets.map(|set| format!("{schema}items_all_differ({variable}, {})", literal(set))));
    parts.join(" AND ")
}

/// Where a value lies in the data.
struct Place {
    /// As a JSON path.
    query: String,
    /// As the path of a step, if one can name it.
    path: Option<Vec<PatternSegment>>,
}

impl Place {
    fn then(&self, accessor: &str, segment: Option<PatternSegment>) -> Place {
        let path = self.path.clone().zip(segment).map(|(path, last)| [path, vec![last]].concat());
        Place { query: format!("{}{accessor}", self.query), path }
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    way: Option<&'a Downgrade>,
    /// The named types on the way here.
    open: Vec<&'a str>,
    left: usize,
    /// The paths of the sets and maps that must have no repeat, which a JSON path cannot tell.
    sets: Vec<String>,
}

impl<'a> Writer<'a> {
    /// A predicate on `value`. One of the wrong type makes it false or unknown.
    fn shape(&mut self, shape: &'a Shape, value: &str, at: &Place) -> String {
        let Some(left) = self.left.checked_sub(1) else { return NEVER.to_owned() };
        self.left = left;
        let is = |kind: &str| format!("{value}.type() == \"{kind}\"");
        match shape {
            Shape::Named(name) if name == ANY_JSON => format!("exists({value})"),
            Shape::Named(name) if self.open.contains(&&**name) => NEVER.to_owned(),
            Shape::Named(name) => {
                self.open.push(name);
                let test = self.shape(&self.layout.types[name].shape, value, at);
                self.open.pop();
                test
            }
            Shape::Foreign(_) => NEVER.to_owned(),
            Shape::Bool => is("boolean"),
            Shape::Option(inner) => {
                format!("({value} == null || {})", self.shape(inner, value, at))
            }
            Shape::Integer(own) => integer(own, value),
            Shape::Decimal(range, step) => {
                let step = step.map_or("0.000001".to_owned(), |step| step.to_string());
                format!("{} && {value} % {step} == 0", between(value, range.start(), range.end()))
            }
            Shape::Float(precision, range) => {
                // A short bound is quicker to compare with.
                let ends = [range.start().max(-1e15), range.end().min(1e15)];
                let [min, max] = ends.map(|end| precision.print(end));
                let test = between(value, min, max);
                if self.keeps_type(shape, at) {
                    return test;
                }
                // A float holds any number of 6 digits as it is, and a double any of 15.
                let limit = if *precision == Precision::Single { "1e3" } else { "1e12" };
                format!("{test} && {value} % 0.001 == 0 && {value}.abs() < {limit}")
            }
            Shape::String(Length { min, max }, pattern) => {
                let mut tests = vec![is("string")];
                match (*min, max.map(|max| max.min(MAX_COUNT))) {
                    (0, None) => {}
                    (min, _) if min > MAX_COUNT => return NEVER.to_owned(),
                    (min, None) => tests.push(like(value, &format!("^.{{{min}}}"))),
                    (min, Some(max)) => tests.push(like(value, &format!("^.{{{min},{max}}}$"))),
                }
                if let Some(pattern) = pattern {
                    if !is_native(pattern) {
                        return NEVER.to_owned();
                    }
                    tests.push(like(value, pattern.as_str()));
                    tests.extend(pattern.has_end().then(|| format!("!({})", like(value, r"\n$"))));
                }
                tests.join(" && ")
            }
            Shape::Text(kind) if kind.rule().canonical.is_some() && !self.keeps_type(shape, at) => {
                NEVER.to_owned()
            }
            Shape::Text(kind) => like(value, &kind.whole_pattern()),
            Shape::List(element, length) | Shape::Set(element, length) => {
                let mut tests = vec![is("array")];
                tests.extend((length.min > 0).then(|| format!("{value}.size() >= {}", length.min)));
                tests.extend(length.max.map(|max| format!("{value}.size() <= {max}")));
                match shape {
                    Shape::List(..) => {}
                    _ if self.is_plain(element) && self.keeps_type(shape, at) => {
                        self.sets.push(at.query.clone());
                    }
                    _ => tests.push(format!("{value}.size() < 2")),
                }
                let inner = self.shape(element, "@", &at.then("[*]", Some(PatternSegment::Each)));
                tests.push(every(&format!("{value}[*]"), &inner));
                tests.join(" && ")
            }
            Shape::Tuple(positions) => {
                let mut tests = vec![format!("{value}.size() == {}", positions.len())];
                for (index, shape) in positions.iter().enumerate() {
                    let index = format!("[{index}]");
                    tests.push(self.shape(
                        shape,
                        &format!("{value}{index}"),
                        &at.then(&index, None),
                    ));
                }
                tests.join(" && ")
            }
            Shape::Map { length, .. } if *length != Length::ANY => NEVER.to_owned(),
            Shape::Map { key, value: inner, .. } => {
                let key = match self.layout.resolve(key) {
                    Shape::Integer(own) => {
                        let digits = like("@.key", "^(0|-?[1-9][0-9]{0,13})$");
                        format!("{digits} && {}", integer(own, "@.key.double()"))
                    }
                    key => {
                        self.sets.extend(key.has_spellings().then(|| at.query.clone()));
                        self.shape(key, "@.key", &at.then("", None))
                    }
                };
                let inner =
                    self.shape(inner, "@.value", &at.then(".*", Some(PatternSegment::Values)));
                every(&format!("{value}.keyvalue()"), &format!("{key} && {inner}"))
            }
            Shape::Struct(fields) => {
                let mut tests = self.fields(fields, at);
                tests.push(only_keys(fields.iter().map(|field| &field.key)));
                format!("exists({value} ? ({}))", tests.join(" && "))
            }
            Shape::Enum(variants) => any(variants.iter().map(|one| self.variant(one, value, at))),
            Shape::Union(union) => {
                any(union.cases().map(|(_, case)| self.shape(case, value, &at.then("", None))))
            }
        }
    }

    /// Predicates on the object `@`.
    fn fields(&mut self, fields: &'a [Field], at: &Place) -> Vec<String> {
        let tests = fields.iter().map(|field| {
            let accessor = format!(".{}", Json::from(field.key.as_str()));
            let at = at.then(&accessor, Some(PatternSegment::Key(field.key.clone())));
            let test = self.shape(&field.shape, &format!("@{accessor}"), &at);
            match field.is_required() {
                true => test,
                false => format!("({test} || (exists(@{accessor})) is unknown)"),
            }
        });
        tests.collect()
    }

    fn variant(&mut self, variant: &'a Variant, value: &str, at: &Place) -> String {
        let name = Json::from(variant.name.as_str());
        let Some(data) = &variant.data else { return format!("{value} == {name}") };
        let at = at.then(&format!(".{name}"), Some(PatternSegment::Variant(variant.name.clone())));
        let data = self.shape(data, &format!("@.{name}"), &at);
        format!("exists({value} ? ({data} && {}))", only_keys([&variant.name]))
    }

    /// Whether equal values of this shape always have the same JSON, apart from ASCII case.
    fn is_plain(&self, shape: &Shape) -> bool {
        let is_scalar = |shape: &Shape| match self.layout.resolve(shape) {
            Shape::Bool | Shape::Integer(_) | Shape::Decimal(..) | Shape::String(..) => true,
            Shape::Text(kind) => kind.rule().canonical.is_none() || kind.native() == Native::Uuid,
            Shape::Enum(variants) => variants.iter().all(|variant| variant.data.is_none()),
            _ => false,
        };
        match self.layout.resolve(shape) {
            Shape::Struct(fields) => {
                fields.iter().all(|field| field.is_required() && is_scalar(&field.shape))
            }
            shape => is_scalar(shape),
        }
    }

    /// Whether the way up leaves this value as it is, in a type that has the same canonical spelling.
    fn keeps_type(&self, shape: &Shape, at: &Place) -> bool {
        let Some(way) = self.way else { return true };
        let moved = at.path.clone().and_then(|path| {
            way.up.iter().try_fold(path, |path, operation| match operation {
                Operation::Move { from, to: Some(to) } if path.starts_with(&from.0) => {
                    Some([&to.0, &path[from.0.len()..]].concat())
                }
                Operation::Fill { .. } => Some(path),
                _ => operation.path().filter(|own| !path.starts_with(&own.0)).map(|_| path),
            })
        });
        let whole = &way.whole;
        let newer = moved.and_then(|path| {
            path.iter().try_fold(&whole.root, |shape, segment| segment.child(whole, shape))
        });
        match (shape, newer.map(|newer| whole.resolve_present(newer))) {
            (Shape::Float(old, _), Some(Shape::Float(new, _))) => old == new,
            (Shape::Set(..), Some(Shape::Set(..))) => true,
            (old, new) => Some(old) == new,
        }
    }
}

fn integer(own: &Integers, value: &str) -> String {
    let range = between(value, own.start(), own.end());
    match &own.among {
        Among::All => format!("{range} && {value}.floor() == {value}"),
        Among::NonZero => format!("{range} && {value}.floor() == {value} && {value} != 0"),
        Among::Multiples(step) => format!("{range} && {value} % {step} == 0"),
        Among::Named(_) => any(own.iter().map(|one| format!("{value} == {one}"))),
    }
}

fn between(value: &str, min: impl ToString, max: impl ToString) -> String {
    format!("{value} >= {} && {value} <= {}", min.to_string(), max.to_string())
}

fn like(value: &str, pattern: &str) -> String {
    format!("{value} like_regex {} flag \"s\"", Json::from(pattern))
}

/// A predicate that `test` holds for all `values`. The inner filter turns unknown into false.
fn every(values: &str, test: &str) -> String {
    format!("!exists({values} ? (!exists(@ ? ({test}))))")
}

fn any(tests: impl Iterator<Item = String>) -> String {
    let tests: Vec<String> = tests.collect();
    if tests.len() > MAX_SHAPES { NEVER.to_owned() } else { format!("({})", tests.join(" || ")) }
}

fn only_keys<'k>(keys: impl IntoIterator<Item = &'k String>) -> String {
    let tests = keys.into_iter().map(|key| format!("@ != {}", Json::from(key.as_str())));
    match &*tests.collect::<Vec<_>>().join(" && ") {
        "" => "!exists(@.keyvalue())".to_owned(),
        tests => format!("!exists(@.keyvalue().key ? ({tests}))"),
    }
}
