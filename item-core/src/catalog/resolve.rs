//! Follows `extends`, and makes the definitions.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use item_model::{Json, Locator, Path, Segment, excerpt, offset_in};
use rustc_hash::FxHashMap;

use super::aliases::Aliases;
use super::fragment::{Base, Cause, FragmentProblem, FragmentType};
use super::outline::{Outline, Problems};
use super::resolved::{Resolution, Resolved, Stated};
use super::source::Source;
use super::translations::Translations;
use super::written::Written;
use super::{Catalog, CatalogError, Inner, ids};
use crate::entry::{Entry, Typed};
use crate::{Definition, Fragments};

/// One fragment of a definition, as its children inherit it.
struct Inherited {
    /// An index into the types.
    kind: usize,
    /// `None` where a problem has been reported already, or only the game can read it.
    data: Option<Json>,
    /// `None` if `data` is, or if keys are still missing.
    value: Option<Typed>,
    /// For a [`Resolution`]: `data`, and each default that had an alias.
    shown: Option<Arc<Json>>,
}

/// What a tool wants to know besides the catalog. It is told of the fragments that take the slower path, as all do
/// whose types come from schema files.
pub(super) enum Tool<'a> {
    None,
    /// A list for each source.
    Written(&'a mut [Vec<Written>]),
    Resolution(&'a mut Resolution),
}

/// The fragments that a definition's children inherit. `None` if one of its ancestors is missing or in
/// a cycle.
type Inheritance = Option<Vec<Rc<Inherited>>>;

pub(super) fn catalog(
    sources: &[Source],
    types: &[FragmentType<'_>],
    hint: &'static str,
    mut tool: Tool<'_>,
) -> Result<Catalog, CatalogError> {
    let mut problems = Problems::new(sources);
    let outlines = problems.outlines();
    let by_id = ids::index(&outlines, &mut problems);
    let kinds = types.iter().enumerate().map(|(kind, fragment)| (fragment.name, kind)).collect();
    if let Tool::Resolution(all) = &mut tool {
        all.definitions.extend(outlines.iter().map(|outline| unresolved(sources, outline)));
    }
    let mut resolver = Resolver {
        sources,
        outlines: &outlines,
        by_id,
        types,
        hint,
        kinds,
        problems,
        tool,
        current: 0,
    };

    let parents: Vec<Option<usize>> =
        outlines.iter().map(|outline| resolver.parent(outline)).collect();
    let mut inheritances: FxHashMap<usize, Inheritance> =
        parents.iter().flatten().map(|parent| (*parent, None)).collect();
    let mut catalog = Inner::default();
    catalog.definitions.reserve(outlines.len());
    let mut is_data = vec![false; outlines.len()];
    for index in resolver.parents_first(&parents) {
        let outline = &outlines[index];
        is_data[index] =
            outline.is_data.or(parents[index].map(|parent| is_data[parent])).unwrap_or(false);
        let inherited = match parents[index] {
            Some(parent) => inheritances[&parent].as_deref(),
            None => outline.extends.is_none().then_some(&[][..]),
        };
        resolver.current = index;
        if let Some(resolved) = resolver.resolved() {
            resolved.parent = parents[index].filter(|_| inherited.is_some());
            resolved.is_data = is_data[index];
        }
        let (values, passed_on) =
            resolver.definition(outline, inherited, inheritances.contains_key(&index));
        inheritances.entry(index).and_modify(|slot| *slot = passed_on);
        let aliases = outline.aliases.iter().map(|(alias, _)| alias.clone());
        if outline.is_abstract {
            catalog.abstracts.extend(aliases.chain([outline.id.clone()]));
        } else {
            let definition = Definition::from_parts(
                outline.id.clone(),
                Fragments::from_typed(values),
                is_data[index],
            );
            catalog.aliases.extend(aliases.map(|alias| (alias, definition.clone())));
            catalog.definitions.insert(outline.id.clone(), definition);
        }
    }
    let Resolver { by_id, mut problems, tool, .. } = resolver;
    let translations = Translations::read((&outlines, &by_id, &parents), &mut problems);
    match tool {
        Tool::Resolution(all) => {
            (all.translations, all.tag_files) = (translations, problems.tag_files.clone())
        }
        _ => catalog.translations = translations,
    }
    problems.finish().map(|()| Catalog(Arc::new(catalog)))
}

fn span(source: &Source, json: &str) -> Range<usize> {
    let start = offset_in(source.json(), json);
    start..start + json.len()
}

fn unresolved(sources: &[Source], outline: &Outline<'_>) -> Resolved {
    Resolved {
        id: outline.id.clone(),
        aliases: outline.aliases.iter().map(|(alias, _)| alias.clone()).collect(),
        file: outline.file,
        span: span(&sources[outline.file], outline.text),
        is_abstract: outline.is_abstract,
        is_data: false,
        parent: None,
        without: Vec::new(),
        stated: Vec::new(),
        fragments: Vec::new(),
    }
}

struct Resolver<'a, 't> {
    sources: &'a [Source],
    outlines: &'a [Outline<'a>],
    by_id: FxHashMap<&'a str, usize>,
    types: &'a [FragmentType<'a>],
    /// What to do about a fragment whose name is like none of `types`.
    hint: &'static str,
    kinds: FxHashMap<&'a str, usize>,
    problems: Problems<'a>,
    tool: Tool<'t>,
    /// The index of the definition that is being resolved.
    current: usize,
}

fn key(name: &str) -> Segment {
    Segment::Key(name.to_owned())
}

impl Resolver<'_, '_> {
    fn resolved(&mut self) -> Option<&mut Resolved> {
        if let Tool::Resolution(all) = &mut self.tool {
            Some(&mut all.definitions[self.current])
        } else {
            None
        }
    }

    fn parent(&mut self, outline: &Outline<'_>) -> Option<usize> {
        let (id, at) = outline.extends.as_ref()?;
        let parent = self.by_id.get(&**id).copied();
        if let Some(cause) = parent.is_none().then(|| self.unknown_id(id)).flatten() {
            self.problems.add(outline, at, [key("extends")], cause);
        }
        parent
    }

    fn unknown_id(&self, id: &str) -> Option<String> {
        let advice =
            self.problems.suggestion(id, self.outlines.iter().map(|outline| outline.id.as_str()));
        let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
        (!self.problems.may_be_in_unread_file(id))
            .then(|| format!("no definition is named {}{advice}", excerpt(&id.into())))
    }

    /// Orders the definitions so that parents come first, and reports each cycle. A definition in a
    /// cycle inherits nothing.
    fn parents_first(&mut self, parents: &[Option<usize>]) -> Vec<usize> {
        let (mut order, mut is_seen) =
            (Vec::with_capacity(parents.len()), vec![false; parents.len()]);
        for start in 0..parents.len() {
            let (first, mut next) = (order.len(), Some(start));
            while let Some(index) = next.filter(|index| !is_seen[*index]) {
                is_seen[index] = true;
                order.push(index);
                next = parents[index];
            }
            if let Some(cycle) = order[first..].iter().position(|index| Some(*index) == next) {
                let members = &order[first + cycle..];
                let ids: Vec<&str> = members
                    .iter()
                    .chain(&members[..1])
                    .take(10)
                    .map(|index| self.outlines[*index].id.as_str())
                    .collect();
                let outline = &self.outlines[members[0]];
                let at = outline.extends.as_ref().map_or(outline.text, |(_, at)| at);
                let cause = format!("this is a cycle: {}", ids.join(" extends "));
                self.problems.add(outline, at, [key("extends")], cause);
            }
            order[first..].reverse();
        }
        order
    }

    fn kind(&mut self, outline: &Outline<'_>, name: &str, at: &str) -> Option<usize> {
        let in_any_case = || self.types.iter().position(|fragment| fragment.answers_to(name));
        let kind = self.kinds.get(name).copied().or_else(in_any_case);
        if kind.is_none() {
            let advice =
                self.problems.suggestion(name, self.types.iter().map(|fragment| fragment.name));
            let cause = format!("no such fragment; {}", advice.as_deref().unwrap_or(self.hint));
            self.problems.add(outline, at, [key(name)], cause);
        }
        kind
    }

    fn definition(
        &mut self,
        outline: &Outline<'_>,
        inherited: Option<&[Rc<Inherited>]>,
        is_extended: bool,
    ) -> (Vec<Entry>, Inheritance) {
        let must_be_whole = inherited.is_some() && !outline.is_abstract;
        let mut passed_on = inherited.unwrap_or_default().to_vec();
        for (name, at) in &outline.without {
            let Some((kind, path)) = self.dropped(outline, name, at) else { continue };
            let place = passed_on.iter().position(|one| one.kind == kind);
            let keys = match (place.map(|place| passed_on.remove(place)), path) {
                (Some(_), None) => Some(Vec::new()),
                (Some(base), Some(path)) => {
                    let (rest, keys) = self.without_key(&base, path);
                    passed_on.push(rest.map_or(base, Rc::new));
                    keys
                }
                (None, _) => None,
            };
            match (keys, self.resolved()) {
                (Some(keys), Some(resolved)) => resolved.without.push((kind, keys)),
                // A fragment may be listed twice, or with one of its keys.
                (None, _)
                    if inherited.is_some_and(|all| {
                        place.is_some() || all.iter().all(|one| one.kind != kind)
                    }) =>
                {
                    let name = path.map_or(self.types[kind].name, |_| name);
                    self.problems.add(
                        outline,
                        at,
                        [key("without")],
                        format!("it inherits no {name}"),
                    );
                }
                _ => {}
            }
        }

        let (mut values, mut own) =
            (Vec::with_capacity(passed_on.len() + outline.fragments.len()), Vec::new());
        let mut written: Vec<(usize, &str)> = Vec::with_capacity(outline.fragments.len());
        // Of a key that is repeated exactly, the last wins.
        for (name, text) in outline.fragments.iter().rev() {
            let Some(kind) = self.kind(outline, name, text) else { continue };
            if let Some((_, other)) = written.iter().find(|(earlier, _)| *earlier == kind) {
                if other != name {
                    let cause = format!("this fragment is also there as {other:?}");
                    self.problems.add(outline, text, [key(name)], cause);
                }
                continue;
            }
            written.push((kind, name));
            let base = passed_on
                .iter()
                .position(|one| one.kind == kind)
                .map(|index| passed_on.remove(index));
            let inherited = base.as_deref().and_then(|base| base.data.as_ref());
            let base = match &base {
                Some(_) => inherited.map_or(Base::Unread, Base::Data),
                None => Base::Nothing,
            };
            let is_plain = !is_extended
                && !matches!(base, Base::Unread)
                && self.types[kind].name.eq_ignore_ascii_case(name);
            match is_plain.then(|| self.types[kind].read_fast(text, inherited)).flatten() {
                Some(value) => values.push(Entry::Typed(value)),
                None => own.push(Rc::new(self.fragment(
                    outline,
                    kind,
                    (name, text),
                    base,
                    must_be_whole,
                ))),
            }
        }
        for one in passed_on.iter().filter(|one| must_be_whole && one.value.is_none()) {
            let errors = one.data.as_ref().and_then(|data| self.types[one.kind].finish(data).err());
            self.report(outline, one.kind, None, errors.unwrap_or_default());
        }
        passed_on.extend(own);
        if let Some(resolved) = self.resolved() {
            resolved.fragments.extend(passed_on.iter().map(|one| (one.kind, one.shown.clone())));
            resolved.fragments.sort_by_key(|(kind, _)| *kind);
        }
        values.extend(passed_on.iter().filter_map(|one| one.value.clone()).map(Entry::Typed));
        (values, inherited.map(|_| passed_on))
    }

    /// The fragment that an entry of `without` names, and the path that follows its name.
    fn dropped<'n>(
        &mut self,
        outline: &Outline<'_>,
        name: &'n str,
        at: &str,
    ) -> Option<(usize, Option<&'n str>)> {
        let ends = std::iter::once(name.len()).chain(name.rmatch_indices('.').map(|(at, _)| at));
        let mut known =
            ends.filter(|end| self.types.iter().any(|fragment| fragment.answers_to(&name[..*end])));
        let end = known.next().or(name.find('.')).unwrap_or(name.len());
        Some((self.kind(outline, &name[..end], at)?, name.get(end + 1..)))
    }

    /// An inherited fragment less one key, if that changes it, and the keys that `path` spells, if it has them.
    fn without_key(
        &self,
        base: &Inherited,
        path: &str,
    ) -> (Option<Inherited>, Option<Vec<String>>) {
        let Some(mut data) = base.data.clone() else { return (None, Some(Vec::new())) };
        let own_id = |id: &str| self.by_id.get(id).map(|index| self.outlines[*index].id.as_str());
        match self.types[base.kind].remove(&mut data, path, &own_id) {
            Some(keys) => {
                (Some(self.finish(base.kind, Some(data), false, &mut Vec::new())), Some(keys))
            }
            None => (None, None),
        }
    }

    fn fragment(
        &mut self,
        outline: &Outline<'_>,
        kind: usize,
        (name, text): (&str, &str),
        base: Base<'_>,
        must_be_whole: bool,
    ) -> Inherited {
        let fragment = &self.types[kind];
        let unreadable = |error: serde_json::Error| {
            vec![FragmentProblem { path: Path::default(), cause: Cause::Other(error.to_string()) }]
        };
        let layer =
            Json::parse(text).map_err(unreadable).and_then(|data| fragment.layer(name, data, base));
        let layer = layer.map_err(|errors| self.report(outline, kind, Some(text), errors)).ok();
        if let (Tool::Written(written), Some(layer)) = (&mut self.tool, &layer) {
            let place = (&self.sources[outline.file], outline);
            let found = Written::new(place, (name, text), fragment, layer, base);
            written[outline.file].push(found);
        }
        let Some((mut layer, version)) =
            layer.and_then(|layer| layer.data.zip(Some(layer.version)))
        else {
            return Inherited { kind, data: None, value: None, shown: None };
        };

        // Resolve aliases before the merge, so that a key which is an alias overrides the inherited key
        // of its definition.
        let (ids, mut errors) = self.follow_aliases(kind, &mut layer, false);
        errors.extend(ids.into_iter().filter_map(|(path, id)| {
            let cause = match self.by_id.get(&*id) {
                Some(index) => self.outlines[*index]
                    .is_abstract
                    .then(|| format!("no item is a {id:?}, since that is abstract")),
                None => self.unknown_id(&id),
            };
            cause.map(|cause| FragmentProblem { path, cause: Cause::Other(cause) })
        }));
        let span = span(&self.sources[outline.file], text);
        if let Some(resolved) = self.resolved() {
            resolved.stated.push(Stated { kind, data: layer.clone(), version, span });
        }
        let data = match base {
            Base::Nothing => Some(layer),
            Base::Unread => None,
            Base::Data(inherited) => Some(fragment.merged(inherited, layer)),
        };
        let finished = self.finish(kind, data, must_be_whole, &mut errors);
        self.report(outline, kind, Some(text), errors);
        finished
    }

    /// Makes the value of merged data. A missing key is an error only if it `must_be_whole`.
    fn finish(
        &self,
        kind: usize,
        data: Option<Json>,
        must_be_whole: bool,
        errors: &mut Vec<FragmentProblem>,
    ) -> Inherited {
        let unread = Inherited { kind, data: None, value: None, shown: None };
        let Some(mut whole) = data.clone() else { return unread };
        errors.extend(self.follow_aliases(kind, &mut whole, true).1);
        let value = match self.types[kind].finish(&whole) {
            Err(more) if must_be_whole => {
                errors.extend(more);
                return unread;
            }
            finished => finished.ok().flatten(),
        };
        let shown = matches!(self.tool, Tool::Resolution(_)).then(|| Arc::new(whole));
        Inherited { kind, data, value, shown }
    }

    /// Replaces the aliases in `data`, and returns every id that it had.
    fn follow_aliases(
        &self,
        kind: usize,
        data: &mut Json,
        fills_defaults: bool,
    ) -> (Vec<(Path, String)>, Vec<FragmentProblem>) {
        let resolve_alias = &|id: &str| {
            let own = self.outlines[*self.by_id.get(id)?].id.as_str();
            (own != id).then(|| own.to_owned())
        };
        let (layout, ids, problems) = (self.types[kind].layout, Vec::new(), Vec::new());
        let mut walk = Aliases { layout, resolve_alias, fills_defaults, ids, problems };
        walk.follow(&layout.root, data, &Path::default());
        (walk.ids, walk.problems)
    }

    /// `text` is the fragment's JSON, or `None` if the definition only inherits the fragment.
    fn report(
        &mut self,
        outline: &Outline<'_>,
        kind: usize,
        text: Option<&str>,
        errors: Vec<FragmentProblem>,
    ) {
        let mut locator = text.map(Locator::new);
        for FragmentProblem { path, cause } in errors {
            let at = locator.as_mut().map_or(outline.text, |locator| {
                locator.find(&path).unwrap_or_else(|nearest| nearest)
            });
            let cause = match (cause, path.0.last()) {
                (Cause::Other(cause), _) => cause,
                (Cause::UnknownKey(keys), last) => {
                    let word = if let Some(Segment::Key(word)) = last { word } else { "" };
                    let advice = self.problems.suggestion(word, keys.iter().map(String::as_str));
                    match advice {
                        Some(advice) => format!("unknown key; {advice}"),
                        None if keys.is_empty() => "unknown key; it takes none".to_owned(),
                        None => format!("unknown key; there are {}", keys.join(", ")),
                    }
                }
            };
            let path = [key(self.types[kind].name)].into_iter().chain(path.0);
            self.problems.add(outline, at, path, cause);
        }
    }
}
