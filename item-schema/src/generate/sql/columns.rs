//! A module's keys as typed columns.

use item_model::{Field, Layout, Native, Precision, Shape, Text};

use super::text::{json, literal, text_array};

/// PostgreSQL's limit, less the table's key.
const MAX_COLUMNS: usize = 1599;

/// How many keys deep a column may lie. A struct below that is one `jsonb` column.
const MAX_LEVELS: usize = 3;

pub(super) struct Column {
    /// The keys that lead to it, with dots between them.
    pub path: String,
    pub docs: String,
    /// In terms of `entry.data`. No value makes it fail.
    pub expression: String,
}

/// `None` if even the outermost keys are too many.
pub(super) fn columns(layout: &Layout, schema: &str) -> Option<Vec<Column>> {
    (1..=MAX_LEVELS).rev().find_map(|levels| {
        let mut flat = Flattener { layout, schema, enclosing: Vec::new(), columns: Vec::new() };
        flat.add(layout.fields(), "", "entry.data", levels);
        (flat.columns.len() <= MAX_COLUMNS).then_some(flat.columns)
    })
}

/// The helper that gives a string the type that PostgreSQL has for it.
pub(super) fn reader_of(text: Text) -> Option<&'static str> {
    match text.native() {
        Native::Uuid => Some("items_uuid"),
        Native::Instant => Some("items_instant"),
        Native::Date => Some("items_date"),
        Native::Duration => Some("items_duration"),
        Native::Timespan => Some("items_timespan"),
        Native::String | Native::Tag | Native::Integer | Native::Guid => None,
    }
}

struct Flattener<'a, 's> {
    layout: &'a Layout,
    schema: &'s str,
    /// The structs on the way here. One that holds itself is not spread out a second time.
    enclosing: Vec<&'a [Field]>,
    columns: Vec<Column>,
}

impl<'a> Flattener<'a, '_> {
    fn add(&mut self, fields: &'a [Field], prefix: &str, object: &str, levels: usize) {
        self.enclosing.push(fields);
        for field in fields {
            let (path, value) = (format!("{prefix}{}", field.key), self.member(object, field));
            // Every column may be NULL, so an option has the type of what it holds.
            let expression = match self.layout.resolve_present(&field.shape) {
                // To a reader, Unreal's tag is its name.
                Shape::Struct(inner) if inner.len() == 1 && inner[0].key == "tagName" => {
                    self.typed(&inner[0].shape, &self.member(&value, &inner[0]))
                }
                Shape::Struct(inner)
                    if levels > 1 && !inner.is_empty() && !self.enclosing.contains(&&inner[..]) =>
                {
                    self.add(inner, &format!("{path}."), &value, levels - 1);
                    continue;
                }
                whole @ Shape::Union(union) => {
                    let expression = self.typed(whole, &value);
                    self.columns.push(Column {
                        path: path.clone(),
                        docs: field.docs.clone(),
                        expression,
                    });
                    let names = union.names();
                    let expression = self.typed(
                        &names,
                        &self.member(&value, &Field::new(&union.tag, names.clone())),
                    );
                    self.columns.push(Column {
                        path: format!("{path}.{}", union.tag),
                        docs: String::new(),
                        expression,
                    });
                    continue;
                }
                shape => self.typed(shape, &value),
            };
            self.columns.push(Column { path, docs: field.docs_with_unit(), expression });
        }
        self.enclosing.pop();
    }

    fn member(&self, object: &str, field: &Field) -> String {
        let default = field.default.as_ref().filter(|default| !default.is_null());
        let default = default.map(|default| format!(", {}", json(default))).unwrap_or_default();
        format!("{}items_member({object}, {}{default})", self.schema, literal(&field.key))
    }

    fn typed(&self, shape: &Shape, value: &str) -> String {
        let schema = self.schema;
        let integer = |min: i128, max: i128| {
            let cast = match (min, max) {
                _ if i32::try_from(min).and(i32::try_from(max)).is_ok() => "::integer",
                _ if i64::try_from(min).and(i64::try_from(max)).is_ok() => "::bigint",
                _ => "",
            };
            format!("{schema}items_integer({value}, {min}, {max}){cast}")
        };
        match self.layout.resolve_present(shape) {
            Shape::Bool => format!("{schema}items_only({value}, 'boolean')::boolean"),
            Shape::Integer(range) => integer(*range.start(), *range.end()),
            Shape::Text(text) => match (text.integers(), reader_of(*text)) {
                (Some(range), _) => integer(*range.start(), *range.end()),
                (None, function) => {
                    format!("{schema}{}({value})", function.unwrap_or("items_text"))
                }
            },
            Shape::Float(precision, range) => {
                let name = if *precision == Precision::Single { "real" } else { "double" };
                let (min, max) = (precision.print(*range.start()), precision.print(*range.end()));
                format!("{schema}items_{name}({value}, '{min}', '{max}')")
            }
            Shape::Decimal(range, _) => {
                format!("{schema}items_decimal({value}, {}, {})", range.start(), range.end())
            }
            Shape::String(..) => format!("{schema}items_text({value})"),
            Shape::Enum(variants) if variants.iter().all(|variant| variant.data.is_none()) => {
                let names = text_array(variants.iter().map(|variant| &variant.name));
                format!("{schema}items_variant({value}, {names})")
            }
            Shape::List(..) | Shape::Set(..) | Shape::Tuple(_) => {
                format!("{schema}items_only({value}, 'array')")
            }
            Shape::Map { .. } | Shape::Struct(_) | Shape::Union(_) => {
                format!("{schema}items_only({value}, 'object')")
            }
            Shape::Enum(_) | Shape::Foreign(_) | Shape::Option(_) | Shape::Named(_) => {
                format!("nullif({value}, 'null')")
            }
        }
    }
}
