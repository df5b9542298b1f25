//! Changes values in a TOML file, and keeps its layout and every comment.

use std::collections::BTreeMap;

use item_core::__internal::Written;
use item_model::{Json, VERSION_KEY};
use toml_edit::{
    Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, TomlError, Value,
};

/// A fragment, and what is to stand in its place.
pub(super) struct Revision<'a> {
    pub old: &'a Written,
    pub name: &'a str,
    pub data: &'a Json,
    pub renames: &'a [(String, String)],
}

pub(super) fn can_hold(json: &Json) -> bool {
    to_toml(json).is_some()
}

/// The value without the keys that are null, which is how TOML says that.
pub(super) fn without_nulls(json: Json) -> Json {
    match json {
        Json::Array(elements) => Json::Array(elements.into_iter().map(without_nulls).collect()),
        Json::Object(members) => {
            let present = members.into_iter().filter(|(_, value)| !value.is_null());
            Json::Object(present.map(|(key, value)| (key, without_nulls(value))).collect())
        }
        other => other,
    }
}

fn to_toml(json: &Json) -> Option<Value> {
    match json {
        Json::Null => None,
        Json::Bool(flag) => Some((*flag).into()),
        Json::Number(text) => text.parse().ok(),
        Json::String(text) => Some(text.into()),
        Json::Array(elements) => elements.iter().map(to_toml).collect(),
        Json::Object(members) => {
            members.iter().map(|(key, value)| Some((key, to_toml(value)?))).collect()
        }
    }
}

pub(super) fn revise(text: &str, revisions: &[Revision<'_>]) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    for revision in revisions {
        revise_fragment(&mut document, revision).expect("the fragment was read from this text");
    }
    Ok(document.to_string())
}

/// The text after the members `changes` of the table at `keys` have gone from their first value to their second. One that
/// was null is added as a table at the end.
pub(super) fn rewrite(
    text: &str,
    keys: &[&str],
    changes: &[(&str, &Json, &Json)],
) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error: TomlError| error.to_string())?;
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for wanted in keys {
        let spelled = table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(wanted));
        let key = spelled.unwrap_or(wanted).to_owned();
        let item = table.entry(&key).or_insert_with(|| section(&Json::Null, 0));
        table = item.as_table_like_mut().ok_or_else(|| format!("`{key}` is not a table"))?;
    }
    for (key, old, new) in changes {
        if !can_hold(new) {
            return Err(format!("{key}: TOML cannot hold null, or an integer past 2^63"));
        }
        let Some(item) = table.get_mut(key) else {
            table.insert(key, section(new, 0));
            continue;
        };
        let mut editor = Editor::default();
        editor.item(item, old, new);
        let comments = Vec::from_iter(editor.comments.into_values().flatten());
        if comments.is_empty() {
            continue;
        }
        // The comments of what was removed go to the top of the definition.
        match item {
            Item::Table(own) if !own.is_dotted() => {
                own.set_implicit(false);
                let prefix =
                    own.decor().prefix().and_then(RawString::as_str).unwrap_or("\n").to_owned();
                own.decor_mut().set_prefix(format!("{prefix}{}\n", comments.join("\n")));
            }
            _ => first_key_comments(table, key, comments),
        }
    }
    Ok(document.to_string())
}

/// Puts comments above the first line of a member whose keys may be dotted.
fn first_key_comments(table: &mut dyn TableLike, key: &str, comments: Vec<String>) {
    let first = match table.get(key) {
        Some(Item::Table(inner)) if inner.is_dotted() => {
            inner.iter().next().map(|(key, _)| key.to_owned())
        }
        _ => None,
    };
    match (first, table.get_mut(key).and_then(Item::as_table_like_mut)) {
        (Some(first), Some(inner)) => first_key_comments(inner, &first, comments),
        _ => table
            .key_mut(key)
            .into_iter()
            .for_each(|mut key| put_above(key.leaf_decor_mut(), comments.clone())),
    }
}

/// A table under a heading of its own, as is its `fragments`. A heading with nothing but headings below it is left out.
fn section(json: &Json, level: usize) -> Item {
    let mut table = Table::new();
    for (key, value) in json.members() {
        let is_section = level == 0 && key == "fragments";
        table[key.as_str()] = if is_section {
            section(value, 1)
        } else {
            to_toml(value).map_or(Item::None, Item::Value)
        };
    }
    table.set_implicit(json.is_null() || !table.is_empty());
    Item::Table(table)
}

fn revise_fragment(document: &mut DocumentMut, revision: &Revision<'_>) -> Option<()> {
    let Revision { old, name, data, renames } = *revision;
    let mut keys = document.get_mut(&old.id)?.as_table_like_mut()?.iter_mut();
    let (_, fragments) = keys.find(|(key, _)| key.eq_ignore_ascii_case("fragments"))?;
    let fragments = fragments.as_table_like_mut()?;

    let (mut editor, item) =
        (Editor { renames, ..Editor::default() }, fragments.get_mut(&old.name)?);
    editor.item(item, &old.data, data);
    let keys = item.as_table_like_mut()?;
    let (mut version, _) =
        keys.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(VERSION_KEY))?;
    put_above(version.leaf_decor_mut(), editor.comments.into_values().flatten().collect());

    if name != old.name {
        let decor = fragments.key(&old.name)?.leaf_decor().clone();
        let item = fragments.remove(&old.name)?;
        fragments.insert(name, item);
        *fragments.key_mut(name)?.leaf_decor_mut() = decor;
    }
    Some(())
}

#[derive(Default)]
struct Editor<'a> {
    renames: &'a [(String, String)],
    /// The comments of removed keys, by the key that replaces each. Comments with no such key go above
    /// `schemaVersion`.
    comments: BTreeMap<String, Vec<String>>,
}

impl Editor<'_> {
    fn item(&mut self, item: &mut Item, old: &Json, new: &Json) {
        let is_object = |json: &Json| matches!(json, Json::Object(_));
        match item {
            _ if old == new => {}
            Item::Value(value) => self.value(value, old, new),
            Item::Table(table) if is_object(new) => {
                self.table(table, old, new);
                // An empty table that has no heading would not be written.
                if table.is_empty() {
                    table.set_dotted(false);
                    table.set_implicit(false);
                }
            }
            Item::ArrayOfTables(tables)
                if tables.len() == new.elements().len() && new.elements().iter().all(is_object) =>
            {
                let pairs = old.elements().iter().zip(new.elements());
                tables
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(one, (old, new))| self.table(one, old, new));
            }
            _ => {
                self.keep("", comments_in(item));
                *item = to_toml(new).map_or(Item::None, Item::Value);
            }
        }
    }

    fn value(&mut self, value: &mut Value, old: &Json, new: &Json) {
        match (&mut *value, new) {
            _ if old == new => {}
            (Value::InlineTable(table), Json::Object(_)) => self.inline_table(table, old, new),
            (Value::Array(values), Json::Array(elements)) if values.len() == elements.len() => {
                let pairs = old.elements().iter().zip(elements);
                values
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(one, (old, new))| self.value(one, old, new));
            }
            _ => {
                let Some(new) = to_toml(new) else { return };
                let mut old = std::mem::replace(value, new);
                *value.decor_mut() = std::mem::take(old.decor_mut());
                self.keep("", comments_in(&old.into()));
            }
        }
    }

    fn inline_table(&mut self, table: &mut InlineTable, old: &Json, new: &Json) {
        let mut prefixes =
            table.iter().filter_map(|(key, _)| table.key(key)?.leaf_decor().prefix());
        let indent =
            prefixes.find_map(|prefix| Some(prefix.as_str()?.rsplit_once('\n')?.1.to_owned()));
        drop(prefixes);
        self.table(table, old, new);
        if old.members().iter().map(|(key, _)| key).eq(new.members().iter().map(|(key, _)| key)) {
            return;
        }
        // If the existing keys are on lines of their own, so is each new key.
        for (mut key, value) in table.iter_mut() {
            if old.get(&key).is_none() {
                let comments = comments_of(key.leaf_decor());
                let gap = if comments.is_empty() { "" } else { " " };
                if indent.is_some() || !comments.is_empty() {
                    let indent = indent.as_deref().unwrap_or_default();
                    key.leaf_decor_mut()
                        .set_prefix(format!("{gap}{}\n{indent}", comments.join("\n")));
                    value.decor_mut().set_suffix("");
                }
            } else if indent.is_none() && comments_of(value.decor()).is_empty() {
                // The space before the brace belongs to the value that was last.
                value.decor_mut().clear();
            }
        }
    }

    fn table(&mut self, table: &mut dyn TableLike, old: &Json, new: &Json) {
        for (key, _) in old.members().iter().filter(|(key, _)| new.get(key).is_none()) {
            let above = table.key(key).map(|key| comments_of(key.leaf_decor()));
            let inside = table.remove(key).map(|item| comments_in(&item));
            let heir = self
                .renames
                .iter()
                .fold(key, |key, (from, to)| if from.eq_ignore_ascii_case(key) { to } else { key });
            self.keep(heir, above.into_iter().chain(inside).flatten().collect());
        }
        for (key, new) in new.members() {
            if let Some((item, old)) = table.get_mut(key).zip(old.get(key)) {
                self.item(item, old, new);
            } else if let Some(value) = to_toml(new) {
                table.insert(key, value.into());
                let mut added = table.key_mut(key).expect("it was just inserted");
                put_above(added.leaf_decor_mut(), self.take(key, new));
            }
        }
    }

    /// The comments that are waiting for this key, or for one inside its value.
    fn take(&mut self, key: &str, value: &Json) -> Vec<String> {
        let mut comments = self.comments.remove(key).unwrap_or_default();
        comments.extend(value.members().iter().flat_map(|(key, value)| self.take(key, value)));
        comments
    }

    fn keep(&mut self, heir: &str, comments: Vec<String>) {
        self.comments.entry(heir.to_owned()).or_default().extend(comments);
    }
}

fn put_above(decor: &mut Decor, comments: Vec<String>) {
    if !comments.is_empty() {
        let own = decor.prefix().and_then(RawString::as_str).unwrap_or_default();
        decor.set_prefix(format!("{}\n{own}", comments.join("\n")));
    }
}

/// Between tokens there is only white space and comments.
fn lines(between: &RawString) -> impl Iterator<Item = String> {
    let lines = between.as_str().unwrap_or_default().lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).map(str::to_owned)
}

fn comments_of(decor: &Decor) -> Vec<String> {
    decor.prefix().into_iter().chain(decor.suffix()).flat_map(lines).collect()
}

fn comments_in(item: &Item) -> Vec<String> {
    let in_table = |table: &dyn TableLike| {
        let entries = table.iter().filter_map(|(key, _)| table.get_key_value(key));
        let all =
            entries.flat_map(|(key, item)| [comments_of(key.leaf_decor()), comments_in(item)]);
        Vec::from_iter(all.flatten())
    };
    match item {
        Item::None => Vec::new(),
        Item::Table(table) => [comments_of(table.decor()), in_table(table)].concat(),
        Item::ArrayOfTables(tables) => {
            tables.iter().flat_map(|table| comments_in(&table.clone().into())).collect()
        }
        Item::Value(value) => {
            let inside = match value {
                Value::InlineTable(table) => {
                    in_table(table).into_iter().chain(lines(table.trailing())).collect()
                }
                Value::Array(values) => {
                    let each = values.iter().flat_map(|value| comments_in(&value.clone().into()));
                    each.chain(lines(values.trailing())).collect()
                }
                _ => Vec::new(),
            };
            [inside, comments_of(value.decor())].concat()
        }
    }
}
