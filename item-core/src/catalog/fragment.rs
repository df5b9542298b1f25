//! Reads one fragment of one definition, on top of what it inherits.

use crate::Mismatch;
use crate::codec::Context;
use crate::error::message_of;
use crate::holders::Typed;
use crate::json::{Json, Path, Segment};
use crate::migrate::{Migration, Step, Turn};
use crate::shape::{Layout, Shape, Text};
use crate::type_info::TypeInfo;
use crate::wire::{Note, NoteKind, Notes, VERSION_KEY, take_version};

/// A fragment type, from a derive or from a schema file.
pub struct FragmentType<'a> {
    pub(super) name: &'a str,
    version: u8,
    layout: &'a Layout,
    migrations: &'a [Migration],
    /// Only the game can make values.
    info: Option<&'static TypeInfo>,
    /// Whether the strict reader alone checks all that a file must get right.
    reads_fast: bool,
}

/// What is wrong inside a fragment.
pub(super) struct Fault {
    pub path: Path,
    pub cause: Cause,
}

pub(super) enum Cause {
    /// With the keys that there are.
    UnknownKey(Vec<String>),
    Other(String),
}

impl Fault {
    fn new(path: &Path, expected: &str, found: &str) -> Fault {
        Fault {
            path: path.clone(),
            cause: Cause::Other(Mismatch::new(&Path::default(), expected, found).to_string()),
        }
    }
}

impl<'a> FragmentType<'a> {
    pub fn new(
        name: &'a str,
        version: u8,
        layout: &'a Layout,
        migrations: &'a [Migration],
    ) -> FragmentType<'a> {
        FragmentType { name, version, layout, migrations, info: None, reads_fast: false }
    }

    pub(super) fn of(info: &'static TypeInfo) -> FragmentType<'static> {
        let described = info.described();
        let layout = &described.layout;
        let reads_fast =
            described.reads_fast && !layout.types.values().any(|named| holds_ids(&named.shape));
        FragmentType {
            info: Some(info),
            reads_fast,
            ..FragmentType::new(info.name, info.version, layout, &described.migrations)
        }
    }

    /// The value, if the text is canonical and all is well.
    pub(super) fn read_fast(&self, text: &str, inherited: Option<&Json>) -> Option<Typed> {
        let read = |text: &str| self.read(text, self.version).ok()?;
        match inherited {
            _ if !self.reads_fast => None,
            None => read(text),
            Some(inherited) => read(&self.merged(inherited, Json::parse(text).ok()?).to_string()),
        }
    }

    /// What one definition says, in canonical spelling at the newest version, and the version that
    /// it was written at. It may lack keys. `None` if it takes a hook that only the game has.
    pub(super) fn layer(
        &self,
        mut data: Json,
        is_override: bool,
    ) -> Result<Option<(Json, u8)>, Vec<Fault>> {
        let mut notes = Notes::default();
        let version = match &mut data {
            Json::Object(members)
                if members.iter().any(|(key, _)| key.eq_ignore_ascii_case(VERSION_KEY)) =>
            {
                notes.under(VERSION_KEY, |notes| take_version(members, notes))
            }
            _ => None,
        };
        let version = version.unwrap_or(self.version.into());
        let Some(version) = u8::try_from(version).ok().filter(|version| *version <= self.version)
        else {
            let expected = format!("a version up to {}", self.version);
            return Err(vec![Fault::new(&Path::key(VERSION_KEY), &expected, &version.to_string())]);
        };
        let later = self.migrations.iter().filter(|migration| migration.to > version);
        if later.clone().count() < usize::from(self.version - version) {
            return Ok(None);
        }
        for step in later.flat_map(|migration| &migration.steps) {
            match step {
                Step::Hook { hook: None, .. } => return Ok(None),
                // The inherited data has this key, and its value must not be hidden.
                Step::Add { path, .. } if is_override && !path.0.contains(&Turn::Each) => {}
                step => step.apply(&mut data).map_err(|stuck| {
                    vec![Fault::new(&stuck.path, &stuck.expected, &stuck.found)]
                })?,
            }
        }
        self.layout.mend(&self.layout.root, &mut data, &mut notes);
        // A definition that extends this one may still add the keys that are missing.
        let is_wrong = |note: &&Note| matches!(note.kind, NoteKind::Fault | NoteKind::UnknownKey);
        let faults: Vec<Fault> =
            notes.iter().filter(is_wrong).map(|note| self.fault(note)).collect();
        if faults.is_empty() { Ok(Some((data, version))) } else { Err(faults) }
    }

    pub(super) fn merged(&self, inherited: &Json, own: Json) -> Json {
        let mut merged = inherited.clone();
        self.merge(&self.layout.root, &mut merged, own);
        merged
    }

    /// Structs and maps are overridden key by key, and anything else as a whole.
    fn merge(&self, shape: &'a Shape, base: &mut Json, own: Json) {
        let shape = self.through_options(shape);
        match (base, own) {
            (Json::Object(base), Json::Object(own))
                if matches!(shape, Shape::Struct(_) | Shape::Map { .. }) =>
            {
                let ignores_case =
                    matches!(shape, Shape::Map { key, .. } if **key == Shape::Text(Text::Tag));
                let inherited = base.len();
                for (key, value) in own {
                    let is_same = |other: &str| {
                        other == key || ignores_case && other.eq_ignore_ascii_case(&key)
                    };
                    let slot = base[..inherited].iter_mut().find(|(other, _)| is_same(other));
                    match slot.zip(self.child(shape, &Segment::Key(key.clone()))) {
                        Some(((_, slot), shape)) => self.merge(shape, slot, value),
                        None => base.push((key, value)),
                    }
                }
            }
            (base, own) => *base = own,
        }
    }

    /// The value of data that is now whole. `None` without the game's types.
    pub(super) fn finish(
        &self,
        data: &Json,
        from_version: u8,
    ) -> Result<Option<Typed>, Vec<Fault>> {
        let (mut data, mut notes) = (data.clone(), Notes::default());
        self.layout.mend(&self.layout.root, &mut data, &mut notes);
        if notes.first_fatal().is_some() {
            return Err(notes
                .iter()
                .filter(|note| note.is_fatal())
                .map(|note| self.fault(note))
                .collect());
        }
        self.read(&data.to_string(), from_version).map_err(|(path, error)| {
            vec![Fault::new(
                &path,
                "a value of the field's type",
                &format!("one that it refuses: {}", message_of(&error)),
            )]
        })
    }

    fn read(
        &self,
        text: &str,
        from_version: u8,
    ) -> Result<Option<Typed>, (Path, serde_json::Error)> {
        let (Some(info), cx) = (self.info, Context::new()) else { return Ok(None) };
        let value = (info.read)(&mut serde_json::Deserializer::from_str(text), &cx);
        let mut typed = Typed::new(info, value.map_err(|error| (cx.into_path(), error))?);
        typed.after_load(from_version);
        Ok(Some(typed))
    }

    fn fault(&self, note: &Note) -> Fault {
        if note.kind != NoteKind::UnknownKey {
            return Fault::new(&note.path, &note.expected, &note.found);
        }
        let way = &note.path.0[..note.path.0.len() - 1];
        let parent =
            way.iter().try_fold(&self.layout.root, |shape, segment| self.child(shape, segment));
        let keys = match parent.map(|shape| self.through_options(shape)) {
            Some(Shape::Struct(fields)) => fields.iter().map(|field| field.key.clone()).collect(),
            _ => Vec::new(),
        };
        Fault { path: note.path.clone(), cause: Cause::UnknownKey(keys) }
    }

    /// Each `DefinitionId` in data that has been mended.
    pub(super) fn ids(&self, data: &Json) -> Vec<(Path, String)> {
        let (mut ids, mut waiting) = (Vec::new(), vec![(Path::default(), &self.layout.root, data)]);
        while let Some((path, shape, value)) = waiting.pop() {
            let shape = self.through_options(shape);
            if let (Shape::Text(Text::DefinitionId), Some(id)) = (shape, value.as_str()) {
                ids.push((path.clone(), id.to_owned()));
            }
            if matches!(shape, Shape::Map { key, .. } if **key == Shape::Text(Text::DefinitionId)) {
                ids.extend(
                    value
                        .members()
                        .iter()
                        .map(|(id, _)| (path.join(Segment::Key(id.clone())), id.clone())),
                );
            }
            let elements = value
                .elements()
                .iter()
                .enumerate()
                .map(|(index, value)| (Segment::Index(index), value));
            let members =
                value.members().iter().map(|(key, value)| (Segment::Key(key.clone()), value));
            for (segment, value) in elements.chain(members) {
                waiting.extend(
                    self.child(shape, &segment).map(|shape| (path.join(segment), shape, value)),
                );
            }
        }
        ids
    }

    fn through_options(&self, shape: &'a Shape) -> &'a Shape {
        match self.layout.resolve(shape) {
            Shape::Option(inner) => self.layout.resolve(inner),
            shape => shape,
        }
    }

    fn child(&self, shape: &'a Shape, segment: &Segment) -> Option<&'a Shape> {
        match (self.through_options(shape), segment) {
            (Shape::List(inner, _) | Shape::Set(inner, _) | Shape::Map { value: inner, .. }, _) => {
                Some(inner)
            }
            (Shape::Struct(fields), Segment::Key(key)) => {
                fields.iter().find(|field| field.key == *key).map(|field| &field.shape)
            }
            (Shape::Enum(variants), Segment::Key(key)) => {
                variants.iter().find(|variant| variant.name == *key)?.data.as_ref()
            }
            _ => None,
        }
    }
}

/// Does not look through names.
fn holds_ids(shape: &Shape) -> bool {
    *shape == Shape::Text(Text::DefinitionId) || shape.parts().into_iter().any(holds_ids)
}
