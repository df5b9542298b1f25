//! Rust types with our derives, whose export is the contract that they came from.

mod build_script;
mod declarations;
mod text;
mod types;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use item_model::{FOREIGN_PREFIX, RAW_PREFIX, RESERVED_PREFIX, Shape};

pub use self::build_script::{generate_rust, generate_rust_except};
pub(super) use self::declarations::{field_names, variant_names};
use super::Generated;
use super::model::Model;
use crate::{Contract, Error};
use item_model::references;
use item_model::{Scope, pascal_case};

const FILE: &str = "items.rs";

/// As [`rust`], without the modules and fragments that another crate declares.
///
/// A name need not be in the contract: another crate's types arrive there only with the first export,
/// which needs this code.
pub fn rust_except(
    contract: &Contract,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Generated, Error> {
    let mut own = contract.clone();
    for name in names {
        own.types.remove(&name.as_ref().to_ascii_lowercase());
    }
    rust(&own)
}

/// One file, with the newest version of every module and fragment.
pub fn rust(contract: &Contract) -> Result<Generated, Error> {
    let model = Model::new(contract);
    let source = Source::new(&model)?;

    // Each module is followed by the types that it is the first to use.
    let roots: HashMap<&str, _> =
        model.stored.iter().map(|history| (&*history.name, *history)).collect();
    let (mut body, mut seen) = (String::new(), HashSet::new());
    for history in &model.stored {
        body += &source.stored(history)?;
        let mut waiting = references(&model.layout.types[&history.name].shape);
        waiting.reverse();
        while let Some(key) = waiting.pop() {
            if !key.starts_with(RESERVED_PREFIX)
                && !roots.contains_key(&*key)
                && seen.insert(key.clone())
            {
                body += &source.data(&key);
                waiting.extend(references(&model.layout.types[&key].shape).into_iter().rev());
            }
        }
    }
    let retired =
        Vec::from_iter(contract.retired_module_names().iter().map(|name| format!("{name:?}")));
    if !retired.is_empty() {
        body += &format!("\nitem_core::retire!({});\n", retired.join(", "));
    }
    let mut generated = Generated::new("rust", ("// ", ""));
    generated.add(FILE, &(text::imports(&source.imports.borrow()) + &body));
    Ok(generated)
}

/// The identifier of each type, by its key.
pub(super) fn type_names<'a>(model: &'a Model<'_>) -> HashMap<&'a str, String> {
    let traits: Vec<String> =
        model.stored.iter().map(|history| format!("Has{}", pascal_case(&history.name))).collect();
    model.identifiers(&mut Scope::new(traits.iter().map(String::as_str).chain(["Self"])))
}

struct Source<'a> {
    model: &'a Model<'a>,
    /// By key.
    identifiers: HashMap<&'a str, String>,
    /// The names that the contract's own types take. They win, so that no later edit renames one.
    taken: HashSet<String>,
    /// The keys of the types that are in a set, or are the keys of a map.
    ordered: HashSet<String>,
    /// The names used from each module.
    imports: RefCell<BTreeMap<&'static str, BTreeSet<String>>>,
}

impl<'a> Source<'a> {
    fn new(model: &'a Model<'a>) -> Result<Source<'a>, Error> {
        let identifiers = type_names(model);
        let is_own = |key: &str| {
            !key.starts_with(RESERVED_PREFIX)
                || key.starts_with(FOREIGN_PREFIX) && !key.starts_with(RAW_PREFIX)
        };
        let taken = identifiers
            .iter()
            .filter(|(key, _)| is_own(key))
            .map(|(_, name)| name.clone())
            .collect();
        let mut source = Source {
            model,
            identifiers,
            taken,
            ordered: HashSet::new(),
            imports: RefCell::default(),
        };
        for (key, named) in &model.layout.types {
            source.order_sets(&named.shape).ok_or_else(|| {
                let cause = "Rust has no set of floats; drop `uniqueItems`, or use integers or item.Decimal";
                Error::of_type(Model::name_of(key), cause)
            })?;
        }
        Ok(source)
    }

    /// Finds the types that need `Ord`. `None` if one cannot have it.
    fn order_sets(&mut self, shape: &'a Shape) -> Option<()> {
        let mut waiting = vec![(shape, false)];
        while let Some((shape, is_in_set)) = waiting.pop() {
            match shape {
                Shape::Float(..) if is_in_set => return None,
                Shape::Named(key) if is_in_set && self.ordered.insert(key.clone()) => {
                    waiting.push((&self.model.layout.types[key].shape, true));
                }
                Shape::Set(element, _) => waiting.push((element, true)),
                Shape::Map { key, value, .. } => {
                    waiting.extend([(&**key, true), (value, is_in_set)])
                }
                shape => waiting.extend(shape.parts().into_iter().map(|part| (part, is_in_set))),
            }
        }
        Some(())
    }

    /// How to write a name from another module.
    fn import(&self, module: &'static str, name: &str) -> String {
        if module != "super" && self.taken.contains(name) {
            return format!("{module}::{name}");
        }
        let is_in_prelude = module.starts_with("std::") && !text::STD_MODULES.contains(&module);
        if !is_in_prelude {
            self.imports.borrow_mut().entry(module).or_default().insert(name.to_owned());
        }
        name.to_owned()
    }
}
