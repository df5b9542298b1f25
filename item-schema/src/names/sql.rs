//! The views and their columns, under identifiers that fit and differ.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use item_model::{Field, Layout, Shape};

pub(crate) const DEFAULT_TABLE: &str = "persistence_items";
pub(crate) const DEFAULT_COLUMN: &str = "state_modules";
pub(crate) const DEFAULT_KEY: &str = "handle";
pub(crate) const ROLLBACK_VIEW: &str = "items_rollback_stuck";

/// PostgreSQL's limit, less the table's key.
const MAX_COLUMNS: usize = 1599;

/// How many keys deep a column may lie. A struct below that is one `jsonb` column.
const MAX_LEVELS: usize = 3;

/// PostgreSQL cuts a longer one short, and says so only in a notice.
pub(crate) const MAX_IDENTIFIER: usize = 63;

/// An identifier for each name: `prefix` and the name in snake case.
///
/// Names that would share one all keep their own spelling instead. Had one of them won, a new key
/// could take over an old one's column, and change what a query means without breaking it.
pub(crate) fn identifiers(prefix: &str, names: &[&str], reserved: &[&str]) -> Vec<String> {
    let snakes: Vec<String> = names.iter().map(|name| name.to_snake_case()).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    snakes.iter().for_each(|snake| *uses.entry(snake).or_default() += 1);

    let mut taken: HashSet<String> = reserved.iter().map(|name| (*name).to_owned()).collect();
    let choose = |(name, snake): (&&str, &String)| {
        let is_clear = uses[snake.as_str()] == 1 && !snake.is_empty();
        let mut whole = format!("{prefix}{}", if is_clear { snake } else { *name });
        while whole.is_empty() || !taken.insert(shorten(&whole)) {
            whole.push('_');
        }
        shorten(&whole)
    };
    names.iter().zip(&snakes).map(choose).collect()
}

/// A name that is too long ends in a hash of the whole.
pub(crate) fn shorten(name: &str) -> String {
    if name.len() <= MAX_IDENTIFIER {
        return name.to_owned();
    }
    // FNV-1a, since the standard library's hasher may change between releases.
    let mix = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let suffix = format!("_{:08x}", name.bytes().fold(0x811c_9dc5, mix));
    format!("{}{suffix}", &name[..item_model::floor_boundary(name, MAX_IDENTIFIER - suffix.len())])
}

/// The views that belong to no module. One that has the table's own name gains a `_`.
pub(crate) fn fixed_views(table: &str) -> Vec<String> {
    identifiers("items_", &["remaining", "stuck", "versions", "violations", "invalid"], &[table])
}

/// No module's view gets the name of another relation that the files make or read. `table` has no schema.
pub(crate) fn view_names(modules: &[&str], table: &str, column: &str) -> Vec<String> {
    let ([index, abandoned], fixed) = (index_names(table, column), fixed_views(table));
    let others = [ROLLBACK_VIEW, table, &index, &abandoned];
    identifiers("items_", modules, &Vec::from_iter(fixed.iter().map(String::as_str).chain(others)))
}

/// The name of the index, and the one that it gets if its build was stopped.
pub(crate) fn index_names(table: &str, column: &str) -> [String; 2] {
    let name = shorten(&format!("{table}_{column}_gin"));
    let abandoned = shorten(&format!("{name}_abandoned"));
    [name, abandoned]
}

/// A column of a module's view.
pub(crate) struct Column {
    pub name: String,
    /// The keys in that name, with dots between them.
    pub path: String,
    pub docs: String,
    /// From the module down to the value.
    pub fields: Vec<Field>,
}

/// `None` if even the outermost keys are too many. `key` is the table's, which every view has too.
pub(crate) fn columns(layout: &Layout, key: &str) -> Option<Vec<Column>> {
    let mut columns = (1..=MAX_LEVELS).rev().find_map(|levels| {
        let mut columns = Vec::new();
        flatten(layout, &[layout.fields()], &[], levels, &mut columns);
        (columns.len() <= MAX_COLUMNS).then_some(columns)
    })?;
    let paths = Vec::from_iter(columns.iter().map(|column| column.path.as_str()));
    for (index, name) in identifiers("", &paths, &[key]).into_iter().enumerate() {
        columns[index].name = name;
    }
    Some(columns)
}

/// Adds the columns of the last of `structs`, to which `outer` leads. A struct that holds itself is not
/// spread out a second time.
fn flatten(
    layout: &Layout,
    structs: &[&[Field]],
    outer: &[Field],
    levels: usize,
    columns: &mut Vec<Column>,
) {
    for field in structs[structs.len() - 1] {
        let fields = [outer, std::slice::from_ref(field)].concat();
        let path = Vec::from_iter(fields.iter().map(|field| field.key.as_str())).join(".");
        let column = |path, docs, inner: &[Field]| Column {
            name: String::new(),
            path,
            docs,
            fields: [&fields, inner].concat(),
        };
        // Every column may be NULL, so an option has the type of what it holds.
        match layout.resolve_present(&field.shape) {
            // Unreal's tag is shown as its name.
            Shape::Struct(inner) if inner.len() == 1 && inner[0].key == "tagName" => {
                columns.push(column(path, field.docs_with_unit(), inner));
            }
            Shape::Struct(inner)
                if levels > 1 && !inner.is_empty() && !structs.contains(&&inner[..]) =>
            {
                flatten(layout, &[structs, &[inner]].concat(), &fields, levels - 1, columns);
            }
            Shape::Union(union) => {
                let tag = [Field::new(&union.tag, union.names())];
                let tag = column(format!("{path}.{}", union.tag), String::new(), &tag);
                columns.extend([column(path, field.docs.clone(), &[]), tag]);
            }
            _ => columns.push(column(path, field.docs_with_unit(), &[])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::identifiers;

    #[test]
    fn names_that_would_share_an_identifier_keep_their_spelling() {
        assert_eq!(
            identifiers("", &["maxHp", "max_hp", "minHp", "handle", "$", ""], &["handle"]),
            ["maxHp", "max_hp", "min_hp", "handle_", "$", "_"]
        );
    }

    #[test]
    fn long_names_fit_and_still_differ() {
        let stem = "é".repeat(40);
        let names = identifiers("x", &[&format!("{stem}a"), &format!("{stem}b")], &[]);
        assert_ne!(names[0], names[1]);
        assert!(names.iter().all(|name| name.len() <= 63), "{names:?}");
    }
}
