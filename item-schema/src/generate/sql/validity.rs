//! Compiles a layout to a function that tells whether a value fits it, in canonical spelling.

use item_model::{Among, Field, Layout, Length, Precision, Shape, Union, Variant};

use super::columns::reader_of;
use super::function::{Function, Variables};
use super::steps::give_up;
use super::text::{Code, identifier, literal, text_array};

/// The function `name(value0 jsonb, kind integer)`. It returns NULL, or a JSON string that says what is
/// wrong. `kind` is 0 for the root, and tells the named types apart.
///
/// A foreign type passes: the caller knows that it has not changed.
pub(super) fn function<'a>(
    layout: &Layout,
    name: &'a str,
    schema: &str,
    is_open: bool,
) -> Function<'a> {
    let mut named: Vec<&str> = layout.types.keys().map(String::as_str).collect();
    named.sort_by_key(|name| !matches!(&layout.root, Shape::Named(root) if root == name));
    let call = format!("{schema}{}", identifier(name));
    let mut writer = Writer {
        layout,
        named,
        call,
        schema,
        is_open,
        code: Code::new(),
        variables: Variables::new(),
    };
    for (kind, name) in writer.named.clone().into_iter().enumerate() {
        let shape = &layout.types[name].shape;
        if kind == 0 || is_container(shape) {
            writer.code.open(format!("IF kind = {kind} THEN"));
            writer.shape(shape, 0, name);
            writer.code.close("END IF;");
        }
    }
    writer.code.line("RETURN NULL;");
    let Writer { code, variables, .. } = writer;
    Function {
        heading: "What the older version allows.",
        name,
        parameters: "value0 jsonb, kind integer",
        variables,
        code,
    }
}

fn is_container(shape: &Shape) -> bool {
    !shape.parts().is_empty()
}

struct Writer<'a> {
    layout: &'a Layout,
    named: Vec<&'a str>,
    call: String,
    schema: &'a str,
    /// Whether unknown keys pass.
    is_open: bool,
    code: Code,
    variables: Variables,
}

impl Writer<'_> {
    /// Checks the variable at `depth`, which is not NULL. `label` says where that is.
    fn shape(&mut self, shape: &Shape, depth: usize, label: &str) {
        let value = &format!("value{depth}");
        let (number, text) = (format!("{value}::numeric"), format!("({value} #>> '{{}}')"));
        let (kind, condition) = match shape {
            Shape::Named(name) => return self.named(name, depth, label),
            Shape::Foreign(_) => return self.code.line("NULL;"),
            Shape::Option(inner) => {
                self.code.open(format!("IF {value} <> 'null' THEN"));
                self.shape(inner, depth, label);
                return self.code.close("END IF;");
            }
            Shape::Enum(variants) => return self.variants(shape, variants, depth, label),
            Shape::Bool => ("boolean", "true".to_owned()),
            Shape::Union(union) => return self.union(shape, union, depth, label),
            Shape::Integer(own) => {
                let among = match &own.among {
                    Among::All => String::new(),
                    Among::NonZero => format!(" AND {number} <> 0"),
                    Among::Multiples(step) => format!(" AND mod({number}, {step}) = 0"),
                    Among::Named(_) => format!(
                        " AND {number} IN ({})",
                        Vec::from_iter(own.iter().map(|one| one.to_string())).join(", ")
                    ),
                };
                (
                    "number",
                    format!(
                        "{number} BETWEEN {} AND {} AND min_scale({number}) = 0{among}",
                        own.start(),
                        own.end()
                    ),
                )
            }
            Shape::Decimal(range, step) => {
                let step =
                    step.map(|step| format!(" AND mod({number}, {step}) = 0")).unwrap_or_default();
                (
                    "number",
                    format!(
                        "{number} BETWEEN {} AND {} AND min_scale({number}) <= 6{step}",
                        range.start(),
                        range.end()
                    ),
                )
            }
            Shape::Float(precision, range) => {
                let name = if *precision == Precision::Single { "real" } else { "double" };
                let (min, max) = (precision.print(*range.start()), precision.print(*range.end()));
                (
                    "number",
                    format!("{}items_{name}({value}, '{min}', '{max}') IS NOT NULL", self.schema),
                )
            }
            Shape::String(length, pattern) => {
                let mut condition = within(&format!("length({text})"), *length);
                if let Some(pattern) = pattern {
                    condition +=
                        &format!(" AND {text} COLLATE \"C\" ~ {}", literal(pattern.as_str()));
                    condition.extend(
                        pattern.has_end().then(|| format!(" AND right({text}, 1) <> chr(10)")),
                    );
                }
                ("string", condition)
            }
            Shape::Text(kind) => {
                ("string", format!("{text} COLLATE \"C\" ~ {}", literal(&kind.whole_pattern())))
            }
            Shape::Tuple(positions) => {
                ("array", format!("jsonb_array_length({value}) = {}", positions.len()))
            }
            Shape::List(_, length) => {
                ("array", within(&format!("jsonb_array_length({value})"), *length))
            }
            Shape::Set(element, length) => {
                let element = self.layout.resolve(element);
                let reader = if let Shape::Text(kind) = element { reader_of(*kind) } else { None };
                let own = match reader {
                    Some(function) => format!("{}{function}(element)", self.schema),
                    None if element.is_tag() => "lower(element::text COLLATE \"C\")".to_owned(),
                    None => "element".to_owned(),
                };
                let is_set = format!(
                    "(SELECT count(DISTINCT {own}) = count(*) FROM jsonb_array_elements({value}) AS element)"
                );
                (
                    "array",
                    format!(
                        "{} AND {is_set}",
                        within(&format!("jsonb_array_length({value})"), *length)
                    ),
                )
            }
            Shape::Map { length, .. } => (
                "object",
                within(&format!("(SELECT count(*) FROM jsonb_object_keys({value}))"), *length),
            ),
            Shape::Struct(_) => ("object", "true".to_owned()),
        };
        let is_wrong = match &*condition {
            "true" => format!("jsonb_typeof({value}) <> '{kind}'"),
            _ => format!(
                "(CASE jsonb_typeof({value}) WHEN '{kind}' THEN NOT ({condition}) ELSE true END)"
            ),
        };
        self.refuse_if(&is_wrong, label, &shape.expected());
        match shape {
            Shape::List(element, _) | Shape::Set(element, _) => {
                self.code
                    .open(format!("FOR i{depth} IN 0 .. jsonb_array_length({value}) - 1 LOOP"));
                self.inner(element, depth, &format!("{value} -> i{depth}"), &format!("{label}[]"));
                self.code.close("END LOOP;");
            }
            Shape::Map { key, value: inner, .. } => self.map(key, inner, depth, label),
            Shape::Struct(fields) => self.fields(fields, depth, label),
            Shape::Tuple(positions) => {
                for (index, shape) in positions.iter().enumerate() {
                    self.inner(
                        shape,
                        depth,
                        &format!("{value} -> {index}"),
                        &format!("{label}[{index}]"),
                    );
                }
            }
            _ => {}
        }
    }

    fn named(&mut self, name: &str, depth: usize, label: &str) {
        let shape = &self.layout.types[name].shape;
        if !is_container(shape) {
            return self.shape(shape, depth, label);
        }
        let kind = self.named.iter().position(|own| *own == name).unwrap_or_default();
        self.variables.insert(("problem".to_owned(), "jsonb"));
        self.code.line(format!("problem := {}(value{depth}, {kind});", self.call));
        self.code.open("IF problem IS NOT NULL THEN");
        self.code.line("RETURN problem;");
        self.code.close("END IF;");
    }

    /// Puts `expression` into the variable below the one at `depth`, and gives its name.
    fn assign(&mut self, depth: usize, expression: &str) -> String {
        let variable = format!("value{}", depth + 1);
        self.variables.insert((variable.clone(), "jsonb"));
        self.code.line(format!("{variable} := {expression};"));
        variable
    }

    fn inner(&mut self, shape: &Shape, depth: usize, expression: &str, label: &str) {
        self.assign(depth, expression);
        self.shape(shape, depth + 1, label);
    }

    fn fields(&mut self, fields: &[Field], depth: usize, label: &str) {
        let others =
            format!("value{depth} - {}::text[]", text_array(fields.iter().map(|field| &field.key)));
        self.code.open(format!("IF {others} <> '{{}}' THEN"));
        if self.is_open {
            let folded = text_array(fields.iter().map(|field| field.key.to_ascii_lowercase()));
            let respells = format!(
                "EXISTS (SELECT FROM jsonb_object_keys({others}) AS key WHERE lower(key COLLATE \"C\") = ANY ({folded}))"
            );
            self.refuse_if(&respells, label, "keys in canonical spelling");
        } else {
            self.code.line(give_up(&format!("{label}: expected only the keys that it has there")));
        }
        self.code.close("END IF;");
        for field in fields {
            let label = format!("{label}.{}", field.key);
            let variable = self.assign(depth, &format!("value{depth} -> {}", literal(&field.key)));
            self.code.open(format!("IF {variable} IS NOT NULL THEN"));
            self.shape(&field.shape, depth + 1, &label);
            if field.is_required() {
                self.code.branch("ELSE");
                self.code.line(give_up(&format!("{label}: expected this key")));
            }
            self.code.close("END IF;");
        }
    }

    fn variants(&mut self, shape: &Shape, variants: &[Variant], depth: usize, label: &str) {
        let value = format!("value{depth}");
        let plain =
            text_array(variants.iter().filter(|one| one.data.is_none()).map(|one| &one.name));
        self.code.open(format!("IF jsonb_typeof({value}) = 'string' AND {value} ?| {plain} THEN"));
        self.code.line("NULL;");
        for (name, data) in variants.iter().filter_map(|one| Some((&one.name, one.data.as_ref()?)))
        {
            let member = format!("{value} -> {}", literal(name));
            self.code.branch(format!(
                "ELSIF {member} IS NOT NULL AND {value} = jsonb_build_object({}, {member}) THEN",
                literal(name)
            ));
            self.inner(data, depth, &member, &format!("{label}.{name}"));
        }
        self.code.branch("ELSE");
        self.code.line(give_up(&format!("{label}: expected {}", shape.expected())));
        self.code.close("END IF;");
    }

    fn union(&mut self, shape: &Shape, union: &Union, depth: usize, label: &str) {
        self.code.open(format!("CASE value{depth} ->> {}", literal(&union.tag)));
        for (variant, case) in union.cases() {
            self.code.branch(format!("WHEN {} THEN", literal(&variant.name)));
            self.shape(case, depth, label);
        }
        self.code.branch("ELSE");
        self.code.line(give_up(&format!("{label}: expected {}", shape.expected())));
        self.code.close("END CASE;");
    }

    fn map(&mut self, key: &Shape, inner: &Shape, depth: usize, label: &str) {
        let (name, label) = (format!("key{depth}"), format!("{label}[*]"));
        self.variables.insert((name.clone(), "text"));
        self.code.open(format!("FOR {name} IN SELECT jsonb_object_keys(value{depth}) LOOP"));
        match self.layout.resolve(key) {
            Shape::Integer(range) => {
                let number = format!(
                    "{}items_integer(to_jsonb({name}), {}, {})",
                    self.schema,
                    range.start(),
                    range.end()
                );
                self.refuse_if(
                    &format!("{number} IS NULL"),
                    &label,
                    &format!("a key that is {}", self.layout.expected(key)),
                );
            }
            key => self.inner(key, depth, &format!("to_jsonb({name})"), &label),
        }
        self.inner(inner, depth, &format!("value{depth} -> {name}"), &label);
        self.code.close("END LOOP;");
    }

    fn refuse_if(&mut self, condition: &str, label: &str, expected: &str) {
        self.code.open(format!("IF {condition} THEN"));
        self.code.line(give_up(&format!("{label}: expected {expected}")));
        self.code.close("END IF;");
    }
}

fn within(count: &str, length: Length) -> String {
    match (length.min, length.max) {
        (0, None) => "true".to_owned(),
        (min, None) => format!("{count} >= {min}"),
        (min, Some(max)) => format!("{count} BETWEEN {min} AND {max}"),
    }
}
