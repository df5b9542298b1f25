//! A folder of definitions, with what each inherits worked out.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use item_core::__internal::{
    DefinitionFiles, Found, Resolution, Resolved, Source, Stated, Unstated,
};
use item_core::DefinitionId;
use item_model::{Json, Locator, Role, Segment, nearest, offset_in};

use super::values::FragmentKind;
use crate::contract::History;
use crate::{Contract, Error, Finding};

/// A folder of definition files, with the values that are in effect.
pub struct Definitions {
    pub(crate) contract: Contract,
    pub(super) dir: PathBuf,
    pub(super) files: DefinitionFiles,
    pub(crate) kinds: Vec<FragmentKind>,
    pub(crate) resolution: Resolution,
    /// By each id and alias.
    by_id: HashMap<DefinitionId, usize>,
    /// For each file, where its lines end.
    line_ends: Vec<OnceLock<Vec<usize>>>,
}

/// A finding that has no excerpt yet.
pub(super) struct Note {
    pub found: Found,
    pub rule: String,
    pub is_error: bool,
}

impl Note {
    pub(super) fn warning(self) -> Note {
        Note { is_error: false, ..self }
    }
}

impl Definitions {
    /// Reads the files as the game does.
    ///
    /// # Errors
    ///
    /// [`Error::Definitions`] has what would keep the game from loading them.
    pub fn read(contract: &Contract, dir: impl AsRef<Path>) -> Result<Definitions, Error> {
        let dir = dir.as_ref();
        dir.read_dir().map_err(Error::io(dir))?;
        Definitions::new(contract, dir, DefinitionFiles::read(dir)).sound()
    }

    /// As `read`, but a folder that is empty or not there yet has no definitions.
    ///
    /// # Errors
    ///
    /// As for `read`.
    pub fn read_or_empty(contract: &Contract, dir: impl AsRef<Path>) -> Result<Definitions, Error> {
        let dir = dir.as_ref();
        let files = if dir.exists() {
            DefinitionFiles::read_if_any(dir)
        } else {
            DefinitionFiles(Vec::new())
        };
        Definitions::new(contract, dir, files).sound()
    }

    pub(super) fn new(contract: &Contract, dir: &Path, files: DefinitionFiles) -> Definitions {
        Definitions::at_versions(contract, dir, files, |_| Unstated::Newest)
    }

    pub(super) fn at_versions(
        contract: &Contract,
        dir: &Path,
        files: DefinitionFiles,
        unstated: impl Fn(&History) -> Unstated,
    ) -> Definitions {
        let resolution = files.resolve(&contract.fragment_types(unstated));
        let kinds = contract.live(Role::Fragment).map(FragmentKind::new);
        let names = resolution.definitions.iter().enumerate().flat_map(|(index, one)| {
            one.aliases.iter().chain([&one.id]).map(move |name| (name.clone(), index))
        });
        Definitions {
            contract: contract.clone(),
            dir: dir.to_owned(),
            kinds: kinds.collect(),
            by_id: names.collect(),
            line_ends: files.0.iter().map(|_| OnceLock::new()).collect(),
            files,
            resolution,
        }
    }

    fn sound(mut self) -> Result<Definitions, Error> {
        self.resolution.error.take().map_or(Ok(self), |error| Err(error.into()))
    }

    pub(crate) fn all(&self) -> &[Resolved] {
        &self.resolution.definitions
    }

    /// Those that are not abstract, with their indexes.
    pub(crate) fn concrete(&self) -> impl Iterator<Item = (usize, &Resolved)> {
        self.all().iter().enumerate().filter(|(_, one)| !one.is_abstract)
    }

    pub(super) fn find(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// As `find`, or an error with the nearest id.
    pub(super) fn require(&self, id: &str) -> Result<usize, Error> {
        self.find(id).ok_or_else(|| {
            let nearest = nearest(id, self.all().iter().map(|one| one.id.as_str()));
            let advice = nearest.map(|id| format!("; did you mean {}?", Json::from(id)));
            Error::file(
                &self.dir,
                format!("no definition is named {}{}", Json::from(id), advice.unwrap_or_default()),
            )
        })
    }

    pub(super) fn kind(&self, name: &str) -> Option<usize> {
        self.kinds.iter().position(|kind| kind.name.eq_ignore_ascii_case(name))
    }

    /// A definition, and then its ancestors.
    pub(super) fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.all()[*index].parent)
    }

    /// The data in effect, without defaults. The inner `None` is data that has a mistake, or that only the game can read.
    pub(super) fn fragment(&self, index: usize, kind: usize) -> Option<Option<&Json>> {
        let (_, data) = self.all()[index].fragments.iter().find(|(own, _)| *own == kind)?;
        Some(data.as_deref())
    }

    pub(super) fn stated(&self, index: usize, kind: usize) -> Option<&Stated> {
        self.all()[index].stated.iter().find(|own| own.kind == kind)
    }

    /// What a definition itself says at these keys.
    pub(super) fn stated_at(
        &self,
        index: usize,
        kind: usize,
        keys: &[impl AsRef<str>],
    ) -> Option<&Json> {
        self.kinds[kind].stated(&self.stated(index, kind)?.data, keys)
    }

    /// The definition that states a value in effect, unless it is a default.
    pub(super) fn origin(
        &self,
        index: usize,
        kind: usize,
        keys: &[impl AsRef<str>],
    ) -> Option<usize> {
        self.kinds[kind].stated(self.fragment(index, kind)??, keys)?;
        self.lineage(index).find(|own| self.stated_at(*own, kind, keys).is_some())
    }

    pub(super) fn source(&self, index: usize) -> &Source {
        &self.files.0[self.all()[index].file]
    }

    /// The place in its file where a definition states these keys, or the nearest around it.
    pub(super) fn offset(
        &self,
        index: usize,
        kind: Option<usize>,
        keys: &[impl AsRef<str>],
    ) -> usize {
        match kind.and_then(|kind| self.stated(index, kind)) {
            Some(stated) => locate(self.source(index), stated.span.clone(), keys),
            None => self.source(index).origin(self.all()[index].span.start),
        }
    }

    /// The line of an offset in a file, counted from 1.
    pub(super) fn line(&self, file: usize, offset: usize) -> usize {
        let ends = self.line_ends[file].get_or_init(|| {
            self.files.0[file].text.match_indices('\n').map(|(at, _)| at).collect()
        });
        ends.partition_point(|end| *end < offset) + 1
    }

    /// An error about a definition, at these keys of one of its fragments.
    pub(super) fn note(
        &self,
        rule: &str,
        (index, kind, keys): (usize, Option<usize>, &[&str]),
        cause: impl std::fmt::Display,
    ) -> Note {
        let (own, name) = (&self.all()[index], kind.map(|kind| &*self.kinds[kind].name));
        let all = Vec::from_iter(
            [own.id.as_str()]
                .into_iter()
                .chain(name)
                .chain(keys.iter().copied())
                .map(str::to_owned),
        );
        let path = item_model::Path(all.iter().cloned().map(Segment::Key).collect());
        let (file, offset) = (own.file, Some(self.offset(index, kind, keys)));
        let found = Found { file, offset, message: format!("{path}: {cause}"), keys: all };
        Note { found, rule: rule.to_owned(), is_error: true }
    }

    /// In the order of files and lines, and each once.
    pub(super) fn findings(&self, mut notes: Vec<Note>) -> Vec<Finding> {
        notes.sort_by(|a, b| (&a.found, &a.rule).cmp(&(&b.found, &b.rule)));
        notes.dedup_by(|a, b| (&a.found, &a.rule) == (&b.found, &b.rule));
        let (found, rules): (Vec<_>, Vec<_>) =
            notes.into_iter().map(|note| (note.found, (note.rule, note.is_error))).unzip();
        let problems = self.files.with_excerpts(found);
        let findings = problems.iter().zip(rules).map(|(problem, (rule, is_breaking))| Finding {
            rule: rule.into(),
            is_breaking,
            ..problem.into()
        });
        findings.collect()
    }
}

/// Where a file's text has the value at these keys of the JSON in `span`, or the nearest around it.
pub(super) fn locate(source: &Source, span: Range<usize>, keys: &[impl AsRef<str>]) -> usize {
    let path =
        item_model::Path(keys.iter().map(|key| Segment::Key(key.as_ref().to_owned())).collect());
    let found = Locator::new(&source.json()[span]).find(&path).unwrap_or_else(|nearest| nearest);
    source.origin(offset_in(source.json(), found))
}

/// Calls `visit` with each string of that kind in canonical data, a map's keys included, and the keys that lead to it.
/// Those stop at the first list.
pub(super) fn mentions<'a>(
    kind: &FragmentKind,
    data: &'a Json,
    wanted: item_model::Text,
    visit: &mut dyn FnMut(&[&'a str], &'a str),
) {
    use item_model::Shape;

    let (layout, wanted) = (&*kind.layout, Shape::Text(wanted));
    let mut waiting = vec![(&layout.root, data, Vec::new(), false)];
    while let Some((shape, value, keys, is_in_list)) = waiting.pop() {
        let shape = layout.resolve_for(layout.resolve_present(shape), value);
        if let Some(text) = value.as_str().filter(|_| *shape == wanted) {
            visit(&keys, text);
        }
        for (index, element) in value.elements().iter().enumerate().rev() {
            waiting.extend(
                layout
                    .child_at(shape, &Segment::Index(index))
                    .map(|inner| (inner, element, keys.clone(), true)),
            );
        }
        for (key, member) in value.members().iter().rev() {
            let keys =
                Vec::from_iter(keys.iter().copied().chain((!is_in_list).then_some(key.as_str())));
            if matches!(shape, Shape::Map { key, .. } if *layout.resolve(key) == wanted) {
                visit(&keys, key);
            }
            waiting.extend(
                layout.child(shape, Some(key)).map(|inner| (inner, member, keys, is_in_list)),
            );
        }
    }
}
