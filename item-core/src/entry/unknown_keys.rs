//! Keeps the keys that a newer build left in an entry, through any edit.

use std::sync::OnceLock;

use item_model::{
    Envelope, Json, Members, Path, Problems, VERSION_KEY, carry_unknown_keys, is_carry_ambiguous,
    take_version,
};

use super::{Splices, Typed};
use crate::SaveError;
use crate::codec::Skipped;

#[derive(Default)]
pub(crate) struct UnknownKeys {
    /// The data as it was loaded, with the unknown keys in their places. After the fast path it is parsed from
    /// `loaded_text` on demand, since most saves do not need it.
    base: OnceLock<Json>,
    loaded_text: Box<str>,
    /// The same keys, for a save that needs no tree.
    pub splices: Option<Splices>,
    /// The keys beside `StructName` and `Data`.
    others: Members,
}

impl UnknownKeys {
    /// Keeps the unknown keys in `data`, the normalized tree that `typed` has just been read from.
    pub(crate) fn from_tree(typed: &Typed, data: Json, others: Members) -> UnknownKeys {
        let mut keys = UnknownKeys { base: data.into(), others, ..UnknownKeys::default() };
        // A foreign type may write its value differently from how it was read, which would look like an edit.
        if typed.info.described().layout.has_foreign()
            && let Ok((loaded, _)) = keys.merge_data(typed)
        {
            keys.base = loaded.into();
        }
        keys
    }

    /// Keeps the unknown keys in `text`, the data in any spelling that `typed` has just been read from.
    pub(crate) fn from_text(typed: &Typed, text: &str, skipped: Skipped) -> UnknownKeys {
        let splices =
            skipped.into_root().and_then(|root| Splices::new(root, || typed.to_json().ok()));
        UnknownKeys { loaded_text: text.into(), splices, ..UnknownKeys::default() }
    }

    /// The whole entry as it is now with the unknown keys put back, and the paths of those that have no place.
    pub(crate) fn merge(&self, typed: &Typed) -> Result<(Json, Vec<Path>), SaveError> {
        let (data, lost) = self.merge_data(typed)?;
        Ok((Envelope::seal(typed.info.name, typed.info.version, data, self.others.clone()), lost))
    }

    /// The same keys, attached to the value as it is now, so that the next edit is compared with this state. It fails
    /// if the edits so far make it ambiguous which list element has a key.
    pub(crate) fn rebased(&self, typed: &Typed) -> Result<UnknownKeys, SaveError> {
        let (name, layout) = (typed.info.name, &typed.info.described().layout);
        let mut now = known_data(typed)?;
        if is_carry_ambiguous(layout, self.base(typed), &now) {
            let cause = "a key that this build does not know could belong to either of two list \
                elements; remove, add and change elements in separate edits";
            return Err(SaveError::new(name, &Path::default(), cause.to_owned()));
        }
        for path in carry_unknown_keys(layout, self.base(typed), &mut now) {
            log::warn!("{name}: the unknown key {path} has no place after an edit");
        }
        Ok(UnknownKeys { base: now.into(), others: self.others.clone(), ..UnknownKeys::default() })
    }

    fn merge_data(&self, typed: &Typed) -> Result<(Json, Vec<Path>), SaveError> {
        let mut now = known_data(typed)?;
        let lost = carry_unknown_keys(&typed.info.described().layout, self.base(typed), &mut now);
        Ok((now, lost))
    }

    fn base(&self, typed: &Typed) -> &Json {
        self.base.get_or_init(|| {
            let Ok(Json::Object(mut members)) = Json::parse(&self.loaded_text) else {
                return Json::Null;
            };
            let (layout, mut problems) = (&typed.info.described().layout, Problems::default());
            take_version(&mut members, &mut problems);
            let mut base = Json::Object(members);
            layout.normalize(&layout.root, &mut base, &mut problems);
            base
        })
    }
}

/// The value's own data, without its version.
fn known_data(typed: &Typed) -> Result<Json, SaveError> {
    let mut data = Json::parse(&typed.to_json()?)
        .map_err(|error| SaveError::new(typed.info.name, &Path::default(), error.to_string()))?;
    data.remove(VERSION_KEY);
    Ok(data)
}
