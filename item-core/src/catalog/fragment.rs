//! Reads one fragment of one definition, on top of what it inherits.

use item_model::{
    Json, Layout, Lineage, Migration, Path, Problem, ProblemKind, Problems, Segment, Shape, Text,
    Upgrade,
};

use crate::codec::Context;
use crate::entry::Typed;
use crate::type_info::TypeInfo;

/// A fragment type, from a derive or from a schema file.
pub struct FragmentType<'a> {
    pub(super) name: &'a str,
    version: u8,
    pub(super) layout: &'a Layout,
    migrations: &'a [Migration],
    /// The Rust type. `None` for a type from a schema file, which can be checked and not constructed.
    info: Option<&'static TypeInfo>,
    /// Whether `read_fast` makes every check: the type has one version and no ids to resolve.
    reads_fast: bool,
    pub(super) unstated: Unstated,
}

/// Which version to assume for a fragment without `schemaVersion`.
#[derive(Clone, Copy)]
pub enum Unstated {
    /// The newest version that had the fragment's name. The game assumes this.
    Newest,
    /// The newest version that the data fits.
    Fitting,
    /// This version, for files that are known to be written for it.
    At(u8),
}

/// What a definition's own data for a fragment lies on.
#[derive(Clone, Copy)]
pub(super) enum Base<'a> {
    Nothing,
    /// An inherited fragment that has a mistake, or that only the game can read.
    Unread,
    Data(&'a Json),
}

impl Base<'_> {
    pub(super) fn is_inherited(self) -> bool {
        !matches!(self, Base::Nothing)
    }
}

/// What is wrong inside a fragment.
pub(super) struct FragmentProblem {
    pub path: Path,
    pub cause: Cause,
}

pub(super) enum Cause {
    /// Carries the valid keys, for a suggestion.
    UnknownKey(Vec<String>),
    Other(String),
}

impl From<Problem> for FragmentProblem {
    fn from(mut problem: Problem) -> FragmentProblem {
        FragmentProblem {
            path: std::mem::take(&mut problem.path),
            cause: Cause::Other(problem.to_string()),
        }
    }
}

impl<'a> FragmentType<'a> {
    /// A type from a schema file.
    pub fn new(
        name: &'a str,
        version: u8,
        layout: &'a Layout,
        migrations: &'a [Migration],
        unstated: Unstated,
    ) -> FragmentType<'a> {
        FragmentType { name, version, layout, migrations, info: None, reads_fast: false, unstated }
    }

    pub(super) fn of(info: &'static TypeInfo) -> FragmentType<'static> {
        let described = info.described();
        let layout = &described.layout;
        let reads_fast = described.reads_fast
            && info.version == 1
            && !layout.types.values().any(|named| holds_ids(&named.shape));
        FragmentType {
            info: Some(info),
            reads_fast,
            ..FragmentType::new(
                info.name,
                info.version,
                layout,
                &described.migrations,
                Unstated::Newest,
            )
        }
    }

    pub(super) fn lineage(&self) -> Lineage<'a> {
        let FragmentType { name, version, layout, migrations, .. } = *self;
        Lineage { name, version, layout, migrations }
    }

    /// Whether the type has or had that name, in any ASCII case.
    pub(super) fn answers_to(&self, name: &str) -> bool {
        let mut former = self.migrations.iter().filter_map(Migration::former_name);
        self.name.eq_ignore_ascii_case(name) || former.any(|own| own.eq_ignore_ascii_case(name))
    }

    /// The value, if the text is canonical and valid. `None` sends the caller to the slower path, which
    /// explains errors.
    pub(super) fn read_fast(&self, text: &str, inherited: Option<&Json>) -> Option<Typed> {
        let read = |text: &str| self.read(text).ok()?;
        match inherited {
            _ if !self.reads_fast => None,
            None => read(text),
            Some(inherited) => read(&self.merged(inherited, Json::parse(text).ok()?).to_string()),
        }
    }

    /// Migrates and normalizes data that is written at `version`. `None` if only the game can migrate
    /// it.
    pub(super) fn read_at(
        &self,
        mut data: Json,
        version: u8,
        base: Base<'_>,
    ) -> Result<Option<Json>, Vec<FragmentProblem>> {
        let (migrations, mut problems) = (self.lineage().after(version), Problems::default());
        let needs_game = self.info.is_none() && migrations.iter().any(|one| one.hook().is_some());
        if needs_game || migrations.len() < usize::from(self.version - version) {
            return Ok(None);
        }
        let upgrade = Upgrade { migrations, layout: self.layout };
        match base {
            Base::Nothing => upgrade.run(&mut data, &mut problems),
            Base::Data(inherited) if !migrations.is_empty() => {
                let (mut filled, mut of_filled) = (data.clone(), Problems::default());
                upgrade.run(&mut filled, &mut of_filled);
                upgrade.run_on_override(&mut data, &mut problems);
                let stops = [ProblemKind::Stuck, ProblemKind::Refused];
                if stops.into_iter().all(|kind| of_filled.count(kind) == 0) {
                    self.keep_filled(&self.layout.root, &mut data, filled, inherited);
                }
            }
            _ => upgrade.run_on_override(&mut data, &mut problems),
        }
        // A definition that extends this one may still add the keys that are missing.
        let is_wrong = |problem: &&Problem| {
            !matches!(
                problem.kind,
                ProblemKind::MissingKey | ProblemKind::TooFewKeys | ProblemKind::Spelling
            )
        };
        let errors: Vec<FragmentProblem> = problems
            .iter()
            .filter(is_wrong)
            .map(|problem| {
                self.unquoted_key(&data, problem).unwrap_or_else(|| self.explain(problem))
            })
            .collect();
        if errors.is_empty() { Ok(Some(data)) } else { Err(errors) }
    }

    /// Gives an override the keys that steps have added to `filled`, where it inherits none. `filled` is the same data,
    /// migrated as if it had no parent.
    pub(super) fn keep_filled(
        &self,
        shape: &Shape,
        own: &mut Json,
        filled: Json,
        inherited: &Json,
    ) {
        let shape = self.layout.resolve_present(shape);
        let ignores_case = match (shape, &*own, inherited) {
            (Shape::Struct(_), Json::Object(_), Json::Object(_)) => true,
            (Shape::Map { key, .. }, Json::Object(_), Json::Object(_)) => key.is_tag(),
            // Anything else overrides as a whole.
            _ => return *own = filled,
        };
        let Json::Object(members) = filled else { return };
        for (key, value) in members {
            let is_it = |(other, _): &&(String, Json)| {
                *other == key || ignores_case && other.eq_ignore_ascii_case(&key)
            };
            let Some((name, inherited)) = inherited.members().iter().find(is_it) else {
                own.set(&key, value);
                continue;
            };
            if let Some((own, shape)) = own.get_mut(&key).zip(self.layout.child(shape, Some(name)))
            {
                self.keep_filled(shape, own, value, inherited);
            }
        }
    }

    pub(super) fn merged(&self, inherited: &Json, own: Json) -> Json {
        let mut merged = inherited.clone();
        self.layout.override_with(&self.layout.root, &mut merged, own);
        merged
    }

    /// Takes out what a dotted path leads to, and gives its keys. A key may have dots of its own, as a tag does.
    pub(super) fn remove<'i>(
        &self,
        data: &mut Json,
        path: &str,
        own_id: &dyn Fn(&str) -> Option<&'i str>,
    ) -> Option<Vec<String>> {
        let (mut shape, mut value, mut rest, mut keys) =
            (&self.layout.root, data, path, Vec::new());
        loop {
            let ignores_case = match self.layout.resolve_present(shape) {
                Shape::Struct(_) => true,
                Shape::Map { key, .. } if **key == Shape::Text(Text::DefinitionId) => {
                    if let Some(id) = own_id(rest).filter(|id| value.remove(id).is_some()) {
                        return Some([keys, vec![id.to_owned()]].concat());
                    }
                    false
                }
                Shape::Map { key, .. } => key.is_tag(),
                _ => return None,
            };
            let starts = |key: &&String| match rest.split_at_checked(key.len()) {
                Some((head, tail)) => {
                    (head == *key || ignores_case && head.eq_ignore_ascii_case(key))
                        && (tail.is_empty() || tail.starts_with('.'))
                }
                None => false,
            };
            let key = value
                .members()
                .iter()
                .map(|(key, _)| key)
                .filter(starts)
                .max_by_key(|key| key.len())?
                .clone();
            keys.push(key.clone());
            let Some(tail) = rest.get(key.len() + 1..) else {
                return value.remove(&key).map(|_| keys);
            };
            (shape, value, rest) =
                (self.layout.child(shape, Some(&key))?, value.get_mut(&key)?, tail);
        }
    }

    /// In TOML, `Currency.Gold = 1` without quotes is a table inside a table.
    fn unquoted_key(&self, data: &Json, problem: &Problem) -> Option<FragmentProblem> {
        let is_unknown = problem.kind == ProblemKind::UnknownKey;
        let path = &problem.path.0[..problem.path.0.len() - usize::from(is_unknown)];
        let (Segment::Key(first), outer) = path.split_last()? else { return None };
        let map = outer
            .iter()
            .try_fold(&self.layout.root, |shape, segment| self.layout.child_at(shape, segment))?;
        let Shape::Map { value: inner, .. } = self.layout.resolve_present(map) else { return None };
        let mut value = path.iter().try_fold(data, |value, segment| match segment {
            Segment::Key(key) => value.get(key),
            Segment::Index(index) => value.elements().get(*index),
        })?;
        let inner = self.layout.resolve_present(inner);
        let is_struct = matches!(inner, Shape::Struct(_));
        let is_own = |key: &str| self.layout.child(inner, Some(key)).is_some();
        let mut name = first.clone();
        while let Some((key, next)) = value
            .members()
            .first()
            .filter(|(key, next)| !is_own(key) && (!is_struct || !next.members().is_empty()))
        {
            (name, value) = (format!("{name}.{key}"), next);
        }
        let cause =
            format!("a name with a dot goes in quotes: write {}", Json::from(name.as_str()));
        (name != *first)
            .then(|| FragmentProblem { path: Path(path.to_vec()), cause: Cause::Other(cause) })
    }

    /// The value of fully merged data. `None` if the type comes from a schema file.
    pub(super) fn finish(&self, data: &Json) -> Result<Option<Typed>, Vec<FragmentProblem>> {
        let (mut data, mut problems) = (data.clone(), Problems::default());
        self.layout.normalize(&self.layout.root, &mut data, &mut problems);
        if problems.first_fatal().is_some() {
            return Err(problems
                .iter()
                .filter(|problem| problem.kind.is_fatal())
                .map(|problem| self.explain(problem))
                .collect());
        }
        self.read(&data.to_string()).map_err(|problem| vec![problem.into()])
    }

    fn read(&self, text: &str) -> Result<Option<Typed>, Problem> {
        let Some(info) = self.info else { return Ok(None) };
        let mut typed = Typed::read(info, text, Context::new())?;
        typed.after_load();
        Ok(Some(typed))
    }

    fn explain(&self, problem: &Problem) -> FragmentProblem {
        if problem.kind != ProblemKind::UnknownKey {
            return problem.clone().into();
        }
        let parent = &problem.path.0[..problem.path.0.len() - 1];
        let parent = parent
            .iter()
            .try_fold(&self.layout.root, |shape, segment| self.layout.child_at(shape, segment));
        let keys = match parent.map(|shape| self.layout.resolve_present(shape)) {
            Some(Shape::Struct(fields)) => fields.iter().map(|field| field.key.clone()).collect(),
            Some(Shape::Union(union)) => {
                let fields = union.cases().flat_map(|(_, case)| case.fields());
                // Another variant may have this very key, and suggesting it would not help.
                let own = problem.path.0.last();
                let keys = fields.map(|field| field.key.clone());
                keys.filter(|key| own != Some(&Segment::Key(key.clone()))).collect()
            }
            _ => Vec::new(),
        };
        FragmentProblem { path: problem.path.clone(), cause: Cause::UnknownKey(keys) }
    }
}

/// Whether the shape has a `DefinitionId`, without following references to named types.
fn holds_ids(shape: &Shape) -> bool {
    *shape == Shape::Text(Text::DefinitionId) || shape.parts().into_iter().any(holds_ids)
}
