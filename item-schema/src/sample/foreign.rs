//! Guesses values for a foreign schema, which has no shape.

use item_model::{Json, Length, Pattern, Precision, Shape, referent};

use super::{Sampler, TRIES};
use crate::compile::ValueSchema;

const TYPES: [&str; 7] = ["null", "string", "integer", "number", "boolean", "object", "array"];

impl<'a> Sampler<'a> {
    /// The first guess that the schema allows, or else the last one.
    pub(super) fn foreign(&mut self, shape: &Shape, schema: &'a Json) -> Json {
        let (was_random, layout, mut value) = (self.is_random, self.layout, Json::Null);
        for _ in 0..TRIES {
            value = self.guess(vec![schema], 0);
            if self
                .schemas
                .entry(schema)
                .or_insert_with(|| ValueSchema::new(layout, shape))
                .passes(&value)
            {
                break;
            }
            self.is_random = true;
        }
        self.is_random = was_random;
        value
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.choose(options.len().max(1))).copied()
    }

    /// Adds the schemas that a value also has to pass, with one branch of each choice.
    fn spread(&mut self, schemas: &mut Vec<&'a Json>) {
        let mut next = 0;
        while let Some(&schema) = schemas.get(next).filter(|_| next < TRIES) {
            let listed = |keyword| schema.get(keyword).map_or(&[][..], Json::elements).iter();
            let name = schema.get("$ref").and_then(Json::as_str).and_then(referent);
            if let Some(Shape::Foreign(target)) =
                name.and_then(|name| Some(&self.layout.types.get(&name)?.shape))
            {
                schemas.push(target);
            }
            schemas.extend(listed("allOf"));
            schemas.extend(self.one_of(&Vec::from_iter(listed("oneOf"))));
            // schemars puts `null` last, and it is the one value that ends a recursion.
            schemas.extend(self.one_of(&Vec::from_iter(listed("anyOf").rev())));
            let branch = [&["if", "then"][..], &["else"]][self.choose(2)];
            schemas.extend(branch.iter().filter_map(|keyword| schema.get(keyword)));
            next += 1;
        }
    }

    fn guess(&mut self, mut schemas: Vec<&'a Json>, depth: usize) -> Json {
        self.values_left = self.values_left.saturating_sub(1);
        self.spread(&mut schemas);
        let all =
            |keyword: &'static str| schemas.iter().filter_map(move |schema| schema.get(keyword));
        let elements = |keyword| all(keyword).flat_map(Json::elements);
        let given =
            all("const").chain(elements("enum")).chain(elements("examples")).chain(all("default"));
        if let Some(value) = self.one_of(&Vec::from_iter(given)) {
            return value.clone();
        } else if depth > 32 || self.values_left == 0 {
            return Json::Null;
        }
        let least = |keyword| {
            all(keyword).filter_map(Json::as_integer).max().unwrap_or(0).min(1024) as usize
        };
        let types =
            all("type").chain(elements("type")).filter_map(Json::as_str).collect::<Vec<_>>();
        match self.one_of(&types).or_else(|| self.one_of(&TYPES)) {
            Some("boolean") => (self.choose(2) == 0).into(),
            Some("string") => {
                let max =
                    all("maxLength").filter_map(|max| max.as_integer()?.try_into().ok()).min();
                let length = Length {
                    min: least("minLength"),
                    max: max.map(|max: usize| max.max(least("minLength"))),
                };
                let text =
                    match all("pattern").find_map(|source| Pattern::new(source.as_str()?).ok()) {
                        Some(pattern) => self.matching(&pattern, length),
                        None => self.string(length),
                    };
                text.unwrap_or_default().into()
            }
            Some(name @ ("integer" | "number")) => {
                let number = |keyword| {
                    all(keyword).next().map(|json| Precision::Double.parse(&json.to_string()))
                };
                let step = number("multipleOf").unwrap_or(if name == "number" { 0.5 } else { 1.0 });
                let min = number("minimum").or(number("exclusiveMinimum")).unwrap_or(f64::MIN);
                let max = number("maximum").or(number("exclusiveMaximum")).unwrap_or(f64::MAX);
                let steps =
                    (0_f64.max(min).min(max) / step).ceil() + [0.0, 1.0, -1.0, 2.0][self.choose(4)];
                Json::parse(&(steps * step + 0.0).to_string()).unwrap_or_default()
            }
            Some("array") => {
                let count = least("minItems").max(all("contains").count()).max(self.choose(2));
                Json::array((0..count).map(|index| {
                    let items =
                        all("items").map(|items| items.elements().get(index).unwrap_or(items));
                    self.guess(items.chain(all("contains")).collect(), depth + 1)
                }))
            }
            Some("object") => {
                let named = all("properties").flat_map(Json::members).map(|(key, _)| key.clone());
                let spare = named.chain((0..).map(|number| format!("key{number}")));
                let required: Vec<String> =
                    elements("required").filter_map(|key| Some(key.as_str()?.to_owned())).collect();
                let (wanted, mut object) =
                    (least("minProperties").max(self.choose(2)), Json::object([]));
                for (index, key) in required.iter().cloned().chain(spare).enumerate() {
                    if index >= required.len() && object.members().len() >= wanted {
                        break;
                    }
                    let own = |schema: &&'a Json| {
                        schema
                            .get("properties")
                            .and_then(|all| all.get(&key))
                            .or(schema.get("additionalProperties"))
                    };
                    let value = self.guess(schemas.iter().filter_map(own).collect(), depth + 1);
                    object.set(&key, value);
                }
                object
            }
            _ => Json::Null,
        }
    }
}
