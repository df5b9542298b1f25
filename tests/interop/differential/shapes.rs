//! Random shapes, and random changes to them with their steps.

use item_model::{
    Field, Integers, Json, Layout, Length, Millionths, Pattern, Precision, Shape, Text, Union,
    Variant,
};
use item_schema::testing::Sampler;
use serde_json::{Value, json};

/// SplitMix64, and a counter for names.
pub struct Dice {
    state: u64,
    names: usize,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { state: seed, names: 0 }
    }

    pub fn seed(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.seed() % count as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn value(&mut self, shape: &Shape) -> Json {
        let layout = Layout { root: shape.clone(), types: Default::default() };
        Sampler::random(&layout, self.seed()).value(&layout.root).unwrap()
    }

    fn variants(&mut self) -> Vec<Variant> {
        (0..2 + self.below(2)).map(|_| Variant::new(self.name("Case"), "", None)).collect()
    }

    fn scalar(&mut self) -> Shape {
        match self.below(12) {
            0 => Shape::Bool,
            1 | 2 => Shape::integer(self.pick(&[0..=255, -128..=127, 0..=1, 0..=u32::MAX.into()])),
            3 => Shape::Integer(self.pick(&[
                Integers::from(0..=u64::MAX.into()),
                Integers::multiples(0..=100, 5),
                Integers::non_zero(-9..=9),
            ])),
            4 => Shape::Float(
                Precision::Single,
                self.pick(&[Precision::Single.range(), 0.0..=100.0]),
            ),
            5 => {
                Shape::Float(Precision::Double, self.pick(&[Precision::Double.range(), -1.0..=1.0]))
            }
            6 => decimal(1000),
            7 => Shape::String(self.pick(&[Length::ANY, Length { min: 1, max: Some(4) }]), None),
            8 => Shape::String(Length::ANY, Some(Pattern::new("^[a-z]+(-[0-9]{1,3})?$").unwrap())),
            9 => Shape::Enum(self.variants()),
            _ => Shape::Text(self.pick(Text::ALL)),
        }
    }

    fn key(&mut self) -> Shape {
        match self.below(4) {
            0 => Shape::ANY_STRING,
            1 => Shape::integer(0..=255),
            2 => Shape::Enum(self.variants()),
            _ => Shape::Text(self.pick(&[Text::Tag, Text::Tag, Text::Uuid, Text::Handle])),
        }
    }

    fn shape(&mut self, depth: usize) -> Shape {
        let Some(depth) = depth.checked_sub(1) else { return self.scalar() };
        match self.below(14) {
            0 => optional(self.shape(depth)),
            1 => Shape::List(self.shape(depth).into(), Length::ANY),
            2 => Shape::Set(self.scalar().into(), Length::ANY),
            3 => Shape::Map {
                key: self.key().into(),
                value: self.shape(depth).into(),
                length: Length::ANY,
            },
            4 | 5 => Shape::Struct(self.fields(depth)),
            6 => Shape::List(Shape::Struct(self.fields(depth)).into(), Length::ANY),
            7 => {
                let with_data = Variant::new(self.name("Case"), "", Some(self.shape(depth)));
                Shape::Enum([self.variants(), vec![with_data]].concat())
            }
            8 => {
                let cases = [Vec::new(), self.fields(depth)];
                let cases = cases.map(|fields| (self.name("Case"), String::new(), fields));
                Shape::Union(Union::new("kind", cases.into_iter()))
            }
            9 => Shape::tuple(vec![self.scalar(), self.shape(depth)]),
            _ => self.scalar(),
        }
    }

    fn field(&mut self, depth: usize) -> Field {
        let mut field = Field::new(&self.name("key"), self.shape(depth));
        match self.below(6) {
            0 => field.default = Some(self.value(&field.shape)),
            1 => field.omit_none = !matches!(field.shape, Shape::Option(_)),
            _ => {}
        }
        field
    }

    pub fn fields(&mut self, depth: usize) -> Vec<Field> {
        (0..1 + self.below(2 + depth)).map(|_| self.field(depth)).collect()
    }

    /// Changes one of these fields, or something inside one. `prefix` is their path with its dot. The check may refuse the result.
    pub fn edit(&mut self, fields: &mut Vec<Field>, prefix: &str, steps: &mut Vec<Value>) {
        let index = self.below(fields.len().max(1));
        let key = fields.get(index).map(|field| field.key.clone()).filter(|key| key != "kind");
        let path = format!("{prefix}{}", key.as_deref().unwrap_or_default());
        match if key.is_some() { self.below(14) } else { 0 } {
            0 => {
                let mut field = Field::new(&self.name("key"), self.shape(1));
                let value = self.value(&field.shape);
                match self.below(2) {
                    0 => field.default = Some(value),
                    _ => steps.push(json!({"op": "add", "path": format!("{prefix}{}", field.key), "value": value.to_value()})),
                }
                fields.push(field);
            }
            1 => {
                let mut step = json!({"op": "remove", "path": path});
                let removed = fields.remove(index);
                if self.below(3) > 0 {
                    step["restore"] = self.value(&removed.shape).to_value();
                }
                steps.push(step);
            }
            2 => {
                fields[index].key = self.name("key");
                steps.push(json!({"op": "rename", "from": path, "to": format!("{prefix}{}", fields[index].key)}));
            }
            3 => {
                let (outer, inner) = (self.name("key"), fields.remove(index));
                steps.push(json!({"op": "rename", "from": path, "to": format!("{prefix}{outer}.{}", inner.key)}));
                fields.push(Field::new(&outer, Shape::Struct(vec![inner])));
            }
            4 if !fields[index].shape.fields().is_empty() => {
                let Shape::Struct(inner) = &mut fields[index].shape else { return };
                let inner = inner.remove(0);
                steps.push(json!({"op": "rename", "from": format!("{path}.{}", inner.key), "to": format!("{prefix}{}", inner.key)}));
                fields.push(inner);
            }
            _ => {
                let field = &mut fields[index];
                self.change(&mut field.shape, &path, steps);
                // The old default may not fit any more.
                if field.default.take().is_some() {
                    let value = self.value(&field.shape);
                    steps.push(json!({"op": "add", "path": path, "value": value.to_value()}));
                }
            }
        }
    }

    /// Gives a conversion of times its unit and its rounding.
    fn counted(&mut self, mut step: Value) -> Value {
        step["unit"] = json!(self.pick(&["ns", "ms", "s", "min"]));
        step["round"] = json!(self.pick(&["nearest", "down", "up"]));
        step
    }

    fn change(&mut self, shape: &mut Shape, path: &str, steps: &mut Vec<Value>) {
        let convert = |to: &str| json!({"op": "convert", "path": path, "to": to});
        let scale = |by: f64| json!({"op": "scale", "path": path, "by": by});
        let with = |mut step: Value, key: &str, value: Value| {
            step[key] = value;
            step
        };
        let double = Shape::Float(Precision::Double, Precision::Double.range());
        let long = Shape::integer(i64::MIN.into()..=i64::MAX.into());
        let (changed, step) = match (self.below(12), &mut *shape) {
            (0, old) => (optional(old.clone()), None),
            (1, old) => (Shape::List(old.clone().into(), Length::ANY), Some(convert("list"))),
            (_, Shape::Option(inner)) => return self.change(inner, path, steps),
            (_, Shape::Struct(fields)) => return self.edit(fields, &format!("{path}."), steps),
            (2..8, Shape::Set(inner, _)) => (Shape::List(inner.clone(), Length::ANY), None),
            (_, Shape::List(inner, _) | Shape::Set(inner, _)) => {
                return self.change(inner, &format!("{path}[]"), steps);
            }
            (2..7, Shape::Map { key, .. }) => return **key = Shape::ANY_STRING,
            (_, Shape::Map { value, .. }) => {
                return self.change(value, &format!("{path}[*]"), steps);
            }
            (_, Shape::Tuple(positions)) => {
                return self.change(&mut positions[0], path, &mut Vec::new());
            }
            (_, Shape::Union(union)) => {
                let Some(Shape::Struct(fields)) = &mut union.variants[1].data else { return };
                return self.edit(fields, &format!("{path}."), steps);
            }
            (2..5, Shape::Enum(variants)) if variants[0].data.is_none() => {
                let old = variants.remove(0).name;
                if self.below(2) == 0 || variants.first().is_none_or(|next| next.data.is_some()) {
                    variants.insert(0, Variant::new(self.name("Case"), "", None));
                }
                return steps.push(
                    json!({"op": "replace", "path": path, "old": old, "new": variants[0].name}),
                );
            }
            (5..7, Shape::Enum(variants)) => {
                return variants.insert(0, Variant::new(self.name("Case"), "", None));
            }
            (_, Shape::Enum(variants)) => match variants.last_mut() {
                Some(Variant { name, data: Some(data), .. }) => {
                    return self.change(data, &format!("{path}.{name}"), steps);
                }
                _ => (Shape::ANY_STRING, None),
            },
            (2..7, Shape::Bool) => (Shape::integer(0..=255), Some(convert("integer"))),
            (2, Shape::Integer(_)) => (self.pick(&[long, double, decimal(1_000_000)]), None),
            (3, Shape::Integer(_)) => {
                (Shape::Bool, Some(with(convert("boolean"), "otherwise", json!(true))))
            }
            (4, Shape::Integer(_)) => {
                (Shape::Float(Precision::Single, Precision::Single.range()), Some(scale(0.5)))
            }
            (5, Shape::Integer(_)) => {
                (decimal(1_000_000), Some(with(scale(1.0), "per", json!(100))))
            }
            (6, Shape::Integer(_)) => {
                return steps.push(json!({"op": "replace", "path": path, "old": 1, "new": 0}));
            }
            (7..9, Shape::Integer(_)) => (long, Some(scale(1000.0))),
            (9..11, Shape::Integer(_)) | (5, Shape::Float(..) | Shape::Decimal(..)) => {
                let kind = self.pick(&[Text::Duration, Text::Timespan, Text::Instant]);
                let step = self.counted(convert(&kind.name().to_lowercase()));
                (Shape::Text(kind), Some(with(step, "otherwise", json!((kind.rule().sample)(0)))))
            }
            (2..10, Shape::Text(Text::Duration | Text::Timespan | Text::Instant)) => {
                (long, Some(with(self.counted(convert("integer")), "otherwise", json!(0))))
            }
            (5..10, Shape::Text(Text::Tag)) => (Shape::Text(Text::Name), Some(convert("name"))),
            (5..10, Shape::Text(Text::Name)) => {
                (Shape::Text(Text::Tag), Some(with(convert("tag"), "otherwise", json!("None"))))
            }
            (2..6, Shape::Float(..) | Shape::Decimal(..)) => (double, None),
            (6..8, Shape::Float(..) | Shape::Decimal(..)) => {
                (double, Some(scale(self.pick(&[0.1, 3.0]))))
            }
            (8..10, Shape::Float(..) | Shape::Decimal(..)) => (
                long,
                Some(with(scale(100.0), "round", json!(self.pick(&["nearest", "down", "up"])))),
            ),
            (_, Shape::Bool | Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..)) => {
                (Shape::ANY_STRING, Some(convert("string")))
            }
            (2..5, Shape::String(..) | Shape::Text(_)) => {
                (long, Some(with(convert("integer"), "otherwise", json!(0))))
            }
            _ => (Shape::ANY_STRING, None),
        };
        *shape = changed;
        steps.extend(step);
    }
}

fn optional(shape: Shape) -> Shape {
    if matches!(shape, Shape::Option(_)) { shape } else { Shape::Option(shape.into()) }
}

fn decimal(bound: i64) -> Shape {
    let [min, max] = [-bound, bound].map(|end| Millionths::new(end * 1_000_000).unwrap());
    Shape::Decimal(min..=max, None)
}
