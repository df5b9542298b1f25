//! A pattern as a nondeterministic automaton, for the runtimes whose own engine refuses a large pattern
//! or is slow to compile it. Running it takes time linear in the text.

use super::syntax::Syntax;
use crate::json::Json;

/// A state is a row: its kind, and then the states that follow it. A kind of 0 or more is the index of the character
/// class that the state consumes. These are the other kinds.
const FORK: i64 = -1;
const START: i64 = -2;
const END: i64 = -3;

/// The automaton as an object with `classes`, `states` and the `first` state. Reaching state 0 is a match. A class is a
/// row: 1 if it is negated or else 0, and then the two ends of each range.
pub(super) fn table(syntax: &Syntax) -> Json {
    let mut builder = Builder { classes: Vec::new(), states: vec![vec![FORK]] };
    let first = builder.add(syntax, 0);
    let rows = |rows: Vec<Vec<i64>>| {
        Json::array(rows.into_iter().map(|row| Json::array(row.into_iter().map(Json::integer))))
    };
    Json::object([
        ("first", Json::integer(first)),
        ("classes", rows(builder.classes)),
        ("states", rows(builder.states)),
    ])
}

struct Builder {
    classes: Vec<Vec<i64>>,
    states: Vec<Vec<i64>>,
}

impl Builder {
    /// Adds states that match `syntax` and lead to `next`, and gives the first of them.
    fn add(&mut self, syntax: &Syntax, next: i64) -> i64 {
        match syntax {
            Syntax::Start => self.state(vec![START, next]),
            Syntax::End => self.state(vec![END, next]),
            Syntax::Character(only) => self.take(false, &[(*only, *only)], next),
            Syntax::Class { is_negated, ranges } => self.take(*is_negated, ranges, next),
            Syntax::Group(inner) => self.add(inner, next),
            Syntax::Sequence(parts) => parts.iter().rfold(next, |next, part| self.add(part, next)),
            Syntax::Choice(parts) if parts.len() == 1 => self.add(&parts[0], next),
            Syntax::Choice(parts) => {
                let firsts = parts.iter().map(|part| self.add(part, next));
                let fork = [FORK].into_iter().chain(firsts).collect();
                self.state(fork)
            }
            Syntax::Repeat { inner, min, max } => {
                let optional = match max {
                    Some(max) => (*min..*max).fold(next, |rest, _| {
                        let again = self.add(inner, rest);
                        self.state(vec![FORK, again, next])
                    }),
                    None => {
                        let fork = self.state(vec![FORK, next]);
                        let again = self.add(inner, fork);
                        self.states[fork as usize].push(again);
                        fork
                    }
                };
                (0..*min).fold(optional, |rest, _| self.add(inner, rest))
            }
        }
    }

    fn take(&mut self, is_negated: bool, ranges: &[(char, char)], next: i64) -> i64 {
        let ends = ranges.iter().flat_map(|(low, high)| [*low as i64, *high as i64]);
        let class: Vec<i64> = [is_negated.into()].into_iter().chain(ends).collect();
        let index = self.classes.iter().position(|known| *known == class).unwrap_or_else(|| {
            self.classes.push(class);
            self.classes.len() - 1
        });
        self.state(vec![index as i64, next])
    }

    fn state(&mut self, row: Vec<i64>) -> i64 {
        self.states.push(row);
        self.states.len() as i64 - 1
    }
}

/// An upper bound on the transitions once the empty ones are removed, counting one for each range of characters that
/// the pattern tells apart.
pub(super) fn transitions(syntax: &Syntax) -> usize {
    fn gather(syntax: &Syntax, ends: &mut Vec<char>) {
        match syntax {
            Syntax::Character(only) => ends.push(*only),
            Syntax::Class { ranges, .. } => ends.extend(ranges.iter().flat_map(|&(a, b)| [a, b])),
            _ => syntax.parts().iter().for_each(|part| gather(part, ends)),
        }
    }
    let mut ends = Vec::new();
    gather(syntax, &mut ends);
    ends.sort_unstable();
    ends.dedup();
    let Extent { first, pairs, .. } = Extent::of(syntax);
    // An engine copies states to move an anchor to the start or end. Each anchor beyond two can double the states.
    let copies = 2_usize.saturating_pow(anchors(syntax).saturating_sub(2) as u32);
    (first + pairs).saturating_mul(ends.len() + 1).saturating_mul(copies)
}

/// The number of anchors, with counted repetitions expanded.
fn anchors(syntax: &Syntax) -> usize {
    match syntax {
        Syntax::Start | Syntax::End => 1,
        Syntax::Repeat { inner, min, max } => anchors(inner) * max.unwrap_or(min + 1),
        _ => syntax.parts().iter().map(anchors).sum(),
    }
}

/// Counts a pattern's positions, which are its characters and anchors, with counted repetitions expanded.
#[derive(Clone, Copy)]
struct Extent {
    may_be_empty: bool,
    /// How many positions can start a match, and how many can end one.
    first: usize,
    last: usize,
    /// How many pairs of positions can follow each other.
    pairs: usize,
}

impl Extent {
    const EMPTY: Extent = Extent { may_be_empty: true, first: 0, last: 0, pairs: 0 };
    const ONE: Extent = Extent { may_be_empty: false, first: 1, last: 1, pairs: 0 };

    fn of(syntax: &Syntax) -> Extent {
        let parts = syntax.parts().iter().map(Extent::of);
        match syntax {
            Syntax::Group(_) | Syntax::Sequence(_) => parts.fold(Extent::EMPTY, Extent::then),
            Syntax::Choice(_) => parts.reduce(Extent::or).unwrap_or(Extent::EMPTY),
            Syntax::Repeat { inner, min, max } => {
                let (once, count) = (Extent::of(inner), max.unwrap_or(min + 1));
                let all = (0..count).fold(Extent::EMPTY, |all, _| all.then(once));
                // An engine may skip optional repetitions at either end.
                let optional = count - min;
                Extent {
                    may_be_empty: all.may_be_empty || *min == 0,
                    first: all.first.max(once.first * count.min(optional + 1)),
                    last: all.last.max(once.last * count.min(optional + 1)),
                    pairs: all.pairs + if max.is_none() { once.last * once.first } else { 0 },
                }
            }
            // An engine moves an anchor past its neighbours, as if it were not there.
            Syntax::Start | Syntax::End => Extent { may_be_empty: true, ..Extent::ONE },
            Syntax::Character(_) | Syntax::Class { .. } => Extent::ONE,
        }
    }

    fn then(self, next: Extent) -> Extent {
        Extent {
            may_be_empty: self.may_be_empty && next.may_be_empty,
            first: self.first + if self.may_be_empty { next.first } else { 0 },
            last: next.last + if next.may_be_empty { self.last } else { 0 },
            pairs: self.pairs + next.pairs + self.last * next.first,
        }
    }

    fn or(self, other: Extent) -> Extent {
        Extent {
            may_be_empty: self.may_be_empty || other.may_be_empty,
            first: self.first + other.first,
            last: self.last + other.last,
            pairs: self.pairs + other.pairs,
        }
    }
}
