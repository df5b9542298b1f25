//! Which definition each id and alias means.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use item_model::{Segment, excerpt};
use rustc_hash::FxHashMap;

use super::outline::{Outline, Problems};
use crate::DefinitionId;

/// Maps each id and alias to its definition's index, and reports each clash.
pub(super) fn index<'a>(
    outlines: &'a [Outline<'_>],
    problems: &mut Problems<'_>,
) -> FxHashMap<&'a str, usize> {
    let mut by_id = FxHashMap::with_capacity_and_hasher(outlines.len(), Default::default());
    let mut claim = |id: &'a DefinitionId, index: usize| match by_id.entry(id.as_str()) {
        Vacant(slot) => {
            slot.insert(index);
            None
        }
        Occupied(first) => Some(&outlines[*first.get()]),
    };
    for (index, outline) in outlines.iter().enumerate() {
        if let Some(first) = claim(&outline.id, index) {
            let cause = format!("this id is also defined in {}", problems.file(first).display());
            problems.add(outline, outline.text, [], cause);
        }
    }
    // Aliases come after all ids, so that a clash is reported at the alias whatever the order of the
    // files.
    for (index, outline) in outlines.iter().enumerate() {
        for (alias, at) in &outline.aliases {
            let Some(first) = claim(alias, index) else { continue };
            let (name, file) = (excerpt(&alias.as_str().into()), problems.file(first).display());
            let cause = match (first.id == outline.id, first.id == *alias) {
                (true, true) => format!("{name} is this definition's own id"),
                (true, false) => format!("{name} is listed twice"),
                (false, true) => format!("{name} is the id of a definition in {file}"),
                (false, false) => format!("{name} is also an alias of {} in {file}", first.id),
            };
            problems.add(outline, at, [Segment::Key("aliases".to_owned())], cause);
        }
    }
    by_id
}
