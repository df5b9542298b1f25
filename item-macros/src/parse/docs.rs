//! Doc comments as plain text.

use syn::{Attribute, Lit};

use crate::model::literal;

/// The lines without their common indentation. A `#[doc]` that is no literal is left out, since a
/// derive cannot evaluate it.
pub fn text(attributes: &[Attribute]) -> String {
    let comments = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let comments = comments.filter_map(|attribute| {
        let Lit::Str(text) = literal(&attribute.meta.require_name_value().ok()?.value)? else {
            return None;
        };
        Some(without_stars(&text.value()))
    });
    let text = comments.collect::<Vec<_>>().join("\n");

    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().filter(|line| !line.trim().is_empty()).map(indent).min();
    let lines = text.lines().map(|line| line.get(common.unwrap_or(0)..).unwrap_or("").trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Takes the column of stars out of a `/** .. */` comment.
fn without_stars(comment: &str) -> String {
    let Some((first, rest)) = comment.trim_end().split_once('\n') else {
        return comment.to_owned();
    };
    let unstarred: Option<Vec<&str>> =
        rest.lines().map(|l| l.trim_start().strip_prefix('*')).collect();
    unstarred.map_or_else(|| comment.to_owned(), |lines| format!("{first}\n{}", lines.join("\n")))
}
