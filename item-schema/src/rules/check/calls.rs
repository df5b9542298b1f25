//! Operators and functions.

use cel::common::ast::{CallExpr, Expr, IdedExpr, LiteralValue, operators};
use item_model::{Pattern, Shape, TAG_KEY};

use super::{Checked, Checker, Typed, arithmetic};
use crate::rules::expression::{Expression, Operation};
use crate::rules::literals::unknown;
use crate::rules::types::Type;

const FUNCTIONS: [&str; 10] = [
    "has",
    "size",
    "all",
    "exists",
    "exists_one",
    "filter",
    "startsWith",
    "endsWith",
    "contains",
    "matches",
];

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        node: &IdedExpr,
        call: &CallExpr,
        wanted: Option<&Type<'a>>,
    ) -> Checked<Typed<'a>> {
        let name = call.func_name.as_str();
        let operands = Vec::from_iter(call.target.as_deref().into_iter().chain(&call.args));
        if let (Some(operation), [left, right]) = (arithmetic::operation(name), &operands[..]) {
            return self.compute(operation, [left, right]);
        }
        if let (Some(how), [_, _]) = (comparison(name), &operands[..]) {
            return Ok((self.compare(node, how, &call.args)?, Type::BOOL));
        }
        let test = match (name, &operands[..]) {
            (operators::INDEX, [whole, index]) => return self.index(whole, index),
            (operators::CONDITIONAL, [test, ..]) => {
                let test = self.expect(test, &Type::BOOL)?;
                let (mut operands, own) = self.alike(&call.args[1..], wanted)?;
                operands.insert(0, test);
                return Ok((Expression::Call(Operation::If, operands), own));
            }
            (operators::NEGATE, [operand]) => {
                let operands = [Expression::Integer(0), self.integer(operand)?];
                return Ok((Operation::Subtract.of(operands), Type::integer()));
            }
            ("size", [operand]) => return Ok((self.size(operand)?, Type::integer())),
            (operators::LOGICAL_NOT, _) => self.logic(Operation::Not, &call.args)?,
            (operators::LOGICAL_AND, _) => self.logic(Operation::And, &call.args)?,
            (operators::LOGICAL_OR, _) => self.logic(Operation::Or, &call.args)?,
            (operators::IN, [element, all]) => self.membership(element, all)?,
            ("startsWith", [text, part]) => self.search(Operation::StartsWith, text, part)?,
            ("endsWith", [text, part]) => self.search(Operation::EndsWith, text, part)?,
            ("contains", [text, part]) => self.search(Operation::Contains, text, part)?,
            ("matches", [text, pattern]) => self.matches(text, pattern)?,
            _ if FUNCTIONS.contains(&name) => {
                return Err(self.mistake(node, format!("`{name}` does not take these arguments")));
            }
            _ => return Err(self.mistake(node, unknown("function", name, FUNCTIONS.into_iter()))),
        };
        Ok((test, Type::BOOL))
    }

    fn logic(&mut self, operation: Operation, operands: &[IdedExpr]) -> Checked<Expression> {
        let operands = operands.iter().map(|operand| self.expect(operand, &Type::BOOL));
        Ok(Expression::Call(operation, operands.collect::<Checked<_>>()?))
    }

    fn integer(&mut self, node: &IdedExpr) -> Checked<Expression> {
        match self.typed(node, None)? {
            (value, own) if matches!(own.shape, Shape::Integer(_)) => Ok(value),
            (_, own) => Err(self.mismatch(node, "an integer", &own)),
        }
    }

    fn compare(
        &mut self,
        node: &IdedExpr,
        how: Comparison,
        sides: &[IdedExpr],
    ) -> Checked<Expression> {
        let (mut operands, own) = self.alike(sides, None)?;
        if how.operation == Operation::Less && !own.has_order() {
            return Err(self.mismatch(node, "values that have an order", &own));
        }
        if how.is_swapped {
            operands.reverse();
        }
        let test = Expression::Call(how.operation, operands);
        Ok(if how.is_negated { Operation::Not.of([test]) } else { test })
    }

    fn size(&mut self, node: &IdedExpr) -> Checked<Expression> {
        let (value, own) = self.typed(node, None)?;
        match own.shape {
            Shape::List(..) | Shape::Set(..) | Shape::Tuple(_) | Shape::Map { .. } => {
                Ok(Operation::Size.of([value]))
            }
            _ if own.is_text() => Ok(Operation::Length.of([value])),
            _ => Err(self.mismatch(node, "a string, a list, a set or a map", &own)),
        }
    }

    fn search(
        &mut self,
        operation: Operation,
        text: &IdedExpr,
        part: &IdedExpr,
    ) -> Checked<Expression> {
        let (whole, own) = self.typed(text, None)?;
        if !own.is_text() {
            return Err(self.mismatch(text, "a string or a tag", &own));
        }
        // A part of a tag need not be a tag.
        let part = match part.expr {
            Expr::Literal(_) => match self.expect(part, &Type::STRING)? {
                Expression::String(text) if own.shape.is_tag() => {
                    Expression::String(text.to_ascii_lowercase())
                }
                literal => literal,
            },
            _ => self.expect(part, &own)?,
        };
        Ok(operation.of([whole, part]))
    }

    fn matches(&mut self, text: &IdedExpr, pattern: &IdedExpr) -> Checked<Expression> {
        let (whole, own) = tag_name(self.typed(text, None)?);
        if own.shape.is_tag() {
            let (parent, other) = tag_name(self.typed(pattern, Some(&own))?);
            return match other.shape.is_tag() {
                true => Ok(Operation::IsUnder.of([whole, parent])),
                false => Err(self.mismatch(pattern, "a tag", &other)),
            };
        } else if !own.is_text() {
            return Err(self.mismatch(text, "a string or a tag", &own));
        }
        let Expr::Literal(LiteralValue::String(source)) = &pattern.expr else {
            return Err(self.mistake(pattern, "a pattern must be a literal"));
        };
        let compiled = Pattern::new(source).map_err(|cause| self.mistake(pattern, cause))?;
        Ok(Expression::Matches(whole.into(), compiled))
    }
}

/// The tag inside a `GameplayTag`. Any other value stays as it is.
fn tag_name((value, own): Typed<'_>) -> Typed<'_> {
    match own.shape.fields() {
        [only] if only.key == TAG_KEY && only.shape.is_tag() => {
            (value.member(TAG_KEY), own.part(&only.shape))
        }
        _ => (value, own),
    }
}

/// One of the six comparison operators, in terms of `==` and `<`.
#[derive(Clone, Copy)]
struct Comparison {
    operation: Operation,
    is_swapped: bool,
    is_negated: bool,
}

fn comparison(name: &str) -> Option<Comparison> {
    let (operation, is_swapped, is_negated) = match name {
        operators::EQUALS => (Operation::Equal, false, false),
        operators::NOT_EQUALS => (Operation::Equal, false, true),
        operators::LESS => (Operation::Less, false, false),
        operators::GREATER => (Operation::Less, true, false),
        operators::LESS_EQUALS => (Operation::Less, true, true),
        operators::GREATER_EQUALS => (Operation::Less, false, true),
        _ => return None,
    };
    Some(Comparison { operation, is_swapped, is_negated })
}
