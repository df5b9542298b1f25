//! The releases of one module and of those that are split off it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use item_model::{Envelope, Field, Json, Layout, NamedType, SchemaWriter, Shape, Union};
use item_schema::Contract;
use item_schema::testing::Sampler;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::shapes::Dice;

#[derive(Clone)]
pub struct Version {
    pub name: String,
    pub number: u8,
    pub fields: Vec<Field>,
    /// From the version before.
    pub steps: Vec<Value>,
}

/// The name of the one foreign type that a version can have, as the shape of a field.
const RAW: &str = "item.foreign.raw.Odd";

impl Version {
    pub fn layout(&self) -> Layout {
        let mut root = NamedType { docs: String::new(), shape: Shape::Struct(self.fields.clone()) };
        default_to_null(&mut root.shape);
        let mut types = BTreeMap::new();
        if let Shape::Struct(fields) = &mut root.shape
            && let Some(field) =
                fields.iter_mut().find(|field| matches!(field.shape, Shape::Foreign(_)))
        {
            let shape = std::mem::replace(&mut field.shape, Shape::Named(RAW.to_owned()));
            types.insert(RAW.to_owned(), NamedType { docs: String::new(), shape });
        }
        types.insert(self.name.clone(), root);
        Layout { root: Shape::Named(self.name.clone()), types }
    }

    pub fn entry(&self, data: Json) -> Json {
        Envelope::seal(&self.name, self.number, data, Vec::new())
    }

    fn write(&self, folder: &Path) {
        let (folder, layout) = (folder.join("modules").join(&self.name), self.layout());
        let mut writer = SchemaWriter::new(&layout, false, "");
        let mut schema = writer.root(Some(self.number));
        schema.set("definitions", Json::Object(writer.into_definitions().into_iter().collect()));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("v{}.schema.json", self.number)), schema.to_string())
            .unwrap();
        if self.number > 1 {
            let steps = json!({"steps": self.steps}).to_string();
            fs::write(folder.join(format!("v{}.migration.json", self.number)), steps).unwrap();
        }
    }
}

/// In a contract, an option that is missing is null.
fn default_to_null(shape: &mut Shape) {
    match shape {
        Shape::Struct(fields) => {
            for field in fields {
                if matches!(field.shape, Shape::Option(_)) {
                    field.default.get_or_insert(Json::Null);
                    field.omit_none = false;
                }
                default_to_null(&mut field.shape);
            }
        }
        Shape::Option(inner)
        | Shape::List(inner, _)
        | Shape::Set(inner, _)
        | Shape::Map { value: inner, .. } => default_to_null(inner),
        Shape::Tuple(positions) => positions.iter_mut().for_each(default_to_null),
        Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => {
            variants
                .iter_mut()
                .filter_map(|variant| variant.data.as_mut())
                .for_each(default_to_null);
        }
        _ => {}
    }
}

/// Each release has the module first, and then its parts.
#[derive(Clone)]
pub struct History {
    pub releases: Vec<Vec<Version>>,
    /// The release that lists go down to. It is not the last.
    pub older: usize,
}

impl History {
    /// Each of its changes passes the check.
    pub fn random(seed: u64) -> History {
        let (mut dice, name) = (Dice::new(seed), format!("M{seed}"));
        let first = Version { name, number: 1, fields: dice.fields(2), steps: Vec::new() };
        let (mut history, length) =
            (History { releases: vec![vec![first]], older: 0 }, 2 + dice.below(3));
        let mut released = history.contract().unwrap();
        while history.releases.len() < length {
            history.releases.push(next(history.newest(), &mut dice));
            match history.contract().filter(|contract| !contract.check(&released).is_breaking()) {
                Some(contract) => released = contract,
                None => drop(history.releases.pop()),
            }
        }
        history.older = dice.below(length - 1);
        history
    }

    pub fn newest(&self) -> &[Version] {
        self.releases.last().unwrap()
    }

    /// Writes the releases up to this one.
    pub fn write(&self, folder: &Path, release: usize) {
        self.releases[..=release].iter().flatten().for_each(|version| version.write(folder));
    }

    fn contract(&self) -> Option<Contract> {
        let folder = TempDir::new().unwrap();
        self.write(folder.path(), self.releases.len() - 1);
        Contract::read(folder).ok()
    }

    /// A valid list that this release could save. It may lack a part.
    pub fn sample(&self, release: usize, dice: &mut Dice) -> Json {
        let entries = self.releases[release].iter().enumerate().filter_map(|(index, version)| {
            let layout = version.layout();
            let data = Sampler::random(&layout, dice.seed()).value(&layout.root).unwrap();
            (index == 0 || dice.below(4) > 0).then(|| version.entry(data))
        });
        Json::array(entries)
    }
}

/// The module always gets a new version, and a part may.
fn next(release: &[Version], dice: &mut Dice) -> Vec<Version> {
    let (mut versions, mut parts) = (release.to_vec(), Vec::new());
    for (index, version) in versions.iter_mut().enumerate() {
        if index > 0 && dice.below(2) == 0 {
            continue;
        }
        (version.number, version.steps) = (version.number + 1, Vec::new());
        if dice.below(8) == 0 {
            version.steps.push(json!({"op": "was", "name": version.name}));
            version.name.push('R');
        }
        (0..1 + dice.below(3)).for_each(|_| dice.edit(&mut version.fields, "", &mut version.steps));

        let inner = |field: &Field| match &field.shape {
            Shape::Option(inner) => inner.fields().to_vec(),
            shape => shape.fields().to_vec(),
        };
        let place = version.fields.iter().position(|field| !inner(field).is_empty());
        if let Some(place) = place.filter(|_| dice.below(3) == 0) {
            let (field, name) =
                (version.fields.remove(place), format!("{}P{}", version.name, version.number));
            version.steps.push(json!({"op": "split", "path": field.key, "into": name}));
            parts.push(Version { name, number: 1, fields: inner(&field), steps: Vec::new() });
        }
    }
    [versions, parts].concat()
}
