//! The careful path: any entry in any spelling, or the reason to hold it.

use std::sync::Arc;

use super::{Envelope, Loader, MAX_DEPTH, NoteKind, UnknownKeys, mend};
use crate::codec::Context;
use crate::error::message_of;
use crate::holders::Typed;
use crate::json::{Path, nests_deeper_than};
use crate::{HoldReason, Mismatch};

/// The typed value, and the version that it was saved at.
pub(super) fn read(entry: Envelope, loader: Loader<'_>) -> Result<(Typed, u8), HoldReason> {
    let Envelope { name, version, data, others, mut notes } = entry;
    let info = name.map(|name| loader.find(&name).ok_or(HoldReason::Unknown)).transpose()?;
    if let Some((info, version)) = info.zip(version)
        && version > info.version.into()
    {
        return Err(HoldReason::Newer { version, supported: info.version });
    }
    let (Some(info), Some(version), Some(mut data), None) =
        (info, version, data, notes.first_fatal())
    else {
        return Err(malformed(&notes));
    };

    for migration in &info.described().migrations[version as usize - 1..] {
        migration.apply(&mut data).map_err(|stuck| HoldReason::Malformed(stuck.to_mismatch()))?;
    }
    mend(&info.described().layout, &mut data, &mut notes);
    if notes.first_fatal().is_some() {
        return Err(malformed(&notes));
    }
    let (text, cx) = (data.to_string(), Context::mended());
    // A step can move a value deeper, and what loads must be possible to save.
    if nests_deeper_than(&text, MAX_DEPTH - 2) {
        let expected = format!("at most {MAX_DEPTH} levels of nesting");
        return Err(HoldReason::Malformed(Mismatch::new(
            &Path::default(),
            &expected,
            "more, once migrated",
        )));
    }
    let value =
        (info.read)(&mut serde_json::Deserializer::from_str(&text), &cx).map_err(|error| {
            let found = format!("one that it refuses: {}", message_of(&error));
            HoldReason::Malformed(Mismatch::new(
                &cx.into_path(),
                "a value of the field's type",
                &found,
            ))
        })?;

    let mut typed = Typed::new(info, value);
    if notes.count(NoteKind::UnknownKey) > 0 {
        typed.unknown = Some(Arc::new(UnknownKeys::new(&typed, data, others)));
    }
    Ok((typed, version as u8))
}

fn malformed(notes: &super::Notes) -> HoldReason {
    let note = notes.first_fatal().expect("an envelope has a fault for each part that it lacks");
    HoldReason::Malformed(note.to_mismatch())
}
