//! What a catalog's files come to, for the tools that show, compare and edit them.

use std::ops::Range;
use std::sync::Arc;

use item_model::Json;

use super::CatalogError;
use super::translations::Translations;
use crate::DefinitionId;

/// All that could be read, even if the files have mistakes.
#[derive(Default)]
pub struct Resolution {
    /// In the order of their files.
    pub definitions: Vec<Resolved>,
    pub translations: Translations,
    /// The files that declare tags.
    pub tag_files: Vec<usize>,
    pub error: Option<CatalogError>,
}

/// One definition, abstract or not.
pub struct Resolved {
    pub id: DefinitionId,
    pub aliases: Vec<DefinitionId>,
    pub file: usize,
    /// Where it is in the file's JSON.
    pub span: Range<usize>,
    pub is_abstract: bool,
    pub is_data: bool,
    /// `None` for one that is part of a cycle.
    pub parent: Option<usize>,
    /// The inherited fragments and keys that it drops, each as the index of a type and the keys in it.
    pub without: Vec<(usize, Vec<String>)>,
    pub stated: Vec<Stated>,
    /// Each type that it has, with the data in effect, without defaults. `None` if that has a mistake, or only the game can read it.
    pub fragments: Vec<(usize, Option<Arc<Json>>)>,
}

/// What a definition itself says of one fragment.
pub struct Stated {
    /// An index into the types.
    pub kind: usize,
    /// In canonical spelling at the newest version.
    pub data: Json,
    /// The version that the file has.
    pub version: u8,
    /// Where it is in the file's JSON.
    pub span: Range<usize>,
}
