//! A field's limits, and the checks of its type that need the compiler's knowledge.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit, Member, UnOp};

use super::{Target, at, field, optional};
use crate::model::{Body, Codec, Fallback, Field, Form, Limit, bare_expr, last_name};

/// An expression for the field's `&'static Limits`.
pub fn reference(field: &Field) -> TokenStream {
    if field.limits.iter().next().is_none() {
        return quote!(&__item::Limits::NONE);
    }
    let limits = value(field);
    quote!(&const { #limits })
}

fn value(field: &Field) -> TokenStream {
    let limits = &field.limits;
    let written = |limit: &Limit| limit.value.to_token_stream();
    let (min, max) =
        (optional(limits.min.as_ref().map(bound)), optional(limits.max.as_ref().map(bound)));
    let min_len = limits.min_len.as_ref().map_or(quote!(0), written);
    let max_len = optional(limits.max_len.as_ref().map(written));
    let step = optional(limits.multiple_of.as_ref().map(bound));
    let pattern = optional(limits.pattern.as_ref().map(|Limit { value, .. }| {
        quote!(|| {
            static PATTERN: __item::LazyLock<__item::Pattern> =
                __item::LazyLock::new(|| __item::pattern(#value));
            &*PATTERN
        })
    }));
    let raw_schema = optional(limits.raw_schema.as_ref().map(written));
    quote!(__item::Limits {
        min: #min,
        max: #max,
        step: #step,
        length: __item::Length { min: #min_len, max: #max_len },
        pattern: #pattern,
        raw_schema: #raw_schema,
    })
}

/// The `Bound` for a limit. A literal is converted here, so that `min = 0` suits a float, and `max = 5_000_000_000` is
/// not taken for an `i32`.
fn bound(limit: &Limit) -> TokenStream {
    let value = &limit.value;
    match number(value) {
        Some((whole, real)) => {
            let (whole, real) = (Literal::i128_unsuffixed(whole), Literal::f64_unsuffixed(real));
            quote!(__item::Bound { whole: #whole, real: #real })
        }
        None => {
            quote!(__item::Bound { whole: (#value) as __item::i128, real: (#value) as __item::f64 })
        }
    }
}

fn number(value: &Expr) -> Option<(i128, f64)> {
    match bare_expr(value) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            number(&unary.expr).map(|(whole, real)| (whole.saturating_neg(), -real))
        }
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(int) => int.base10_parse::<i128>().ok().map(|whole| (whole, whole as f64)),
            Lit::Float(float) => {
                let real = float.base10_parse::<f64>().ok().filter(|real| real.is_finite())?;
                Some((real as i128, real))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The checks of a type that is not generic. They are `const` items, so `cargo check` evaluates them too.
pub fn item_checks(target: &Target<'_>) -> TokenStream {
    let checks = if target.is_generic() { Vec::new() } else { checks(target) };
    replace_self(quote!(#(const _: () = { #checks };)*), &target.container.ident)
}

/// The checks of a generic type. They are evaluated when the type is instantiated.
pub fn inline_checks(target: &Target<'_>) -> TokenStream {
    let checks = if target.is_generic() { checks(target) } else { Vec::new() };
    quote!(#(const { #checks };)*)
}

/// One block of checks for each field that needs any. A block stops at the field's first mistake.
fn checks(target: &Target<'_>) -> Vec<TokenStream> {
    let fields = target.container.body.fields();
    let blocks = fields.into_iter().filter(|field| field.codec == Codec::Own).map(|field| {
        let (codec, limits) = (field::codec(field), &field.limits);
        let mut block = TokenStream::new();
        if !is_scalar(field) {
            block.extend(fail_on(field.ty.span(), quote!(#codec::KIND.check_type())));
        }
        for limit in [&limits.min, &limits.max].into_iter().flatten() {
            let bound = bound(limit);
            block.extend(fail_on(limit.option.span(), quote!(#codec::KIND.check_bound(#bound))));
        }
        if let Some(limit) = limits.min_len.as_ref().or(limits.max_len.as_ref()) {
            block.extend(fail_on(limit.option.span(), quote!(#codec::KIND.check_length())));
        }
        if let Some(limit) = &limits.multiple_of {
            let step = bound(limit);
            block.extend(fail_on(limit.option.span(), quote!(#codec::KIND.check_step(#step))));
        }
        if let Some(limit) = &limits.pattern {
            block.extend(fail_on(limit.option.span(), quote!(#codec::KIND.check_pattern())));
        }
        if takes_tag(&target.container.body, field) {
            block.extend(fail_on(field.ty.span(), quote!(#codec::KIND.check_struct())));
        }
        if let [first, _, ..] = limits.iter().collect::<Vec<_>>()[..] {
            let value = value(field);
            block.extend(fail_on(first.option.span(), quote!(__item::Kind::check_order(&#value))));
        }
        if let Some(secret) = field.secret.as_ref().filter(|_| is_zero_by_default(field)) {
            let value = value(field);
            block.extend(fail_on(secret.span, quote!(__item::Kind::check_blank(&#value))));
        }
        block
    });
    blocks.filter(|block| !block.is_empty()).collect()
}

/// Whether the field has limits, and its default is zero or empty.
fn is_zero_by_default(field: &Field) -> bool {
    field.limits.iter().next().is_some()
        && matches!(field.default, None | Some(Fallback::Type))
        && field.via.is_none()
        && last_name(&field.ty).is_some_and(|name| name != "Option")
}

/// Whether the field is the only field of a tagged variant.
fn takes_tag(body: &Body, field: &Field) -> bool {
    matches!((body, &field.member), (Body::Enum(_, Form::Tagged(_)), Member::Unnamed(_)))
}

/// Whether the field's type cannot contain an `Option`, so that its check can be left out to save compile time.
fn is_scalar(field: &Field) -> bool {
    const SCALARS: [&str; 12] =
        ["bool", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64", "String"];
    last_name(field.stored_type()).is_some_and(|name| SCALARS.contains(&name.as_str()))
}

fn fail_on(span: Span, check: TokenStream) -> TokenStream {
    let panic = quote_spanned!(at(span)=> ::core::panic!("{}", __message));
    quote!(if let __item::Some(__message) = #check { #panic })
}

/// Outside an impl, `Self` has to be spelled out.
pub fn replace_self(tokens: TokenStream, name: &Ident) -> TokenStream {
    let replaced = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(ident) if ident == "Self" => TokenTree::Ident(name.clone()),
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), replace_self(group.stream(), name));
            inner.set_span(group.span());
            TokenTree::Group(inner)
        }
        other => other,
    });
    replaced.collect()
}
