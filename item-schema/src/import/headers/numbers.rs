//! The value of a constant expression of numbers.

use std::cell::Cell;
use std::ops::RangeInclusive;

use item_model::INTEGER_TYPES;

use super::declarations::{Declarations, qualified};
use super::tokens::{Kind, Token};

/// Bounds the work on constants that refer to each other.
const MAX_STEPS: usize = 500;

#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    pub(super) fn real(self) -> f64 {
        match self {
            Number::Whole(whole) => whole as f64,
            Number::Real(real) => real,
        }
    }

    pub(super) fn whole(self) -> Option<i128> {
        match self {
            Number::Whole(whole) => Some(whole),
            Number::Real(real) => (real.fract() == 0.0).then_some(real as i128),
        }
    }

    fn parse(text: &str) -> Option<Number> {
        let text = text.to_ascii_lowercase();
        let digits = text.trim_end_matches(['u', 'l']);
        let whole = |digits, radix| i128::from_str_radix(digits, radix).ok().map(Number::Whole);
        match digits.split_at_checked(2) {
            Some(("0x", digits)) => whole(digits, 16),
            Some(("0b", digits)) => whole(digits, 2),
            _ if digits.ends_with('f') => {
                Some(Number::Real(digits.trim_end_matches('f').parse::<f32>().ok()?.into()))
            }
            _ if digits.contains(['.', 'e']) => digits.parse().ok().map(Number::Real),
            _ => whole(digits, if digits.starts_with('0') { 8 } else { 10 }),
        }
    }

    fn of_engine(name: &str) -> Option<Number> {
        Some(match name.split_once('_').unwrap_or((name, "")) {
            ("INDEX", "NONE") => Number::Whole(-1),
            ("true" | "false", "") => Number::Whole((name == "true").into()),
            ("MAX", "flt") | ("FLT", "MAX") => Number::Real(f32::MAX.into()),
            ("MAX", ty) => Number::Whole(*integer_range(ty)?.end()),
            ("MIN", ty) => Number::Whole(*integer_range(ty)?.start()),
            _ => return None,
        })
    }

    fn apply(self, operator: char, right: Number) -> Option<Number> {
        if let (Number::Whole(a), Number::Whole(b)) = (self, right) {
            let whole = match operator {
                '|' => Some(a | b),
                '<' => a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?),
                '+' => a.checked_add(b),
                '-' => a.checked_sub(b),
                '*' => a.checked_mul(b),
                _ => a.checked_div(b),
            };
            return whole.map(Number::Whole);
        }
        let (a, b) = (self.real(), right.real());
        let real = match operator {
            '+' => a + b,
            '-' => a - b,
            '*' => a * b,
            '/' => a / b,
            _ => return None,
        };
        Some(Number::Real(real))
    }
}

/// Where an expression stands, which decides what its names mean.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub declarations: &'a Declarations,
    /// The struct and then its bases, or a namespace and then those around it.
    pub owners: &'a [&'a str],
}

impl Scope<'_> {
    /// `None` for an expression that is not fully understood.
    pub(super) fn number(self, tokens: &[Token]) -> Option<Number> {
        self.evaluate(tokens, &Cell::new(MAX_STEPS))
    }

    fn evaluate(self, tokens: &[Token], steps: &Cell<usize>) -> Option<Number> {
        steps.set(steps.get().checked_sub(tokens.len().max(1))?);
        // Split at the last operator of the lowest precedence, since that one is applied last.
        for operators in ["|", "<", "+-", "*/"] {
            let binary = (1..tokens.len()).rev().find_map(|index| {
                match (&tokens[index - 1].kind, &tokens[index].kind) {
                    (Kind::Mark(_), _) => None,
                    (_, Kind::Mark(mark)) if operators.contains(*mark) => Some((index, *mark)),
                    _ => None,
                }
            });
            if let Some((index, operator)) = binary {
                let right = match &tokens[index + 1..] {
                    [second, right @ ..] if operator == '<' => second.is('<').then_some(right)?,
                    right => right,
                };
                return self
                    .evaluate(&tokens[..index], steps)?
                    .apply(operator, self.evaluate(right, steps)?);
            }
        }
        match tokens {
            [sign, rest @ ..] if sign.is('-') => {
                Number::Whole(-1).apply('*', self.evaluate(rest, steps)?)
            }
            [sign, rest @ ..] if sign.is('+') => self.evaluate(rest, steps),
            [Token { kind: Kind::Number(text), .. }] => Number::parse(text),
            [Token { kind: Kind::Group('(' | '{', inside), .. }] => self.evaluate(inside, steps),
            [ty, Token { kind: Kind::Group('(', inside), .. }] => {
                let value = self.evaluate(inside, steps)?;
                match ty.word()? {
                    "auto" => Some(value),
                    "float" => Some(Number::Real((value.real() as f32).into())),
                    "double" => Some(Number::Real(value.real())),
                    "bool" => Some(Number::Whole((value.real() != 0.0).into())),
                    "int" => value.whole().map(Number::Whole),
                    name => {
                        let range = integer_range(name)?;
                        value.whole().filter(|whole| range.contains(whole)).map(Number::Whole)
                    }
                }
            }
            path if path.iter().all(|token| token.word().is_some() || token.is(':')) => self
                .constant(&Vec::from_iter(path.iter().filter_map(Token::word)).join("::"), steps),
            _ => None,
        }
    }

    fn constant(self, path: &str, steps: &Cell<usize>) -> Option<Number> {
        let Declarations { constants, used_namespaces, .. } = self.declarations;
        let within = |scope: &str| constants.get_key_value(&qualified(scope, path));
        let mut used = used_namespaces.iter().filter_map(|scope| within(scope));
        let known = self.owners.iter().chain(&[""]).find_map(|scope| within(scope));
        let Some((name, value)) = known.or_else(|| used.next().filter(|_| used.next().is_none()))
        else {
            return Number::of_engine(path);
        };
        let owners = Vec::from_iter(name.rmatch_indices("::").map(|(end, _)| &name[..end]));
        Scope { owners: &owners, ..self }.evaluate(value.as_ref()?, steps)
    }
}

/// The range of an integer type of the engine's, such as `uint8`.
pub(super) fn integer_range(name: &str) -> Option<RangeInclusive<i128>> {
    let name = name.replace("uint", "u").replace("int", "i");
    INTEGER_TYPES.iter().find(|(own, _)| *own == name).map(|(_, range)| range.clone())
}
