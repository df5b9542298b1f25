//! Reads a save as this crate writes it. Nearly all of that is the rows of its items, whose keys come in one
//! order and with no white space.
//!
//! It may refuse anything, and never says why. What it accepts, serde_json must read the same.

use std::borrow::Cow;

use item_core::__internal::Parser;
use item_core::{DefinitionId, ItemData};
use rustc_hash::FxHashMap;

use super::format::{Document, SavedItem, SavedModules};

/// Few rows have fewer bytes.
const SHORT_ROW: usize = 128;

/// How many definition ids are remembered.
const MAX_SHARED: usize = 1024;

pub(super) fn document(text: &str) -> Option<Document> {
    let mut rows = Rows { parser: Parser::new(text, false), definitions: Default::default() };
    rows.parser.lexer.find_key(|key| key == "items")?;
    let (before, mut items) = (rows.parser.lexer.since(0), Vec::new());
    // Memory that is reserved and never written costs nothing, and a vector that grows is copied.
    _ = items.try_reserve(rows.parser.lexer.rest().len() / SHORT_ROW);
    rows.parser.lexer.eat(b'[')?;
    while rows.parser.lexer.has_next(b']', items.is_empty())? {
        items.push(rows.item()?);
    }
    items.shrink_to_fit();
    let others = [before, "[]", &text[rows.parser.lexer.offset()..]].concat();
    Some(Document { items, ..serde_json::from_str(&others).ok()? })
}

struct Rows<'a> {
    parser: Parser<'a>,
    /// Items of one kind share their id.
    definitions: FxHashMap<Cow<'a, str>, DefinitionId>,
}

impl Rows<'_> {
    #[inline]
    fn item(&mut self) -> Option<SavedItem> {
        let item = SavedItem {
            handle: self.field(r#"{"handle":"#)?,
            definition: self.definition()?,
            count: self.field(r#","count":"#)?,
            container: self.field(r#","container":"#)?,
            slot: self.field(r#","slot":"#)?,
            equipment_state: self.optional(r#","equipmentState":"#)?,
            numbers: self.optional(r#","numbers":"#)?,
            tags: self.optional(r#","tags":"#)?,
            state_modules: self.modules()?,
        };
        self.parser.lexer.literal("}").then_some(item)
    }

    #[inline(always)]
    fn field<T: ItemData>(&mut self, key: &str) -> Option<T> {
        self.parser.lexer.literal(key).then(|| self.parser.read())?
    }

    #[inline(always)]
    fn optional<T: ItemData + Default>(&mut self, key: &str) -> Option<T> {
        if self.parser.lexer.literal(key) { self.parser.read() } else { Some(T::default()) }
    }

    fn definition(&mut self) -> Option<DefinitionId> {
        let lexer = &mut self.parser.lexer;
        let text = lexer.literal(r#","definition":"#).then(|| lexer.kept_string())??;
        if let Some(id) = self.definitions.get(&text) {
            return Some(id.clone());
        }
        let id = DefinitionId::new(&text).ok()?;
        // The hash is not keyed, so a hostile save could make a large table slow.
        if self.definitions.len() < MAX_SHARED {
            self.definitions.insert(text, id.clone());
        }
        Some(id)
    }

    fn modules(&mut self) -> Option<SavedModules> {
        let lexer = &mut self.parser.lexer;
        if lexer.literal(r#","stateModules":[]"#) {
            return Some(SavedModules::default());
        }
        lexer.literal(r#","stateModules":"#).then(|| lexer.value())?.map(SavedModules::from_valid)
    }
}
