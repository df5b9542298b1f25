//! Finds the version that a fragment was written at, which its file need not state.
//!
//! A file does not change when its fragment gets a new version. So the data is tried at each version,
//! and refused if it fits two at which it means different things.

use std::ops::RangeInclusive;

use item_model::{Json, Operation, Path, Problem, Problems, Step, VERSION_KEY, take_version};

use super::fragment::{Base, Cause, FragmentProblem, FragmentType, Unstated};

/// One definition's own data for a fragment, before it is merged with what the definition inherits.
pub(super) struct Layer {
    /// In canonical spelling at the newest version, perhaps with keys missing. `None` if migrating it
    /// takes a function that only the game has.
    pub data: Option<Json>,
    /// The version that it is written at.
    pub version: u8,
    /// Whether it has no `schemaVersion`, and needs one for the game to read it at `version`.
    pub must_be_stated: bool,
}

/// The version that data without `schemaVersion` is at.
struct Inferred {
    version: u8,
    /// Whether the game would misread or refuse the data unless the version is stated.
    must_be_stated: bool,
}

impl FragmentType<'_> {
    /// Reads a definition's own data for this fragment. `name` is the fragment's name in the file,
    /// which may be a former one.
    pub(super) fn layer(
        &self,
        name: &str,
        mut data: Json,
        base: Base<'_>,
    ) -> Result<Layer, Vec<FragmentProblem>> {
        let mut problems = Problems::default();
        let version = match &mut data {
            Json::Object(members)
                if members.iter().any(|(key, _)| key.eq_ignore_ascii_case(VERSION_KEY)) =>
            {
                problems.under(VERSION_KEY, |problems| take_version(members, problems))
            }
            _ => None,
        };
        let versions = self.lineage().versions_of(name);
        let Some(version) = version else {
            if let Some(problem) = problems.first_fatal() {
                return Err(vec![problem.clone().into()]);
            }
            let Inferred { version, must_be_stated } =
                self.infer_version(&data, versions, base).map_err(|problem| vec![problem])?;
            let data = self.read_at(data, version, base)?;
            return Ok(Layer { data, version, must_be_stated });
        };
        let Some(version) = u8::try_from(version).ok().filter(|version| versions.contains(version))
        else {
            let expected = match versions.into_inner() {
                (1, last) => format!("a version up to {last}"),
                (first, last) => format!("a version from {first} to {last}, which have this name"),
            };
            let problem = Problem::new(expected, version.to_string());
            return Err(vec![Problem { path: Path::key(VERSION_KEY), ..problem }.into()]);
        };
        Ok(Layer { data: self.read_at(data, version, base)?, version, must_be_stated: false })
    }

    /// `versions` are those that have the name under which `data` is written.
    fn infer_version(
        &self,
        data: &Json,
        versions: RangeInclusive<u8>,
        base: Base<'_>,
    ) -> Result<Inferred, FragmentProblem> {
        let last = *versions.end();
        let fits = |version: &u8| self.could_be_at(data, *version, base);
        let version = match self.unstated {
            Unstated::Newest => last,
            Unstated::Fitting => versions.clone().rfind(fits).unwrap_or(last),
            Unstated::At(version) => version.clamp(*versions.start(), last),
        };
        let ambiguous_version = self.ambiguous_version(data, *versions.start()..=version, base);
        match (ambiguous_version, self.unstated) {
            (Some((older, step)), Unstated::Newest | Unstated::Fitting) => {
                let cause = format!(
                    "it has no `{VERSION_KEY}`, and `{}` makes it mean one thing at version {older} and \
                    another at {version}. Add the version that it is written for, or run `items migrate \
                    --definitions DIR --from` with the schemas that the files are written for",
                    step.to_rust()
                );
                Err(FragmentProblem { path: Path::default(), cause: Cause::Other(cause) })
            }
            (ambiguous_version, _) => {
                let changes = || self.migrated(data, version, base).as_ref() != Some(data);
                Ok(Inferred {
                    version,
                    must_be_stated: ambiguous_version.is_some() || version < last && changes(),
                })
            }
        }
    }

    /// Finds an earlier version at which `data` means something other than at the last of `versions`,
    /// with the first step that makes the difference. A `with` function always counts, since only the
    /// game knows what it does.
    fn ambiguous_version(
        &self,
        data: &Json,
        versions: RangeInclusive<u8>,
        base: Base<'_>,
    ) -> Option<(u8, &Step)> {
        let (first, last) = versions.into_inner();
        let meaning = |version| self.read_at(data.clone(), version, base).ok().flatten();
        (first..last).rev().find_map(|older| {
            let between = self.lineage().after(older).iter().filter(|one| one.to <= last);
            let steps = || between.clone().flat_map(|migration| &migration.steps);
            if let Some(hook) = steps().find(|step| step.hook_name().is_some()) {
                return Some((older, hook));
            }
            let changed_by = |is_override| {
                steps().find(|step| run([*step], data, is_override).as_ref() != Some(data))
            };
            let step = changed_by(base.is_inherited()).or_else(|| changed_by(false))?;
            run(steps(), data, base.is_inherited())?;
            let [then, now] = [meaning(older)?, meaning(last)?].map(|own| match base {
                Base::Data(inherited) => self.merged(inherited, own),
                _ => own,
            });
            let root = &self.layout.root;
            let is_same = self.layout.identity(root, &then) == self.layout.identity(root, &now)
                && (!matches!(base, Base::Unread) || has_same_keys(&then, &now));
            (!is_same).then_some((older, step))
        })
    }

    fn could_be_at(&self, data: &Json, version: u8, base: Base<'_>) -> bool {
        self.migrated(data, version, base).is_some()
            && self.read_at(data.clone(), version, base).is_ok()
    }

    /// `data` after the steps since `version`, with every other value as it was spelled.
    pub(super) fn migrated(&self, data: &Json, version: u8, base: Base<'_>) -> Option<Json> {
        let steps = self.lineage().after(version).iter().flat_map(|one| &one.steps);
        let mut own = run(steps.clone(), data, base.is_inherited())?;
        if let Base::Data(inherited) = base
            && let Some(filled) = run(steps, data, false)
        {
            self.keep_filled(&self.layout.root, &mut own, filled, inherited);
        }
        Some(own)
    }
}

/// `None` if a step cannot apply, or if `data` has a key that only a rename brings, and so is newer.
fn run<'a>(
    steps: impl IntoIterator<Item = &'a Step>,
    data: &Json,
    is_override: bool,
) -> Option<Json> {
    let mut data = data.clone();
    let operations = steps.into_iter().flat_map(Step::plan);
    for operation in operations.filter(|one| !is_override || one.applies_to_override()) {
        if let Operation::Move { to: Some(to), .. } = operation {
            let (removal, mut rest) =
                (Operation::Move { from: to.clone(), to: None }, data.clone());
            if removal.apply(&mut rest).is_ok() && rest != data {
                return None;
            }
        }
        operation.apply(&mut data).ok()?;
    }
    Some(data)
}

/// In an override, a key that is left out is inherited, and so is not the same as its default.
fn has_same_keys(a: &Json, b: &Json) -> bool {
    let is_in_b = |(key, a): &(String, Json)| b.get(key).is_some_and(|b| has_same_keys(a, b));
    a.members().len() == b.members().len() && a.members().iter().all(is_in_b)
}
