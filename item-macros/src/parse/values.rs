//! The values of options.

use syn::ext::IdentExt;
use syn::{Expr, Ident, Lit, Path, UnOp};

use crate::errors::Errors;
use crate::model::{Audience, Name, bare_expr, literal};

fn or_report<T>(parsed: Option<T>, value: &Expr, message: &str, errors: &mut Errors) -> Option<T> {
    if parsed.is_none() {
        errors.on(value, message);
    }
    parsed
}

pub fn string(value: &Expr, errors: &mut Errors) -> Option<Name> {
    let name = match literal(value) {
        Some(Lit::Str(text)) => Some(Name { text: text.value(), span: text.span() }),
        _ => None,
    };
    or_report(name, value, "expected a string in quotes", errors)
}

pub fn boolean(value: &Expr, errors: &mut Errors) -> Option<bool> {
    let flag = if let Some(Lit::Bool(flag)) = literal(value) { Some(flag.value) } else { None };
    or_report(flag, value, "expected `true` or `false`", errors)
}

pub fn version(value: &Expr, errors: &mut Errors) -> Option<u8> {
    let version = match literal(value) {
        Some(Lit::Int(number)) => number.base10_parse().ok().filter(|version| *version > 0),
        _ => None,
    };
    or_report(version, value, "a version is a number from 1 to 255", errors)
}

pub fn path(value: &Expr, errors: &mut Errors) -> Option<Path> {
    match (bare_expr(value), literal(value)) {
        (Expr::Path(path), _) => Some(path.path.clone()),
        // The quoted path is still used, so that no second error follows.
        (_, Some(Lit::Str(text))) => {
            errors.on(value, format!("write the path without quotes: `{}`", text.value()));
            text.parse().ok()
        }
        _ => or_report(None, value, "expected a path, such as `my_module::name`", errors),
    }
}

fn audience(value: &Expr) -> Option<Audience> {
    let Some(Lit::Str(text)) = literal(value) else { return None };
    match text.value().as_str() {
        "everyone" => Some(Audience::Everyone),
        "owner" => Some(Audience::Owner),
        "server" => Some(Audience::Server),
        _ => None,
    }
}

pub fn module_audience(value: &Expr, errors: &mut Errors) -> Option<Audience> {
    or_report(audience(value), value, r#"expected "everyone", "owner" or "server""#, errors)
}

/// A field can only narrow the audience of its module.
pub fn field_audience(value: &Expr, errors: &mut Errors) -> Option<Audience> {
    let narrower = audience(value).filter(|audience| *audience != Audience::Everyone);
    let message = r#"expected "owner" or "server"; without `visible`, a field is seen by all who see its module"#;
    or_report(narrower, value, message, errors)
}

pub fn field_name(value: &Expr, errors: &mut Errors) -> Option<Ident> {
    let ident = if let Expr::Path(path) = bare_expr(value) { path.path.get_ident() } else { None };
    or_report(ident.cloned(), value, "expected the name of a `bool` field, without quotes", errors)
}

/// The accessor's name. `None` for `false`, and after an error.
pub fn accessor(value: &Expr, errors: &mut Errors) -> Option<Name> {
    if matches!(literal(value), Some(Lit::Bool(flag)) if !flag.value) {
        return None;
    }
    let ident = if let Expr::Path(path) = bare_expr(value) { path.path.get_ident() } else { None };
    let name = ident.map(|ident| Name { text: ident.unraw().to_string(), span: ident.span() });
    or_report(name, value, "expected a method's name without quotes, or `false` for none", errors)
}

/// Checks that a literal limit is of the right kind. The compiler checks any other expression.
pub fn limit(value: &Expr, is_length: bool, errors: &mut Errors) -> Option<Expr> {
    let (is_negated, operand) = match bare_expr(value) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => (true, &*unary.expr),
        other => (false, other),
    };
    let fits = match literal(operand) {
        None | Some(Lit::Int(_)) => !(is_length && is_negated),
        Some(Lit::Float(_)) => !is_length,
        Some(_) => false,
    };
    let message = if is_length { "a length is a whole number from 0" } else { "expected a number" };
    or_report(fits.then(|| value.clone()), value, message, errors)
}

pub fn pattern(value: &Expr, errors: &mut Errors) -> Option<Expr> {
    let checked = item_model::Pattern::new(&string(value, errors)?.text);
    checked.map(|_| value.clone()).map_err(|cause| errors.on(value, cause)).ok()
}
