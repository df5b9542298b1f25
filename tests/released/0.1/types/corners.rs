//! Modules for what the shared ones do not reach: defaults, names that C# code could trip over,
//! foreign schemas and hooks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::convert::Infallible;

use item_core::unreal::Guid;
use item_core::{Decimal, Handle, ItemData, Registry, StateModule, Tag};
use item_tests::types::{Colour, Effect, Element, Gem, Level};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Two builds, of which the second has a hook.
pub fn builds() -> [Registry; 2] {
    let common = || Registry::builder().module::<Preset>().module::<Clashes>().module::<Ruled>();
    [common().module::<Plain>().build().unwrap(), common().module::<Hooked>().build().unwrap()]
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(default, register = false)]
struct Preset {
    element: i64,
    other: Element,
    huge: u64,
    single: f32,
    price: Decimal,
    tag: Option<Tag>,
    guid: Option<Guid>,
    level: Level,
    effects: Vec<Effect>,
    by_handle: BTreeMap<Handle, Gem>,
    by_element: BTreeMap<i8, Option<Element>>,
    #[item(foreign)]
    serialization: Colour,
}

impl Default for Preset {
    fn default() -> Preset {
        let burn = Effect::Burn { element: Element::Ice, turns: 1 };
        Preset {
            element: i64::MIN,
            other: Element::Air,
            huge: u64::MAX,
            single: f32::MIN,
            price: "-0.000001".parse().unwrap(),
            tag: "A.b".parse().ok(),
            guid: "0123456789ABCDEF0123456789ABCDEF".parse().ok(),
            level: Level(7),
            effects: vec![Effect::Nothing, Effect::All(vec![Effect::Heal(1), burn])],
            by_handle: [("7".parse().unwrap(), Gem::default())].into(),
            by_element: [(-1, None), (1, Some(Element::Fire))].into(),
            serialization: Colour { rgb: (1, 2, 3), alpha: None, name: "\"\"\"".to_owned() },
        }
    }
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "ModuleList", register = false)]
struct Clashes {
    shape: Shape,
    system: System,
    value: Count,
    tree: Tree,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
enum Shape {
    Equals,
    Gem(Gem),
    Tag(Tag),
    Value { gem: Gem, tag: Option<Tag>, clone: u8 },
    Boxed(Box<Shape>),
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct System(Option<Guid>);

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(name = "Value")]
struct Count(u8);

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Tree {
    #[item(default = vec![Tree { children: vec![] }])]
    children: Vec<Tree>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false)]
struct Ruled {
    #[item(foreign)]
    value: Rules,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Rules(Value);

impl JsonSchema for Rules {
    fn schema_name() -> Cow<'static, str> {
        "Rules".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [
            {"type": "string", "pattern": "^[\\w$]\\d*$", "minLength": 2, "maxLength": 3},
            {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 20, "multipleOf": 0.5,
             "not": {"const": 2}},
            {"type": "array", "items": [{"enum": [1, null]}], "additionalItems": {"type": "boolean"},
             "contains": {"const": true}, "uniqueItems": true, "maxItems": 3},
            {"type": "object", "propertyNames": {"type": "string", "maxLength": 2},
             "properties": {"a": {"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 2}]}},
             "patternProperties": {"^x": {"if": {"type": "string"}, "then": {"const": "x"}, "else": false}},
             "additionalProperties": generator.subschema_for::<Rules>(),
             "dependencies": {"b": ["a"]}, "minProperties": 1},
        ]})
    }
}

/// Values on both sides of each rule.
pub const RULED: &str = r#""a1" "$1" "a" "a123" "a1\n" "a٣" "é1" 0 0.5 0.7 2.0 19.5 20 [1,true] [1.0,true]
    [2,true] [null,false] [1,true,true] [1,true,0] [] {} {"a":1} {"a":2} {"a":2.5} {"a":0.5} {"x1":"x"}
    {"x1":"y"} {"x1":1} {"abc":1} {"b":1} {"a":1,"b":1} {"c":{"c":"a1"}} {"c":{"c":"a"}} true null"#;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "Hooked", register = false)]
struct Plain {}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, register = false, migrate(to = 2, with = rework))]
struct Hooked {}

fn rework(data: Value) -> Result<Value, Infallible> {
    Ok(data)
}
