//! Types, as the generator sees them. It shares nothing with the library's own model.

use std::ops::Range;

#[derive(Clone)]
pub struct Module {
    pub name: String,
    pub root: Record,
    /// The steps to version 2, then those to 3, each as it is written in the attribute.
    pub migrations: Vec<Vec<String>>,
}

#[derive(Clone)]
pub struct Record {
    pub id: usize,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub key: String,
    pub ty: Type,
    pub has_default: bool,
    pub limits: &'static str,
}

#[derive(Clone)]
pub enum Type {
    Leaf(Leaf),
    Option(Box<Type>),
    List(Box<Type>),
    /// Written as in `Box<@>`, with `@` for the inner type.
    Other(&'static str, Box<Type>),
    Record(Record),
    Names(usize, Vec<String>),
    /// An enum with data, which also holds itself.
    Choice(usize, Box<Type>),
    Newtype(usize, Box<Type>),
}

/// A type, and one value of it in Rust and in JSON.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub rust: &'static str,
    pub value: &'static str,
    pub json: &'static str,
}

const fn leaf(rust: &'static str, value: &'static str, json: &'static str) -> Leaf {
    Leaf { rust, value, json }
}

const PARSED: &str = "\"D\".parse().unwrap()";

pub const LEAVES: &[Leaf] = &[
    leaf("bool", "true", "true"),
    leaf("u8", "7", "7"),
    leaf("i32", "7", "7"),
    leaf("i64", "7", "7"),
    leaf("u64", "7", "7"),
    leaf("f32", "0.25", "0.25"),
    leaf("f64", "0.25", "0.25"),
    leaf("Decimal", "Decimal::from(7)", "7"),
    leaf("String", r#"String::from("it's $$ \\ -- \"")"#, r#""it's $$ \\ -- \"""#),
    leaf("Tag", PARSED, "\"D\""),
    leaf("TagSet", "TagSet::new()", "[]"),
    leaf("Handle", "Handle::new(7).unwrap()", "\"7\""),
    leaf("DefinitionId", PARSED, "\"D\""),
    leaf("GameplayTag", PARSED, r#"{"tagName": "D"}"#),
    leaf("GameplayTagContainer", "Default::default()", r#"{"gameplayTags": []}"#),
    leaf("SoftObjectPath", PARSED, "\"D\""),
    leaf("Guid", "Default::default()", "\"00000000000000000000000000000000\""),
    leaf("Vector", "Default::default()", r#"{"x": 0, "y": 0, "z": 0}"#),
    leaf("BTreeSet<i16>", "Default::default()", "[]"),
    leaf("std::time::SystemTime", "std::time::UNIX_EPOCH", r#""1970-01-01T00:00:00Z""#),
    leaf("BTreeSet<std::time::Duration>", "Default::default()", "[]"),
    leaf("crate::Charm", "crate::Charm::Spent", r#"{"kind": "Spent"}"#),
];

pub const FOREIGN: Leaf =
    leaf("crate::Tint", "crate::Tint { name: String::new() }", r#"{"name": ""}"#);

const WRAPPERS: &[&str] = &[
    "Box<@>",
    "[@; 2]",
    "(Uuid, @)",
    "BTreeMap<String, @>",
    "BTreeMap<i8, @>",
    "BTreeMap<Tag, @>",
];

pub struct Maker {
    pub rng: fastrand::Rng,
    count: usize,
    pub replaced: std::collections::HashSet<String>,
    /// These go round, so that every one occurs.
    leaves: usize,
    wrappers: usize,
}

impl Maker {
    pub fn new(seed: u64) -> Maker {
        Maker {
            rng: fastrand::Rng::with_seed(seed),
            count: 0,
            replaced: Default::default(),
            leaves: 0,
            wrappers: 0,
        }
    }

    pub fn id(&mut self) -> usize {
        self.count += 1;
        self.count
    }

    pub fn key(&mut self) -> String {
        let stem = ["key", "someKey", "it's", "$$ -- /*", "é\\\"", "class"]
            [self.rng.usize(..12).saturating_sub(6)];
        format!("{stem}{}", self.id())
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    /// A struct with structs inside it to that depth.
    pub fn record(&mut self, depth: usize, count: Range<usize>) -> Record {
        let mut fields: Vec<Field> = (0..self.rng.usize(count)).map(|_| self.field()).collect();
        for _ in 0..depth - 1 {
            let inner = Box::new(Type::Record(self.record(depth - 1, 2..4)));
            let ty = match self.rng.u32(..7) {
                0 => Type::Option(inner),
                1 | 2 => Type::List(inner),
                3 => Type::List(Type::List(inner).into()),
                _ => *inner,
            };
            fields.push(Field { key: self.key(), ty, has_default: self.one_in(3), limits: "" });
        }
        Record { id: self.id(), fields }
    }

    pub fn field(&mut self) -> Field {
        let ty = match self.rng.u32(..24) {
            0..3 => Type::Option(self.simple().into()),
            3..5 => Type::List(self.simple().into()),
            5..8 => {
                self.wrappers += 1;
                Type::Other(WRAPPERS[self.wrappers % WRAPPERS.len()], self.simple().into())
            }
            8 => Type::Choice(self.id(), self.simple().into()),
            9 => Type::Newtype(self.id(), self.simple().into()),
            10 if self.one_in(2) => Type::Leaf(FOREIGN),
            _ => self.simple(),
        };
        Field { key: self.key(), ty, has_default: self.one_in(3), limits: "" }
    }

    pub fn simple(&mut self) -> Type {
        if self.one_in(4) {
            return Type::Names(self.id(), (0..3).map(|_| format!("V{}", self.id())).collect());
        }
        self.leaves += 1;
        Type::Leaf(LEAVES[self.leaves % LEAVES.len()])
    }
}

impl Field {
    pub fn is_optional(&self) -> bool {
        self.has_default || matches!(self.ty, Type::Option(_))
    }
}
