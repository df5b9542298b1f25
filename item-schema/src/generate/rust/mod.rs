//! Rust types with our derives, whose export is the contract that they came from.

pub(crate) mod build_script;
mod declarations;
mod text;
mod types;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use item_model::{FOREIGN_PREFIX, RAW_PREFIX, RESERVED_PREFIX, Shape, references};

use super::Generated;
use crate::names::model::Model;
use crate::names::rust::type_names;
use crate::{Contract, Error};

const FILE: &str = "items.rs";

/// One file, `items.rs`, with the newest version of every module and fragment.
///
/// `except` names those that another crate declares. They need not be in the contract: another crate's types
/// arrive there only with the first export, which needs this code.
///
/// # Errors
///
/// If Rust cannot express a type, or a migration file is missing.
pub fn rust(contract: &Contract, except: &[String]) -> Result<Generated, Error> {
    let mut contract = contract.clone();
    for name in except {
        contract.types.remove(&name.to_ascii_lowercase());
    }
    let model = Model::new(&contract);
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

struct Source<'a> {
    model: &'a Model<'a>,
    /// The identifier of each type, by its key.
    identifiers: HashMap<&'a str, String>,
    /// The names of the contract's own types. An imported name yields to them, so that a later edit renames
    /// none of them.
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
