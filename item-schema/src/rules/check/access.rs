//! Fields, indexing, `has`, `in` and loops: what reaches into a value.

use cel::common::ast::{ComprehensionExpr, Expr, IdedExpr, LiteralValue, SelectExpr, operators};
use item_model::Shape;

use super::{Checked, Checker, Typed, takes_type};
use crate::rules::expression::{Expression, Operation};
use crate::rules::literals::{self, unknown};
use crate::rules::types::Type;

impl<'a> Checker<'a, '_> {
    pub(super) fn select(&mut self, node: &IdedExpr, select: &SelectExpr) -> Checked<Typed<'a>> {
        let SelectExpr { operand, field, test } = select;
        let found = match self.item(operand) {
            Some(is_old) => self.module(field, is_old, false),
            None => member(self.typed(operand, None)?, field, *test),
        };
        // The parser gives `has` no position, so an error points to its operand.
        let at = if *test { operand } else { node };
        let (value, own) = found.map_err(|cause| self.mistake(at, cause))?;
        Ok(match test {
            true => {
                (Operation::Not.of([Operation::Equal.of([value, Expression::Null])]), Type::BOOL)
            }
            false => (value, own),
        })
    }

    /// If this is `item` or `oldItem`, whether it is the old one.
    fn item(&self, node: &IdedExpr) -> Option<bool> {
        let Expr::Ident(name) = &node.expr else { return None };
        let is_hidden = self.variables.iter().any(|(own, _)| own == name);
        (matches!(name.as_str(), "item" | "oldItem") && !is_hidden).then(|| name == "oldItem")
    }

    pub(super) fn index(&mut self, operand: &IdedExpr, index: &IdedExpr) -> Checked<Typed<'a>> {
        let literal = if let Expr::Literal(literal) = &index.expr { Some(literal) } else { None };
        if let (Some(is_old), Some(LiteralValue::String(name))) = (self.item(operand), literal) {
            return self.module(name, is_old, false).map_err(|cause| self.mistake(index, cause));
        }
        let (whole, own) = self.typed(operand, None)?;
        match (&own.shape, literal) {
            (Shape::List(of, _), _) => {
                let index = self.expect(index, &Type::integer())?;
                Ok((Operation::Element.of([whole, index]), own.part(of)))
            }
            (Shape::Map { key, value, .. }, _) => {
                let key = self.key(index, &own.part(key))?;
                Ok((Operation::Entry.of([whole, key]), own.part(value)))
            }
            (Shape::Tuple(positions), _) => {
                let place = if let Some(LiteralValue::Int(place)) = literal { **place } else { -1 };
                let Some(shape) = usize::try_from(place).ok().and_then(|at| positions.get(at))
                else {
                    let cause = format!("expected a literal from 0 to {}", positions.len() - 1);
                    return Err(self.mistake(index, cause));
                };
                Ok((
                    Operation::Element.of([whole, Expression::Integer(place.into())]),
                    own.part(shape),
                ))
            }
            (_, Some(LiteralValue::String(key))) => {
                member((whole, own), key, false).map_err(|cause| self.mistake(index, cause))
            }
            _ => Err(self.mismatch(operand, "a list or a map", &own)),
        }
    }

    fn key(&mut self, node: &IdedExpr, wanted: &Type<'a>) -> Checked<Expression> {
        let key = self.expect(node, wanted)?;
        Ok(if matches!(wanted.shape, Shape::Integer(_)) {
            Operation::Digits.of([key])
        } else {
            key
        })
    }

    /// `element in collection`.
    pub(super) fn membership(&mut self, element: &IdedExpr, all: &IdedExpr) -> Checked<Expression> {
        if takes_type(all) {
            let (element, own) = self.typed(element, None)?;
            return Ok(Operation::HasElement.of([self.expect(all, &own.list())?, element]));
        }
        let (whole, own) = self.typed(all, None)?;
        match &own.shape {
            Shape::List(of, _) | Shape::Set(of, _) => {
                Ok(Operation::HasElement.of([whole, self.expect(element, &own.part(of))?]))
            }
            Shape::Map { key, .. } => {
                Ok(Operation::HasKey.of([whole, self.key(element, &own.part(key))?]))
            }
            _ => Err(self.mismatch(all, "a list, a set or a map", &own)),
        }
    }

    pub(super) fn repeat(
        &mut self,
        node: &IdedExpr,
        made: &ComprehensionExpr,
    ) -> Checked<Typed<'a>> {
        let (operation, test) = written_as(made).ok_or_else(|| {
            self.mistake(
                node,
                "rules have `all`, `exists`, `exists_one` and `filter`, and no `map`",
            )
        })?;
        let (mut list, mut own) = self.typed(&made.iter_range, None)?;
        if let Shape::Map { key, .. } = &own.shape {
            let key = own.part(key);
            let is_integer = matches!(key.shape, Shape::Integer(_));
            let keys = if is_integer { Operation::IntegerKeys } else { Operation::Keys };
            (list, own) = (keys.of([list]), key.set());
        }
        let (Shape::List(of, _) | Shape::Set(of, _)) = &own.shape else {
            return Err(self.mismatch(&made.iter_range, "a list, a set or a map", &own));
        };
        self.variables.push((made.iter_var.clone(), own.part(of)));
        let test = self.expect(test, &Type::BOOL);
        self.variables.pop();
        Ok((
            operation.of([list, test?]),
            if operation == Operation::Filter { own } else { Type::BOOL },
        ))
    }
}

/// Recognizes the macro, such as `all`, that the parser expanded to this loop. Returns its operation and its
/// test.
fn written_as(made: &ComprehensionExpr) -> Option<(Operation, &IdedExpr)> {
    let Expr::Call(step) = &made.loop_step.expr else { return None };
    match (step.func_name.as_str(), &step.args[..]) {
        (operators::LOGICAL_AND, [_, test]) => Some((Operation::All, test)),
        (operators::LOGICAL_OR, [_, test]) => Some((Operation::Exists, test)),
        (operators::CONDITIONAL, [test, IdedExpr { expr: Expr::Call(add), .. }, _]) => {
            let Expr::List(added) = &add.args.last()?.expr else {
                return Some((Operation::ExistsOne, test));
            };
            let is_element = matches!(&added.elements.first()?.expr, Expr::Ident(name) if *name == made.iter_var);
            is_element.then_some((Operation::Filter, test))
        }
        _ => None,
    }
}

/// `whole.key`. With `is_test`, a key that a map lacks is null and no error.
fn member<'a>((whole, own): Typed<'a>, key: &str, is_test: bool) -> Result<Typed<'a>, String> {
    if let Shape::Map { key: keys, value, .. } = &own.shape {
        let key = literals::read(&LiteralValue::String(key.to_owned().into()), &own.part(keys))?;
        let found = match key {
            Expression::String(key) if is_test => whole.member(&key),
            key => Operation::Entry.of([whole, key]),
        };
        return Ok((found, own.part(value)));
    }
    let names;
    let members: Vec<(&str, &Shape)> = match &own.shape {
        Shape::Struct(fields) => fields.iter().map(|field| (&*field.key, &field.shape)).collect(),
        Shape::Enum(variants)
            if variants.iter().any(|one| one.data.is_some() || one.name == key) =>
        {
            if variants.iter().any(|one| one.name == key && one.data.is_none()) {
                return Err(format!("this variant has no data, so test for it with `== {key:?}`"));
            }
            variants.iter().filter_map(|one| Some((&*one.name, one.data.as_ref()?))).collect()
        }
        Shape::Union(union) => {
            names = union.names();
            let fields = union.cases().flat_map(|(_, case)| &case.fields()[1..]);
            let fields = fields.map(|field| (&*field.key, &field.shape));
            [(&*union.tag, &names)].into_iter().chain(fields).collect()
        }
        _ => return Err(format!("`{}` is not a key of {}", key.escape_debug(), own.words())),
    };
    let mut types =
        members.iter().filter(|(name, _)| *name == key).map(|(_, shape)| own.part(shape));
    let Some(first) = types.next() else {
        return Err(unknown("key", key, members.iter().map(|(name, _)| *name)));
    };
    if !types.all(|other| other.is_like(&first)) {
        return Err(format!("`{}` has different types in different variants", key.escape_debug()));
    }
    Ok((whole.member(key), first))
}
