//! What a column of a sheet stands for, and what the files have for it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::LazyLock;

use item_model::{
    Json, Layout, Length, Problems, Shape, Text, error_in_language, language_key, nearest,
};

use super::cells::cell_of;
use super::grid::Cell;
use crate::definitions::Definitions;
use crate::definitions::values::FragmentKind;

pub(super) const ID: &str = "id";
/// The header of the column of [memories](super::memory).
pub(super) const MEMORY: &str = "exported";

/// The layout of the columns that belong to no fragment.
pub(super) static PLAIN: LazyLock<Layout> = LazyLock::new(|| Layout {
    root: Shape::List(Shape::Text(Text::DefinitionId).into(), Length::ANY),
    types: Default::default(),
});

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Column {
    Extends,
    Abstract,
    Data,
    Aliases,
    /// With no keys, it says whether the definition has the fragment.
    Value {
        kind: usize,
        keys: Vec<String>,
    },
    Translation {
        path: String,
        language: String,
    },
}

/// The keys of a definition itself, with their docs.
pub(super) const OWN_KEYS: [(&str, Column, &str); 4] = [
    ("extends", Column::Extends, "The definition whose values this one inherits."),
    ("abstract", Column::Abstract, "If yes, others can extend it, and no item can be made of it."),
    ("data", Column::Data, "If yes, the game reads it, and no item can be made of it."),
    ("aliases", Column::Aliases, "Other ids that mean this definition, as after a rename."),
];

impl Column {
    /// Takes any letter case. The error is advice, if there is any.
    pub(super) fn parse(all: &Definitions, header: &str) -> Result<Column, Option<String>> {
        if let Some((_, column, _)) =
            OWN_KEYS.into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(header))
        {
            return Ok(column);
        }
        for (index, kind) in all.kinds.iter().enumerate() {
            let Some(rest) = after(header, &kind.name) else { continue };
            let text = rest
                .and_then(|rest| rest.rsplit_once('@'))
                .filter(|(_, language)| kind.has_texts && error_in_language(language).is_none());
            if let Some((rest, language)) = text {
                let keys = keys_of(&kind.layout, &kind.layout.root, Some(rest), false)
                    .unwrap_or_else(|| vec![rest.to_owned()]);
                return Ok(Column::Translation {
                    path: kind.path(&keys),
                    language: language.to_owned(),
                });
            } else if let Some(keys) = rest
                .map_or(Some(Vec::new()), |_| keys_of(&kind.layout, &kind.layout.root, rest, false))
            {
                return Ok(Column::Value { kind: index, keys });
            }
        }
        let paths = all
            .kinds
            .iter()
            .flat_map(|kind| leaves(kind, Some("KEY")).into_iter().map(|keys| kind.path(&keys)));
        let paths = Vec::from_iter(paths.chain(OWN_KEYS.map(|(name, ..)| name.to_owned())));
        let has_part = |path: &&str| {
            after(path, header).is_some()
                || path.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(header))
        };
        let near = paths
            .iter()
            .map(String::as_str)
            .find(has_part)
            .or_else(|| nearest(header, paths.iter().map(String::as_str)));
        Err(near.map(str::to_owned))
    }

    /// Its header.
    pub(super) fn name(&self, all: &Definitions) -> String {
        match self {
            Column::Value { kind, keys } => all.kinds[*kind].path(keys),
            Column::Translation { path, language } => format!("{path}@{language}"),
            own => OWN_KEYS
                .iter()
                .find(|(_, column, _)| column == own)
                .map_or("", |(name, ..)| name)
                .to_owned(),
        }
    }

    /// The same for every spelling of its header.
    pub(super) fn identity(&self, all: &Definitions) -> String {
        match self {
            Column::Value { kind, keys } => all.kinds[*kind].folded(keys),
            Column::Translation { path, language } => format!("{path}@{}", language_key(language)),
            own => own.name(all),
        }
    }

    /// What it has among the [paths](Record::paths) of a row. All languages of a text share one.
    pub(super) fn path(&self, all: &Definitions) -> String {
        match self {
            Column::Translation { path, .. } => path.clone(),
            other => other.identity(all),
        }
    }

    pub(super) fn shape<'a>(&self, all: &'a Definitions) -> (&'a Layout, &'a Shape) {
        match self {
            Column::Extends => (&PLAIN, &Shape::Text(Text::DefinitionId)),
            Column::Aliases => (&PLAIN, &PLAIN.root),
            Column::Translation { .. } => (&PLAIN, &Shape::Text(Text::Text)),
            Column::Value { kind, keys } if !keys.is_empty() => {
                (&all.kinds[*kind].layout, all.kinds[*kind].shape_at(keys))
            }
            _ => (&PLAIN, &Shape::Bool),
        }
    }
}

/// If a path starts with `key`, what follows the dot after that, if anything.
fn after<'a>(path: &'a str, key: &str) -> Option<Option<&'a str>> {
    let (_, rest) =
        path.split_at_checked(key.len()).filter(|(head, _)| head.eq_ignore_ascii_case(key))?;
    if rest.is_empty() { Some(None) } else { rest.strip_prefix('.').map(Some) }
}

/// The canonical keys of the single value that a dotted path leads to. A map's key may have dots of its own.
fn keys_of(
    layout: &Layout,
    shape: &Shape,
    path: Option<&str>,
    is_in_map: bool,
) -> Option<Vec<String>> {
    match (layout.resolve_present(shape), path) {
        (Shape::Struct(fields), path) if !fields.is_empty() => fields.iter().find_map(|field| {
            let rest = keys_of(layout, &field.shape, after(path?, &field.key)?, is_in_map)?;
            Some([vec![field.key.clone()], rest].concat())
        }),
        (Shape::Map { key, value, .. }, path) if !is_in_map => {
            let path = path?;
            path.match_indices('.').map(|(at, _)| at).chain([path.len()]).find_map(|end| {
                let rest = keys_of(layout, value, path.get(end + 1..), true)?;
                let (mut own, mut problems) = (Json::from(&path[..end]), Problems::default());
                layout.normalize(key, &mut own, &mut problems);
                let own = own.as_str().map_or_else(|| own.to_string(), str::to_owned);
                problems.first_fatal().is_none().then(|| [vec![own], rest].concat())
            })
        }
        (_, path) => path.is_none().then(Vec::new),
    }
}

/// The keys of the values that any definition can have. Maps have only `map_key`.
pub(super) fn leaves<'a>(kind: &'a FragmentKind, map_key: Option<&'a str>) -> Vec<Vec<&'a str>> {
    // Types can contain themselves, and each other many times.
    const MAX_LEVELS: usize = 4;
    let (mut found, mut waiting) = (Vec::new(), vec![(&kind.layout.root, Vec::new(), false)]);
    while let Some((shape, keys, is_in_map)) = waiting.pop() {
        let under = |key| [&keys[..], &[key]].concat();
        match kind.layout.resolve_present(shape) {
            _ if keys.len() > MAX_LEVELS => {}
            Shape::Struct(fields) if !fields.is_empty() => {
                waiting.extend(
                    fields
                        .iter()
                        .rev()
                        .map(|field| (&field.shape, under(field.key.as_str()), is_in_map)),
                );
            }
            Shape::Map { value, .. } if !is_in_map => {
                waiting.extend(map_key.map(|key| (&**value, under(key), true)))
            }
            _ => found.push(keys),
        }
    }
    found
}

/// A cell as an export has it now.
#[derive(Default)]
pub(super) struct Current {
    pub cell: Option<Cell>,
    /// Whether the definition itself states the value.
    pub is_own: bool,
    /// Whether it does without the inherited one.
    pub is_dropped: bool,
}

/// One definition, as a row.
pub(super) struct Record<'a> {
    all: &'a Definitions,
    index: usize,
    texts: OnceCell<Vec<(String, String)>>,
}

impl<'a> Record<'a> {
    pub(super) fn new(all: &'a Definitions, index: usize) -> Record<'a> {
        Record { all, index, texts: OnceCell::new() }
    }

    pub(super) fn current(&self, column: &Column) -> Current {
        let is_dropped = self.drops(column);
        let Some((value, is_own)) = self.value(column) else {
            return Current { cell: None, is_own: false, is_dropped };
        };
        let (layout, shape) = column.shape(self.all);
        Current { cell: cell_of(layout, shape, &value), is_own, is_dropped }
    }

    /// The paths of the columns in which it may have a value.
    pub(super) fn paths(&self, with_texts: bool) -> Vec<String> {
        let mut paths = Vec::from(OWN_KEYS.map(|(name, ..)| name.to_owned()));
        for (kind, data) in &self.all.all()[self.index].fragments {
            let kind = &self.all.kinds[*kind];
            let values = data.iter().flat_map(|data| kind.values(data));
            paths.extend(values.map(|(keys, _)| kind.folded(&keys)).chain([kind.name.clone()]));
        }
        if with_texts {
            paths.extend(self.texts().iter().map(|(path, _)| path.clone()));
        }
        paths
    }

    /// Whether the column is of a fragment that it does not have.
    pub(super) fn lacks(&self, column: &Column) -> bool {
        matches!(column, Column::Value { kind, .. } if self.all.fragment(self.index, *kind).is_none())
    }

    fn drops(&self, column: &Column) -> bool {
        let Column::Value { kind, keys } = column else { return false };
        let folded = |keys: &[String]| self.all.kinds[*kind].folded(keys);
        self.all.all()[self.index].without.iter().any(|(own, gone)| {
            own == kind && keys.get(..gone.len()).is_some_and(|start| folded(start) == folded(gone))
        })
    }

    fn texts(&self) -> &[(String, String)] {
        self.texts.get_or_init(|| self.all.texts(self.index))
    }

    fn value(&self, column: &Column) -> Option<(Cow<'a, Json>, bool)> {
        let (all, own) = (self.all, &self.all.all()[self.index]);
        let (value, is_own) = match column {
            Column::Extends => (all.all()[own.parent?].id.as_str().into(), true),
            Column::Abstract => (own.is_abstract.then_some(true)?.into(), true),
            Column::Data => (
                own.is_data.then_some(true)?.into(),
                own.parent.is_none_or(|parent| !all.all()[parent].is_data),
            ),
            Column::Aliases => (Json::array(own.aliases.iter().map(|alias| alias.as_str())), true),
            Column::Value { kind, keys } => {
                let value = all.kinds[*kind].value(all.fragment(self.index, *kind)??, keys)?;
                return Some((
                    Cow::Borrowed(value.json),
                    all.stated_at(self.index, *kind, keys).is_some(),
                ));
            }
            Column::Translation { path, language } => {
                let (_, source) = self.texts().iter().find(|(own, _)| own == path)?;
                let found = all.resolution.translations.find(
                    own.id.as_str(),
                    path,
                    source,
                    &language_key(language),
                )?;
                (found.text.as_str().into(), all.find(&found.under) == Some(self.index))
            }
        };
        Some((Cow::Owned(value), is_own))
    }
}
