//! What the rows hold at one place of a module, counted straight from their text.

use item_model::Lexer;

use super::counts::{Count, Counts, Position, Table, Tally, Visit};
use super::kind::{Kind, is_long_integer};

#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub kinds: Counts<Kind>,
    /// Whether it has an integer that a double would round.
    pub has_long_integer: bool,
    pub strings: Option<Box<Table<(), 64>>>,
    /// The elements of all its lists.
    pub elements: Option<Box<Place>>,
    pub objects: Option<Box<Objects>>,
}

/// The objects at one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Objects {
    pub n: u64,
    /// How many have exactly one key.
    pub with_one_key: u64,
    pub keys: Table<Member, 512>,
    last: Position,
}

/// The values of one key.
#[derive(Clone, Debug, Default)]
pub(super) struct Member {
    pub values: Place,
    /// How many objects have the key.
    n: u64,
    /// An object that lacks it. If there is none, those that have it all came first.
    lacking: Option<Position>,
}

impl Place {
    /// Counts the next value, which is known to be JSON of limited depth.
    pub(super) fn note(&mut self, lexer: &mut Lexer<'_>, visit: &mut Visit) -> Option<()> {
        match lexer.peek() {
            b'"' => {
                let text = lexer.string()?;
                let kind = Kind::of_string(text);
                self.kinds.note(kind, text, visit);
                // Only these kinds can be the names of an enum.
                if matches!(kind, Kind::Word | Kind::Prose) {
                    self.strings.get_or_insert_default().note(text, || kind, visit);
                }
            }
            b'[' | b'{' if visit.room == 0 && self.kinds.0.is_empty() => lexer.skip_value()?,
            b'[' => {
                self.kinds.note(Kind::List, "[..]", visit);
                lexer.eat(b'[')?;
                let mut is_first = true;
                while lexer.has_next(b']', std::mem::take(&mut is_first))? {
                    self.elements.get_or_insert_default().note(lexer, visit)?;
                }
            }
            b'{' => {
                self.kinds.note(Kind::Object, "{..}", visit);
                self.objects.get_or_insert_default().note(lexer, visit)?;
            }
            b'n' => {
                lexer.word("null")?;
                self.kinds.note(Kind::Null, "null", visit);
            }
            b't' | b'f' => {
                self.kinds.note(Kind::Bool, if lexer.boolean()? { "true" } else { "false" }, visit);
            }
            _ => {
                let text = lexer.number()?;
                self.kinds.note(Kind::of_number(text), text, visit);
                self.has_long_integer = self.has_long_integer || is_long_integer(text);
            }
        }
        Some(())
    }
}

impl Objects {
    pub(super) fn note(&mut self, lexer: &mut Lexer<'_>, visit: &mut Visit) -> Option<()> {
        let (earlier, mut keys) = (self.n, 0);
        lexer.eat(b'{')?;
        while lexer.has_next(b'}', keys == 0)? {
            keys += 1;
            let key = lexer.key()?;
            let Some(member) = self.keys.note(key, || Kind::of_string(key), visit) else {
                lexer.skip_value()?;
                continue;
            };
            if member.n < earlier {
                member.lacking.get_or_insert(self.last);
            }
            member.n = earlier.min(member.n) + 1;
            member.values.note(lexer, visit)?;
        }
        (self.n, self.last) = (earlier + 1, visit.at);
        self.with_one_key += u64::from(keys == 1);
        Some(())
    }

    /// The objects that lack a key.
    pub(super) fn lacking(&self, member: &Member) -> Option<Count> {
        let n = self.n.checked_sub(member.n).filter(|n| *n > 0)?;
        Some(Count { n, first: member.lacking.unwrap_or(self.last), example: "".into() })
    }

    /// The values of all keys as one place.
    pub(super) fn values(&self) -> Place {
        let members = self.keys.entries.iter().map(|entry| &entry.tally);
        let mut all = Place::default();
        for member in members.chain(self.keys.under_others.as_deref()) {
            all.merge(member.values.clone());
        }
        all
    }

    /// Gives an example to each key that one of these objects lacks, or that all of `other` do.
    fn note_lacking(&mut self, other: &Objects) {
        for entry in &mut self.keys.entries {
            let is_absent = other.n > 0 && other.keys.get(&entry.spellings[0].example).is_none();
            let member = &mut entry.tally;
            let own = (member.n < self.n).then_some(self.last);
            member.lacking = member.lacking.or(own).or(is_absent.then_some(other.last));
        }
    }
}

impl<T: Tally> Tally for Option<Box<T>> {
    fn merge(&mut self, later: Self) {
        match (self, later) {
            (Some(own), Some(later)) => own.merge(*later),
            (own @ None, later) => *own = later,
            (_, None) => {}
        }
    }

    fn shrink(&mut self, floor: u64) -> usize {
        self.as_mut().map_or(0, |own| own.shrink(floor))
    }
}

impl Tally for Place {
    fn merge(&mut self, later: Place) {
        self.kinds.add_all(&later.kinds);
        self.has_long_integer |= later.has_long_integer;
        self.strings.merge(later.strings);
        self.elements.merge(later.elements);
        self.objects.merge(later.objects);
    }

    fn shrink(&mut self, floor: u64) -> usize {
        // Lists and objects can nest in more ways than there is room for, even with no key counted apart.
        if self.kinds.n(|_| true) <= floor / 16 {
            (self.elements, self.objects) = (None, None);
        }
        let inner = self.elements.shrink(floor) + self.objects.shrink(floor);
        self.kinds.0.len() + self.strings.shrink(floor) + inner
    }
}

impl Tally for Objects {
    fn merge(&mut self, mut later: Objects) {
        self.note_lacking(&later);
        later.note_lacking(self);
        self.keys.merge(later.keys);
        self.n += later.n;
        self.with_one_key += later.with_one_key;
        self.last = self.last.max(later.last);
    }

    fn shrink(&mut self, floor: u64) -> usize {
        self.keys.shrink(floor)
    }
}

impl Tally for Member {
    fn merge(&mut self, later: Member) {
        self.values.merge(later.values);
        self.n += later.n;
        self.lacking = self.lacking.or(later.lacking);
    }

    fn shrink(&mut self, floor: u64) -> usize {
        self.values.shrink(floor)
    }
}
