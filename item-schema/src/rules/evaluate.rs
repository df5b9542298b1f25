//! Evaluates an expression. `None` is an error.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use item_model::Pattern;

use super::expression::{Expression, MAX_CHARACTERS, MAX_ROUNDS, Operation};
use super::value::Value;
use super::{Named, Rule, Rules};

/// Why a rule does not hold.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    False,
    Error,
    Unread(&'a Named),
}

impl Rules {
    /// The rules that an item breaks. `modules` has a value for each of [`Rules::modules`]: `Null` if
    /// the item lacks it, and `None` if its entry was not read. `occasion` has its name and its values.
    pub fn broken<'a>(
        &'a self,
        modules: &'a [Option<Value<'a>>],
        is_new: bool,
        occasion: Option<(&'a str, Value<'a>)>,
        arena: &'a Bump,
    ) -> impl Iterator<Item = (&'a Rule, Cause<'a>)> {
        let runs = move |rule: &&Rule| {
            let is_absent = |index: &usize| matches!(modules[*index], Some(Value::Null));
            rule.is_for(occasion.map(|(name, _)| name))
                && !(is_new && rule.is_about_change || rule.needs.iter().any(is_absent))
        };
        self.rules.iter().filter(runs).filter_map(move |rule| {
            if let Some(index) = rule.names.iter().find(|index| modules[**index].is_none()) {
                return Some((rule, Cause::Unread(&self.modules[*index])));
            }
            let mut variables = ArenaVec::new_in(arena);
            variables.extend(occasion.filter(|_| rule.on.is_some()).map(|(_, values)| values));
            match (Evaluator { modules, arena, variables, rounds: 1 }).truth(&rule.check) {
                Some(true) => None,
                Some(false) => Some((rule, Cause::False)),
                None => Some((rule, Cause::Error)),
            }
        })
    }
}

struct Evaluator<'a> {
    modules: &'a [Option<Value<'a>>],
    arena: &'a Bump,
    variables: ArenaVec<'a, Value<'a>>,
    /// The product of the lengths of the enclosing loops. The limits go by this and not by the work that
    /// was done, so that no runtime's order of evaluation changes a result.
    rounds: usize,
}

impl<'a> Evaluator<'a> {
    fn truth(&mut self, expression: &'a Expression) -> Option<bool> {
        use Operation::{And, Equal, Not, Or};
        if let Expression::Call(operation, operands) = expression {
            match (operation, &operands[..]) {
                (Not, [operand]) => return Some(!self.truth(operand)?),
                (Equal, [left, right]) => return Some(self.value(left)? == self.value(right)?),
                (And | Or, _) => {
                    return decide(*operation == Or, operands.iter().map(|one| self.truth(one)));
                }
                _ => {}
            }
        }
        if let Value::Bool(truth) = self.value(expression)? { Some(truth) } else { None }
    }

    /// Handles constants and fields inline, since most of a check is those and a call costs more than they do.
    #[inline(always)]
    fn value(&mut self, expression: &'a Expression) -> Option<Value<'a>> {
        match expression {
            Expression::Null => Some(Value::Null),
            Expression::Bool(value) => Some(Value::Bool(*value)),
            Expression::Integer(value) => Some(Value::Integer(*value)),
            Expression::String(text) => Some(Value::String(text)),
            Expression::Module(index) => self.modules[*index],
            Expression::Variable(depth) => Some(self.variables[*depth]),
            Expression::Members(of, keys) => self.members(of, keys).copied(),
            Expression::Matches(text, pattern) => self.matches(text, pattern),
            Expression::Call(operation, operands) => self.call(expression, *operation, operands),
        }
    }

    fn members(&mut self, of: &'a Expression, keys: &[String]) -> Option<&'a Value<'a>> {
        let of = self.value(of)?;
        let step = |value: &Value<'a>, key: &String| match value {
            Value::Null => None,
            _ => Some(value.get(key).unwrap_or(&Value::Null)),
        };
        let (first, rest) = keys.split_first()?;
        rest.iter().try_fold(step(&of, first)?, step)
    }

    fn matches(&mut self, text: &'a Expression, pattern: &Pattern) -> Option<Value<'a>> {
        let Value::String(text) = self.value(text)? else { return None };
        Some(Value::Bool(pattern.is_found_in(self.scanned(text)?)))
    }

    fn call(
        &mut self,
        whole: &'a Expression,
        operation: Operation,
        operands: &'a [Expression],
    ) -> Option<Value<'a>> {
        use Operation::{All, And, Equal, Exists, ExistsOne, Filter, If, List, Not, Or};
        match (operation, operands) {
            (And | Or, _) | (Not, [_]) | (Equal, [_, _]) => self.truth(whole).map(Value::Bool),
            (If, [test, then, otherwise]) => {
                let branch = if self.truth(test)? { then } else { otherwise };
                self.value(branch)
            }
            (List, _) => {
                let elements = self.arena.alloc_slice_fill_copy(operands.len(), Value::Null);
                for (element, operand) in elements.iter_mut().zip(operands) {
                    *element = self.value(operand)?;
                }
                Some(Value::List(elements))
            }
            (All | Exists | ExistsOne | Filter, [list, test]) => {
                let Value::List(list) = self.value(list)? else { return None };
                let (outer, inner) = (self.rounds, self.rounds_of(list.len())?);
                self.rounds = inner;
                let result = self.repeat(operation, list, test);
                self.rounds = outer;
                result
            }
            (_, [operand]) => {
                let operand = self.value(operand)?;
                self.unary(operation, operand)
            }
            (_, [left, right]) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(operation, left, right)
            }
            _ => None,
        }
    }

    fn repeat(
        &mut self,
        operation: Operation,
        list: &'a [Value<'a>],
        test: &'a Expression,
    ) -> Option<Value<'a>> {
        let mut passed = ArenaVec::new_in(self.arena);
        let tests = list.iter().map(|element| {
            self.variables.push(*element);
            let truth = self.truth(test);
            self.variables.pop();
            truth
        });
        if matches!(operation, Operation::All | Operation::Exists) {
            return decide(operation == Operation::Exists, tests).map(Value::Bool);
        }
        for (element, truth) in list.iter().zip(tests) {
            passed.extend(truth?.then_some(*element));
        }
        Some(match operation {
            Operation::Filter => Value::List(passed.into_bump_slice()),
            _ => Value::Bool(passed.len() == 1),
        })
    }

    fn unary(&self, operation: Operation, operand: Value<'a>) -> Option<Value<'a>> {
        let count = |count: usize| Value::Integer(count as i128);
        let sorted = |elements: &'a mut [Value<'a>]| {
            elements.sort_unstable();
            Value::List(elements)
        };
        Some(match (operation, operand) {
            (Operation::Sort, Value::List(list)) => sorted(self.arena.alloc_slice_copy(list)),
            (Operation::Keys | Operation::IntegerKeys, Value::Object(members)) => {
                self.rounds_of(members.len())?;
                sorted(self.arena.alloc_slice_fill_iter(members.iter().map(|(key, _)| {
                    let integer = key.parse().ok().filter(|_| operation == Operation::IntegerKeys);
                    integer.map_or(Value::String(key), Value::Integer)
                })))
            }
            (Operation::Digits, Value::Integer(integer)) => {
                Value::String(self.arena.alloc_str(&integer.to_string()))
            }
            (Operation::Size, Value::List(list)) => count(list.len()),
            (Operation::Size, Value::Object(members)) => count(members.len()),
            (Operation::Length, Value::String(text)) => count(self.scanned(text)?.chars().count()),
            _ => return None,
        })
    }

    fn binary(&self, operation: Operation, left: Value<'a>, right: Value<'a>) -> Option<Value<'a>> {
        use Value::{Bool, Integer, List, Null, String};
        Some(match (operation, left, right) {
            (Operation::HasElement, List(list), _) => {
                self.rounds_of(list.len())?;
                Bool(list.contains(&right))
            }
            (_, Null, _) | (_, _, Null) => return None,
            (Operation::Entry, _, String(key)) => *left.get(key)?,
            (Operation::HasKey, _, String(key)) => Bool(left.get(key).is_some()),
            (Operation::Less, ..) => Bool(left < right),
            (Operation::Element, List(list), Integer(index)) => {
                *list.get(usize::try_from(index).ok()?)?
            }
            (Operation::StartsWith, String(text), String(part)) => Bool(text.starts_with(part)),
            (Operation::EndsWith, String(text), String(part)) => Bool(text.ends_with(part)),
            (Operation::IsUnder, String(tag), String(parent)) => Bool(
                tag.strip_prefix(parent)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
            ),
            (Operation::Contains, String(text), String(part)) => {
                Bool(self.scanned(text)?.contains(part))
            }
            (_, Integer(left), Integer(right)) => {
                Integer(compute(operation, left.try_into().ok()?, right.try_into().ok()?)?.into())
            }
            _ => return None,
        })
    }

    /// The total of rounds inside a loop of that length, if it is within the limit.
    fn rounds_of(&self, length: usize) -> Option<usize> {
        length.checked_mul(self.rounds).filter(|rounds| *rounds <= MAX_ROUNDS)
    }

    /// Returns `text` if scanning it in every round stays within the limit.
    fn scanned(&self, text: &'a str) -> Option<&'a str> {
        let room = MAX_CHARACTERS / self.rounds;
        (text.len() <= room || text.chars().nth(room).is_none()).then_some(text)
    }
}

/// `decisive` if any test has that value. Otherwise an error if any test is an error, and else the opposite
/// value.
fn decide(decisive: bool, tests: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for truth in tests {
        match truth {
            Some(truth) if truth == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn compute(operation: Operation, left: i64, right: i64) -> Option<i64> {
    match operation {
        Operation::Add => left.checked_add(right),
        Operation::Subtract => left.checked_sub(right),
        Operation::Multiply => left.checked_mul(right),
        Operation::Divide => left.checked_div(right),
        Operation::Remainder => left.checked_rem(right),
        _ => None,
    }
}
