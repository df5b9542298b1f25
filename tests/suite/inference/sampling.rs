//! Random rows of a known contract, some of them damaged.

use std::path::Path;

use item_model::{Envelope, Json, Layout, Shape};
use item_schema::{Contract, Validator};

pub struct Dice(pub u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % end
    }

    fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }

    fn value(&mut self, layout: &Layout, shape: &Shape) -> Json {
        match layout.resolve(shape) {
            Shape::Bool => (self.below(2) == 0).into(),
            Shape::Integer(range) => {
                let least = *range.start().max(&0);
                Json::integer((least + self.below(100) as i128).min(*range.end()))
            }
            Shape::Float(_, range) => {
                let number = (self.below(800) as f64 / 8.0).clamp(*range.start(), *range.end());
                Json::Number(number.to_string())
            }
            Shape::String(..) => format!("text{}", self.below(10_000)).into(),
            Shape::Text(text) => (text.rule().sample)(self.below(10_000)).into(),
            Shape::Option(_) if self.below(3) == 0 => Json::Null,
            Shape::Option(inner) => self.value(layout, inner),
            Shape::List(inner, length) | Shape::Set(inner, length) => {
                let count = (length.min + self.below(3)).min(length.max.unwrap_or(usize::MAX));
                Json::array((0..count).map(|_| self.value(layout, inner)))
            }
            Shape::Map { key, value, .. } => {
                let mut map = Json::object([]);
                for _ in 0..self.below(4) {
                    map.set(
                        self.value(layout, key).to_string().trim_matches('"'),
                        self.value(layout, value),
                    );
                }
                map
            }
            Shape::Struct(fields) => Json::object(fields.iter().filter_map(|field| {
                let is_there = !field.omit_none || self.below(2) == 0;
                is_there.then(|| (field.key.as_str(), self.value(layout, &field.shape)))
            })),
            Shape::Enum(variants) => {
                let variant = self.pick(variants);
                match &variant.data {
                    Some(data) => Json::object([(variant.name.as_str(), self.value(layout, data))]),
                    None => variant.name.as_str().into(),
                }
            }
            other => panic!("no sample of {other:?}"),
        }
    }

    /// Spoils a key or a value somewhere in `json`, in a way that needs no bound to be seen.
    fn damage(&mut self, json: &mut Json) {
        match json {
            Json::Array(all) if !all.is_empty() && self.below(8) > 0 => {
                let index = self.below(all.len());
                self.damage(&mut all[index]);
            }
            Json::Object(all) if !all.is_empty() => {
                let index = self.below(all.len());
                match self.below(12) {
                    0 => all[index].0.push('x'),
                    1 => drop(all.remove(index)),
                    2 => all.push(("debug".to_owned(), true.into())),
                    _ => self.damage(&mut all[index].1),
                }
            }
            Json::String(text) if self.below(2) == 0 => text.push_str(" ?"),
            _ => *json = self.pick(&[Json::Null, "n/a ".into(), Json::array([true])]).clone(),
        }
    }
}

/// Rows of the contract in `folder`. It refuses every hundredth, and no other.
pub fn dump(folder: &Path, rows: usize, dice: &mut Dice) -> Vec<String> {
    let contract = Contract::read(folder).unwrap();
    let has =
        |name, version| folder.join(format!("modules/{name}/v{version}.schema.json")).exists();
    let versions = contract.modules().flat_map(|name| {
        let numbers = (1..).take_while(move |version| has(name, *version));
        numbers.map(move |version| (name, version, super::layout(folder, name, version)))
    });
    let (versions, validator) = (Vec::from_iter(versions), Validator::new(&contract));
    let mut lists = Vec::new();
    while lists.len() < rows {
        let (name, version, layout) = dice.pick(&versions);
        let data = dice.value(layout, &layout.root);
        let mut list = Json::array([Envelope::seal(name, *version, data, Vec::new())]);
        let is_valid = |text: &str| validator.validate_new(text).findings().next().is_none();
        if !is_valid(&list.to_string()) {
            continue;
        }
        let is_damaged = (lists.len() + 1).is_multiple_of(100);
        let text = match is_damaged.then(|| dice.below(10)) {
            None => list.to_string(),
            Some(0) => list.to_string().replace("}]", ""),
            Some(_) => {
                dice.damage(&mut list);
                list.to_string()
            }
        };
        lists.extend((is_valid(&text) != is_damaged).then_some(text));
    }
    lists
}
