//! Fragments as their files have them, for the tool that brings those files up to date.

use std::ops::Range;

use item_model::{Json, Operation, VERSION_KEY, offset_in};

use super::fragment::{Base, FragmentType};
use super::outline::Outline;
use super::source::Source;
use super::versions::Layer;

/// One fragment of one definition.
pub struct Written {
    /// The definition's id.
    pub id: String,
    /// As the file spells it.
    pub name: String,
    /// In a JSON file, the bytes from the fragment's name to the end of its data.
    pub span: Range<usize>,
    /// As the file has it.
    pub data: Json,
    /// The data migrated to the newest version. `None` if only the game can migrate it.
    pub meaning: Option<Json>,
    /// The same data with its `schemaVersion` added, if the file needs that.
    pub dated: Option<Json>,
    /// The fragment at the newest version, if it is at an older one and steps can take it there.
    pub newest: Option<Newest>,
}

/// A fragment under its newest name.
pub struct Newest {
    pub name: String,
    pub data: Json,
    /// The old and the new key of each rename on the way, in order.
    pub renames: Vec<(String, String)>,
}

impl Written {
    pub(super) fn new(
        (source, outline): (&Source, &Outline<'_>),
        (name, text): (&str, &str),
        fragment: &FragmentType<'_>,
        layer: &Layer,
        base: Base<'_>,
    ) -> Written {
        let data = Json::parse(text).expect("the layer was read from this text");
        let stated = data.members().iter().find(|(key, _)| key.eq_ignore_ascii_case(VERSION_KEY));
        let version_key = stated.map_or(VERSION_KEY, |(key, _)| key);
        let dated = |mut data: Json, version: u8| {
            data.set(version_key, Json::integer(version));
            data
        };
        let lineage = fragment.lineage();
        let is_old = layer.version < lineage.version && layer.data.is_some();
        let is_renamed = !name.eq_ignore_ascii_case(fragment.name);
        let migrated = is_old.then(|| fragment.migrated(&data, layer.version, base)).flatten();
        let migrated = migrated.filter(|_| stated.is_some() || is_renamed || layer.must_be_stated);
        let operations = lineage.after(layer.version).iter().flat_map(|one| one.operations());
        let renames = operations.filter_map(|operation| match operation {
            Operation::Move { from, to: Some(to) } => {
                Some((from.split_last_key()?.1.to_owned(), to.split_last_key()?.1.to_owned()))
            }
            _ => None,
        });
        let newest = migrated.map(|migrated| Newest {
            name: if is_renamed { fragment.name } else { name }.to_owned(),
            data: dated(migrated, lineage.version),
            renames: renames.collect(),
        });
        let start = offset_in(source.json(), text);
        Written {
            id: outline.id.to_string(),
            name: name.to_owned(),
            span: source.origin(start)..start + text.len(),
            meaning: layer.data.clone(),
            dated: layer.must_be_stated.then(|| dated(data.clone(), layer.version)),
            newest,
            data,
        }
    }
}
