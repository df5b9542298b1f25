//! The rules that span more than one option. Input that breaks one is reported and marked as refused.

mod accessor;
mod enums;
mod lineage;
mod names;
mod secrets;
mod types;
mod versions;
mod write;

use syn::GenericParam;

use crate::errors::Errors;
use crate::model::{Body, Codec, Container, Data, Derive};

pub fn container(container: &mut Container, errors: &mut Errors) {
    generics(container, errors);
    names::type_name(&container.name, errors);
    accessor::check(container, errors);
    if let Some(stored) = &mut container.stored {
        versions::check(stored, errors);
        lineage::check(stored, &container.name.text, container.derive, errors);
        if let Some(write) = stored.write.take() {
            stored.write =
                errors.keep(write::checked(write, stored, &container.name.text, container.derive));
        }
    }
    let derive = container.derive;
    match &mut container.body {
        Body::Data(data) => fields(data, derive, errors),
        Body::Enum(variants, form) => {
            enums::check(variants, form, errors);
            names::keys(variants.iter().map(|variant| &variant.name), false, errors);
            for data in variants.iter_mut().filter_map(|variant| variant.data.as_mut()) {
                fields(data, derive, errors);
            }
        }
    }
}

fn generics(container: &mut Container, errors: &mut Errors) {
    let is_stored = container.stored.is_some();
    let refused = container
        .generics
        .params
        .iter()
        .find(|parameter| is_stored || !matches!(parameter, GenericParam::Type(_)));
    let Some(parameter) = refused else { return };
    let noun = container.derive.noun();
    let message = match parameter {
        GenericParam::Lifetime(_) => {
            format!(
                "{noun} owns its data, so it has no lifetime; use `String` and `Vec` for `&str` and `&[T]`"
            )
        }
        _ if is_stored => {
            format!(
                "{noun} cannot be generic, since a saved name must mean one type; declare a struct for each use"
            )
        }
        _ => "item data can have type parameters only; use a fixed length, or a `Vec`".to_owned(),
    };
    errors.on(parameter, message);
    container.body = Body::Data(Data::Refused);
}

fn fields(data: &mut Data, derive: Derive, errors: &mut Errors) {
    match data {
        Data::Fields(fields) => {
            let keys = fields.iter().filter(|field| field.is_saved()).map(|field| &field.key);
            names::keys(keys, derive != Derive::ItemData, errors);
            secrets::check(fields, derive, errors);
            for field in fields.iter_mut().filter(|field| field.codec == Codec::Own) {
                if !types::check(field.stored_type(), errors) {
                    field.codec = Codec::Refused;
                }
            }
        }
        Data::Newtype(_) | Data::Tuple(_) => {
            let mut own = data.fields().iter().filter(|field| field.codec == Codec::Own);
            if !own.all(|field| types::check(field.stored_type(), errors)) {
                *data = Data::Refused;
            }
        }
        Data::Refused => {}
    }
}
