//! Arithmetic on integers and times. A time is an integer of microseconds, so only the types differ.

use cel::common::ast::{Expr, IdedExpr, LiteralValue, operators};
use item_model::{Shape, Text};

use super::{Checked, Checker, Typed};
use crate::rules::expression::Operation;
use crate::rules::types::Type;

#[derive(Clone, Copy)]
enum Quantity {
    Integer,
    Duration,
    Instant,
}

impl Quantity {
    fn words(self) -> &'static str {
        match self {
            Quantity::Integer => "an integer",
            Quantity::Duration => "a duration",
            Quantity::Instant => "an instant",
        }
    }

    fn to_type(self) -> Type<'static> {
        match self {
            Quantity::Integer => Type::integer(),
            // A difference can be negative, as a timespan can.
            Quantity::Duration => Type::of(Shape::Text(Text::Timespan)),
            Quantity::Instant => Type::of(Shape::Text(Text::Instant)),
        }
    }
}

pub(super) fn operation(name: &str) -> Option<Operation> {
    Some(match name {
        operators::ADD => Operation::Add,
        operators::SUBSTRACT => Operation::Subtract,
        operators::MULTIPLY => Operation::Multiply,
        operators::DIVIDE => Operation::Divide,
        operators::MODULO => Operation::Remainder,
        _ => return None,
    })
}

impl<'a> Checker<'a, '_> {
    pub(super) fn compute(
        &mut self,
        operation: Operation,
        [left, right]: [&IdedExpr; 2],
    ) -> Checked<Typed<'a>> {
        use Operation::{Add, Multiply, Subtract};
        use Quantity::{Duration, Instant, Integer};
        let (((a, _), of_a), ((b, _), of_b)) = (self.quantity(left)?, self.quantity(right)?);
        let result = match (of_a, operation, of_b) {
            (Integer, _, Integer) => Integer,
            (Instant, Add | Subtract, Duration) | (Duration, Add, Instant) => Instant,
            (Instant, Subtract, Instant) | (Duration, Add | Subtract, Duration) => Duration,
            (Integer, Multiply, Duration) | (Duration, Multiply, Integer) => Duration,
            _ => {
                let cause = format!(
                    "this operator does not take {} and {}; a duration is written as 'PT2H', or as `seconds * 'PT1S'`",
                    of_a.words(),
                    of_b.words()
                );
                return Err(self.mistake(right, cause));
            }
        };
        Ok((operation.of([a, b]), result.to_type()))
    }

    /// An operand. The text of a literal tells an instant from a duration.
    fn quantity(&mut self, node: &IdedExpr) -> Checked<(Typed<'a>, Quantity)> {
        let wanted = match &node.expr {
            Expr::Literal(LiteralValue::String(text)) if Text::Instant.admits(text) => {
                Some(Quantity::Instant.to_type())
            }
            Expr::Literal(LiteralValue::String(_)) => Some(Quantity::Duration.to_type()),
            _ => None,
        };
        let (value, own) = self.typed(node, wanted.as_ref())?;
        let quantity = match own.shape {
            Shape::Integer(_) => Quantity::Integer,
            Shape::Text(Text::Duration | Text::Timespan) => Quantity::Duration,
            Shape::Text(Text::Instant) => Quantity::Instant,
            _ => {
                return Err(self.mismatch(
                    node,
                    "an integer or a time, as all arithmetic needs",
                    &own,
                ));
            }
        };
        Ok(((value, own), quantity))
    }
}
