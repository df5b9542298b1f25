//! Keeps the keys that a newer build left in an entry, through any edit.

use item_model::{Envelope, Json, Members, Path, VERSION_KEY, carry_unknown_keys};

use super::Typed;
use crate::SaveError;

pub(crate) struct UnknownKeys {
    /// What the data loaded as, with the unknown keys in their places.
    base: Json,
    /// The keys beside `StructName` and `Data`.
    others: Members,
}

impl UnknownKeys {
    pub(crate) const NONE: UnknownKeys = UnknownKeys { base: Json::Null, others: Vec::new() };

    /// `came` is the mended data that `typed` has just been read from.
    pub(crate) fn new(typed: &Typed, came: Json, others: Members) -> UnknownKeys {
        let mut keys = UnknownKeys { base: came, others };
        // A foreign type may write its value otherwise than it came, which would look like an edit.
        if typed.info.described().layout.has_foreign()
            && let Ok((loaded, _)) = keys.merge_data(typed)
        {
            keys.base = loaded;
        }
        keys
    }

    /// The whole entry as it is now with the unknown keys put back, and those that found no place.
    pub(crate) fn merge(&self, typed: &Typed) -> Result<(Json, Vec<Path>), SaveError> {
        let (data, lost) = self.merge_data(typed)?;
        Ok((Envelope::seal(typed.info.name, typed.info.version, data, self.others.clone()), lost))
    }

    fn merge_data(&self, typed: &Typed) -> Result<(Json, Vec<Path>), SaveError> {
        let mut now = Json::parse(&typed.to_json()?).map_err(|error| {
            SaveError::new(typed.info.name, &Path::default(), error.to_string())
        })?;
        now.remove(VERSION_KEY);
        let lost = carry_unknown_keys(&typed.info.described().layout, &self.base, &mut now);
        Ok((now, lost))
    }
}
