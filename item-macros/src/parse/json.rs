//! The values in migration steps, which are JSON written as Rust tokens.

use syn::parse::{Parse, ParseStream};
use syn::{Ident, Lit, LitStr, Token, braced, bracketed, token};

/// The JSON text of a value.
pub struct JsonValue(pub String);

const EXPECTED: &str = "expected a JSON value: a literal, `null`, `[..]` or `{\"key\": ..}`";

impl Parse for JsonValue {
    fn parse(input: ParseStream<'_>) -> syn::Result<JsonValue> {
        let span = input.span();
        let inside;
        let text = if input.peek(token::Bracket) {
            bracketed!(inside in input);
            let elements = inside.parse_terminated(JsonValue::parse, Token![,])?;
            format!(
                "[{}]",
                elements.into_iter().map(|element| element.0).collect::<Vec<_>>().join(",")
            )
        } else if input.peek(token::Brace) {
            braced!(inside in input);
            format!(
                "{{{}}}",
                inside
                    .parse_terminated(member, Token![,])?
                    .into_iter()
                    .collect::<Vec<_>>()
                    .join(",")
            )
        } else if input.fork().parse::<Ident>().is_ok_and(|word| word == "null" || word == "None") {
            input.parse::<Ident>()?;
            "null".to_owned()
        } else if is_placeholder(input) {
            return Err(syn::Error::new(span, item_model::UNFILLED));
        } else {
            match input.parse() {
                Ok(Lit::Bool(flag)) => flag.value.to_string(),
                Ok(Lit::Str(text)) => quote(&text)?,
                Ok(Lit::Int(number)) => number.base10_digits().to_owned(),
                Ok(Lit::Float(number)) => format!("{:?}", number.base10_parse::<f64>()?),
                _ => return Err(syn::Error::new(span, EXPECTED)),
            }
        };
        if text.ends_with("inf") {
            Err(syn::Error::new(span, EXPECTED))
        } else {
            Ok(JsonValue(text))
        }
    }
}

pub fn is_placeholder(input: ParseStream<'_>) -> bool {
    input.fork().parse::<Ident>().is_ok_and(|word| word == item_model::PLACEHOLDER)
}

fn member(input: ParseStream<'_>) -> syn::Result<String> {
    let key = quote(&input.parse()?)?;
    input.parse::<Token![:]>()?;
    Ok(format!("{key}:{}", input.parse::<JsonValue>()?.0))
}

fn quote(literal: &LitStr) -> syn::Result<String> {
    let text = literal.value();
    if text.contains('\0') {
        return Err(syn::Error::new(literal.span(), "PostgreSQL cannot store NUL; take it out"));
    }
    Ok(item_model::Json::from(text).to_string())
}
