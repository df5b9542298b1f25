//! Takes the entries of a saved list down to the versions that their types write.

use std::borrow::Cow;

use item_model::{
    Envelope, Fate, Lexer, Listed, MAX_DEPTH, downgrade_list, nests_deeper_than, split,
};

use crate::SaveError;
use crate::entry::{Entry, Typed};

/// Takes a list down. `text` is the JSON of `entries` at their newest versions.
pub(super) fn list(
    entries: &[Entry],
    text: &str,
    report: &mut dyn FnMut(String),
) -> Result<String, SaveError> {
    entry_by_entry(entries, text).map_or_else(|| whole_list(entries, text, report), Ok)
}

/// The short cut, which takes each entry down alone. `None` if an entry fails, or depends on another.
fn entry_by_entry(entries: &[Entry], text: &str) -> Option<String> {
    let (mut lexer, mut out) = (Lexer::new(text), String::with_capacity(text.len() * 5 / 4));
    for entry in entries {
        let mark = if out.is_empty() { b'[' } else { b',' };
        lexer.eat(mark)?;
        out.push(mark.into());
        match entry.typed().and_then(|typed| Some((typed.info, typed.info.write?))) {
            Some((info, older)) => older.narrowed(info.lineage())?.run(&mut lexer, &mut out)?,
            None => out.push_str(lexer.value()?),
        }
    }
    out.push(']');
    // An edit can move an unknown key deeper. The writer has checked the depth of everything else.
    let has_unknown_keys = entries.iter().filter_map(Entry::typed).any(Typed::has_unknown_keys);
    (!has_unknown_keys || !nests_deeper_than(text, MAX_DEPTH)).then_some(out)
}

fn whole_list(
    entries: &[Entry],
    text: &str,
    report: &mut dyn FnMut(String),
) -> Result<String, SaveError> {
    let raws = split(text).map_err(|error| SaveError::of_list(&error))?;
    let find = |name: &str| {
        let mut infos = entries.iter().filter_map(Entry::typed).map(|typed| typed.info);
        Some(infos.find(|info| info.names().any(|own| own.eq_ignore_ascii_case(name)))?.lineage())
    };
    let plans = entries.iter().enumerate().filter_map(|(index, entry)| {
        let info = entry.typed()?.info;
        Some((index, info.write?.downgrade(info.lineage(), &find)))
    });
    let plans: Vec<_> = plans.collect();

    let opened = entries.iter().zip(&raws).map(|(entry, raw)| {
        let info = entry.typed()?.info;
        let is_part =
            plans.iter().flat_map(|(_, plan)| &plan.joins).any(|join| join.module == info.name);
        (is_part || info.write.is_some()).then(|| Envelope::open(raw))
    });
    let opened: Vec<Option<Envelope>> = opened.collect();
    let listed = entries.iter().zip(&opened).map(|(entry, opened)| Listed {
        name: entry.name(),
        value: opened.as_ref().and_then(|opened| Some((opened.data.as_ref()?, &opened.others))),
    });
    let fates = downgrade_list(&listed.collect::<Vec<_>>(), plans);

    let texts =
        fates.into_iter().zip(entries.iter().zip(raws)).filter_map(|(fate, (entry, raw))| {
            match fate {
                Fate::Down(older) => return Some(Cow::Owned(older.to_string())),
                Fate::Joined => return None,
                Fate::Stays(reason) => {
                    report(format!("{}: {reason}", entry.name().unwrap_or_default()))
                }
                Fate::Unchanged => {}
            }
            Some(Cow::Borrowed(raw.get()))
        });
    Ok(format!("[{}]", texts.collect::<Vec<_>>().join(",")))
}
