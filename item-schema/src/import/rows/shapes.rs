//! Guesses the layout of one version from its counts.

use std::collections::BTreeMap;

use item_model::{
    ANY_JSON, Difference, Field, Json, Layout, Length, NamedType, Path, RESERVED_PREFIX, Segment,
    Shape, Text, VERSION_KEY, Variant, errors_in_keys, reserved_type,
};

use super::counts::{Count, Counts, Entry};
use super::kind::{Family, Kind};
use super::notes::{Notes, quoted};
use super::place::{Member, Objects, Place};
use super::scalars::{is_name, is_string};

/// A place seldom has two types by design, so a second type is dirt up to this many times the rare share.
const TYPE_FACTOR: u64 = 5;
/// Likewise for a key that every entry of another version has.
const MIXED_FACTOR: u64 = 10;

/// The same place in the module's other versions.
type Peers<'a, T> = [(u8, &'a T)];

fn within<'a, T, U>(
    peers: &Peers<'a, T>,
    part: impl Fn(&'a T) -> Option<&'a U>,
) -> Vec<(u8, &'a U)> {
    peers.iter().filter_map(|(version, peer)| Some((*version, part(peer)?))).collect()
}

fn path_to(path: &str, key: &str) -> String {
    let key = Path(vec![Segment::Key(key.to_owned())]).to_string();
    format!("{path}{}{key}", if path.is_empty() || key.starts_with('[') { "" } else { "." })
}

fn commonest_family(kinds: &Counts<Kind>) -> Option<Family> {
    let n = |family: &Family| kinds.n(|kind| kind.family() == Some(*family));
    Family::ALL.into_iter().filter(|family| n(family) > 0).max_by_key(n)
}

pub(super) fn layout(
    notes: &mut Notes,
    name: &str,
    data: &Objects,
    peers: &Peers<'_, Objects>,
) -> Layout {
    let mut guesser = Guesser { notes, types: BTreeMap::new() };
    let shape = Shape::Struct(guesser.fields(data, peers, ""));
    guesser.types.insert(name.to_owned(), NamedType { docs: String::new(), shape });
    Layout { root: Shape::Named(name.to_owned()), types: guesser.types }.settled()
}

struct Guesser<'a> {
    notes: &'a mut Notes,
    /// The library's types that are in use.
    types: BTreeMap<String, NamedType>,
}

impl Guesser<'_> {
    fn any(&mut self, path: &str, reason: &str) -> Shape {
        self.notes.guess(path, format!("any JSON, since {reason}"));
        let any = NamedType { docs: String::new(), shape: Shape::Foreign(Json::object([])) };
        self.types.insert(ANY_JSON.to_owned(), any);
        Shape::Named(ANY_JSON.to_owned())
    }

    fn shape(&mut self, place: &Place, peers: &Peers<'_, Place>, path: &str) -> Shape {
        let total = place.kinds.n(|_| true);
        if let Some(count) = place.kinds.sum(|kind| kind == Kind::Unstorable) {
            self.notes.dirt(
                path,
                "a string with NUL, or a number that no double holds",
                &count,
                total,
            );
        }
        let shape = self.present(place, peers, path);
        match place.kinds.sum(|kind| kind == Kind::Null) {
            None => shape,
            Some(_) if shape == Shape::Named(ANY_JSON.to_owned()) => shape,
            Some(count) if self.notes.is_rare(count.n, total) => {
                self.notes.dirt(path, "null", &count, total);
                shape
            }
            Some(count) => {
                self.notes.guess(path, format!("it may be null, as {} of {total} are", count.n));
                Shape::Option(shape.into())
            }
        }
    }

    /// The shape of the values other than null.
    fn present(&mut self, place: &Place, peers: &Peers<'_, Place>, path: &str) -> Shape {
        let kinds = &place.kinds;
        let total = kinds.n(|kind| kind.family().is_some());
        let n = |wanted: Kind| kinds.n(|kind| kind == wanted);
        let integers = n(Kind::Natural) + n(Kind::Negative) + n(Kind::Huge);
        let is_integer = integers > 0
            && !self.notes.is_rare(integers, total)
            && n(Kind::Pointed) + n(Kind::Fraction) <= (self.notes.rare * integers as f64) as u64;
        let family_of = |kind: Kind| match kind {
            Kind::Digits if is_integer => Some(Family::Number),
            _ => kind.family(),
        };
        let counts =
            Family::ALL.map(|family| (family, kinds.sum(|kind| family_of(kind) == Some(family))));
        let mut counts =
            Vec::from_iter(counts.into_iter().filter_map(|(family, count)| Some((family, count?))));
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(count.n));
        let Some(&(family, _)) = counts.first() else {
            return self.any(path, "the rows have no value here but null");
        };

        let with_data = self.enum_with_data(place, peers, path);
        let is_adopted = |own: Family| match with_data {
            Some(_) => matches!(own, Family::String | Family::Object),
            None => own == family,
        };
        let others = Vec::from_iter(counts.iter().filter(|(family, _)| !is_adopted(*family)));
        if others.iter().any(|(_, count)| !self.notes.is_rare(count.n, TYPE_FACTOR * total)) {
            let seen =
                counts.iter().map(|(family, count)| format!("{} in {}", family.noun(), count.n));
            return self
                .any(path, &format!("it is {} of {total}", Vec::from_iter(seen).join(" and ")));
        }
        for (family, count) in others {
            let example = if *family == Family::String {
                quoted(&count.example)
            } else {
                count.example.to_string()
            };
            self.notes.dirt(path, &format!("{}, such as {example}", family.noun()), count, total);
        }
        with_data.unwrap_or_else(|| match family {
            Family::Bool => Shape::Bool,
            Family::Number => {
                if let Some(count) = kinds.sum(|kind| kind == Kind::Digits && is_integer) {
                    let what =
                        format!("an integer in a string, such as {}", quoted(&count.example));
                    self.notes.spelling(path, &what, &count, total);
                }
                match self.notes.number(kinds, path) {
                    Shape::Float(..) if place.has_long_integer => self.any(
                        path,
                        "no integer type has all its numbers, and a double would round some",
                    ),
                    number => number,
                }
            }
            Family::String => {
                self.notes.string(place, &Vec::from_iter(peers.iter().map(|(_, peer)| *peer)), path)
            }
            Family::List => {
                let path = format!("{path}[]");
                let element = match &place.elements {
                    Some(elements) => {
                        self.shape(elements, &within(peers, |peer| peer.elements.as_deref()), &path)
                    }
                    None => self.any(&path, &format!("all {} lists are empty", n(Kind::List))),
                };
                Shape::List(element.into(), Length::ANY)
            }
            Family::Object => match &place.objects {
                Some(objects) => {
                    self.object(objects, &within(peers, |peer| peer.objects.as_deref()), path)
                }
                None => self.any(path, "the rows have too many places to count this one"),
            },
        })
    }

    /// An enum such as `"Plain"` or `{"Fire": 3}`, if the place has both forms.
    fn enum_with_data(
        &mut self,
        place: &Place,
        peers: &Peers<'_, Place>,
        path: &str,
    ) -> Option<Shape> {
        let (objects, total) =
            (place.objects.as_deref()?, place.kinds.n(|kind| kind.family().is_some()));
        let names = self.notes.names(place);
        let is_common = |n: u64| n > 0 && !self.notes.is_rare(n, total);
        let is_variant = |entry: &&Entry<Member>| {
            let is_taken = names
                .common
                .iter()
                .any(|name| name.count.example.eq_ignore_ascii_case(entry.text()));
            is_common(entry.n()) && is_name(entry.text()) && !is_taken
        };
        let (keys, rare): (Vec<_>, Vec<_>) = objects.keys.entries.iter().partition(is_variant);
        let strings = place.kinds.n(is_string) - names.misfits();
        let fitting = strings + objects.with_one_key.min(keys.iter().map(|entry| entry.n()).sum());
        if !is_common(strings) || keys.is_empty() || is_common(total - fitting) {
            return None;
        }
        let guess = format!(
            "an enum with data, as {fitting} of {total} are a name or an object of one key"
        );
        self.notes.guess(path, guess);
        let mut variants = self.notes.variants(names, path);
        let rare = rare.into_iter().map(Entry::count).collect();
        self.notes.rare_texts(path, "key", rare, objects.keys.others.sum(|_| true), total);
        let peers = within(peers, |peer| peer.objects.as_deref());
        variants.extend(
            keys.into_iter().map(|entry| {
                Variant::new(entry.text(), "", Some(self.member(entry, &peers, path)))
            }),
        );
        Some(Shape::Enum(variants))
    }

    fn member(&mut self, entry: &Entry<Member>, peers: &Peers<'_, Objects>, path: &str) -> Shape {
        self.notes.other_cases(path, entry);
        let (key, values) = (entry.text(), &entry.tally.values);
        let path = path_to(path, key);
        if key == "tagName" && self.notes.holds_tags(&values.kinds) {
            self.notes.adopt_text(&values.kinds, (Text::Tag, "a tag"), &path, "strings");
            if let Some(count) = values.kinds.sum(|kind| !is_string(kind)) {
                self.notes.dirt(&path, "not a string", &count, entry.n());
            }
            return Shape::Text(Text::Tag);
        }
        self.shape(values, &within(peers, |peer| Some(&peer.keys.get(key)?.tally.values)), &path)
    }

    fn object(&mut self, objects: &Objects, peers: &Peers<'_, Objects>, path: &str) -> Shape {
        let kinds = objects.keys.kinds();
        let Some(reason) = self.sign_of_map(objects, &kinds) else {
            let fields = self.fields(objects, peers, path);
            return self.structure(fields);
        };
        self.notes.guess(path, format!("a map, since {reason}"));
        let (path, values) = (format!("{path}.*"), objects.values());
        let value = match values.kinds.0.is_empty() {
            true => self.any(&path, "the rows have no value here"),
            false => self.shape(&values, &[], &path),
        };
        Shape::Map { key: self.key(&kinds, &path).into(), value: value.into(), length: Length::ANY }
    }

    /// The evidence that the keys are data, if they are.
    fn sign_of_map(&self, objects: &Objects, kinds: &Counts<Kind>) -> Option<String> {
        let (entries, n, keys) = (&objects.keys.entries, objects.n, kinds.n(|_| true));
        let common =
            Vec::from_iter(entries.iter().filter(|entry| !self.notes.is_rare(entry.n(), n)));
        let rare = keys - common.iter().map(|entry| entry.n()).sum::<u64>();
        let family = |entry: &Entry<Member>| commonest_family(&entry.tally.values.kinds);
        let is_alike = common.windows(2).all(|pair| family(pair[0]) == family(pair[1]));
        let data = kinds.sum(|kind| !matches!(kind, Kind::Word | Kind::Prose));
        if keys == 0 {
            Some(format!("all {n} objects are empty"))
        } else if let Some(data) = data.filter(|data| 2 * data.n > keys) {
            Some(format!("{} of {keys} keys are values such as {}", data.n, quoted(&data.example)))
        } else if 5 * rare > keys {
            Some(format!("{rare} of {keys} keys are rare ones"))
        } else if is_alike && common.len() >= 3 && common.iter().all(|entry| 10 * entry.n() < 9 * n)
        {
            Some(format!(
                "its {} keys have values of one type, and each is missing from many of {n} objects",
                common.len()
            ))
        } else {
            None
        }
    }

    fn key(&mut self, kinds: &Counts<Kind>, path: &str) -> Shape {
        let total = kinds.n(|_| true);
        let others = kinds.sum(|kind| kind != Kind::Digits);
        if total > 0 && others.as_ref().is_none_or(|count| self.notes.is_rare(count.n, total)) {
            let fitting = kinds.n(|kind| kind == Kind::Digits);
            self.notes.guess(path, format!("an integer, as {fitting} of {total} keys are"));
            if let Some(count) = others {
                let what = format!("a key that is no integer, such as {}", quoted(&count.example));
                self.notes.dirt(path, &what, &count, total);
            }
            return Shape::integer(i64::MIN.into()..=i64::MAX.into());
        }
        let before = self.notes.findings.len();
        let text = self.notes.text(kinds, path, "keys").filter(|text| text.rule().is_key);
        text.map(Shape::Text).unwrap_or_else(|| {
            self.notes.findings.truncate(before);
            Shape::ANY_STRING
        })
    }

    /// A struct, or the library's type for Unreal's tags if it has just those fields.
    fn structure(&mut self, fields: Vec<Field>) -> Shape {
        let [tag, container] =
            ["GameplayTag", "GameplayTagContainer"].map(|name| format!("{RESERVED_PREFIX}{name}"));
        let tags = Shape::List(Shape::Named(tag.clone()).into(), Length::ANY);
        let name = match &fields[..] {
            [only] if *only == Field::new("tagName", Shape::Text(Text::Tag)) => tag,
            [only] if *only == Field::new("gameplayTags", tags) => container,
            _ => return Shape::Struct(fields),
        };
        self.types.extend(reserved_type(&name).map(|named| (name.clone(), named)));
        Shape::Named(name)
    }

    fn fields(&mut self, objects: &Objects, peers: &Peers<'_, Objects>, path: &str) -> Vec<Field> {
        let n = objects.n;
        let (mut adopted, mut rare) = (Vec::new(), Vec::new());
        // For each other version, the most objects that have one of its keys.
        let mut mixed = BTreeMap::<u8, u64>::new();
        for entry in &objects.keys.entries {
            let key = entry.text();
            if path.is_empty() && key.eq_ignore_ascii_case(VERSION_KEY) {
                continue;
            }
            let is_usual =
                |peer: &Objects| peer.keys.get(key).is_some_and(|own| 10 * own.n() >= 9 * peer.n);
            let is_seldom = self.notes.is_rare(entry.n(), MIXED_FACTOR * n) && 2 * entry.n() < n;
            if let Some((version, _)) = peers.iter().find(|(_, peer)| is_seldom && is_usual(peer)) {
                let what = format!("the key {} of version {version}", quoted(key));
                self.notes.dirt(path, &what, &entry.count(), n);
                let most = mixed.entry(*version).or_default();
                *most = entry.n().max(*most);
            } else if let Some(cause) =
                errors_in_keys([key.to_owned()].iter(), false).flatten().next()
            {
                self.notes.dirt(path, &cause, &entry.count(), n);
            } else if self.notes.is_rare(entry.n(), n) {
                rare.push(entry.count());
            } else {
                adopted.push(entry);
            }
        }
        self.notes.rare_texts(path, "key", rare, objects.keys.others.sum(|_| true), n);

        let field = |entry: &Entry<Member>| {
            // An entry that has the keys of another version may lack those that replaced them.
            let is_unknown_to = |version: u8| {
                peers.iter().any(|(own, peer)| {
                    *own == version
                        && peer.keys.get(entry.text()).is_none_or(|key| 2 * key.n() < peer.n)
                })
            };
            let excused = mixed.iter().filter(|(version, _)| is_unknown_to(**version));
            let excused = excused.map(|(_, n)| n).sum();
            let field = Field::new(entry.text(), self.member(entry, peers, path));
            self.with_presence(field, objects.lacking(&entry.tally), excused, n, path)
        };
        adopted.into_iter().map(field).collect()
    }

    /// Settles whether a key may be missing. That `excused` of the `n` objects lack it is known to be dirt.
    fn with_presence(
        &mut self,
        field: Field,
        lacking: Option<Count>,
        excused: u64,
        n: u64,
        path: &str,
    ) -> Field {
        let path = path_to(path, &field.key);
        if matches!(field.shape, Shape::Option(_)) {
            return Field { default: Some(Json::Null), ..field };
        }
        let Some(lacking) = lacking else { return field };
        if self.notes.is_rare(lacking.n.saturating_sub(excused), n) {
            self.notes.dirt(&path, "missing", &lacking, n);
            return field;
        }
        self.notes.seen(Difference::Guessed, &path, "it may be missing", &lacking, Some(n));
        match field.shape == Shape::Named(ANY_JSON.to_owned()) {
            true => Field { default: Some(Json::Null), ..field },
            false => Field { omit_none: true, ..field },
        }
    }
}
