//! What callers may count on in the public types, beyond their methods.

use std::error::Error;
use std::fmt::Debug;

use item_core::unreal::{GameplayTag, GameplayTagContainer};

/// A private field could take any of these away unseen.
const _: () = {
    const fn shared<T: Debug + Send + Sync>() {}
    const fn error<T: Error + Send + Sync + 'static>() {}

    shared::<(item_core::StateModules, item_core::Fragments, item_core::SaveEntry)>();
    shared::<(item_core::Item, item_core::Catalog, item_core::Registry, item_core::EntryRef)>();
    shared::<(item_schema::Contract, item_schema::Validator, item_schema::Exporter)>();
    shared::<(item_schema::Verdict, item_schema::Report, item_schema::Migrated)>();
    error::<item_core::AddError<u8>>();
    error::<item_core::Held>();
    error::<item_core::LoadError>();
    error::<item_core::ParseError>();
    error::<item_core::SaveError>();
    error::<item_schema::Error>();
};

#[test]
fn a_tag_container_keeps_the_first_spelling_however_it_is_filled() {
    let tags = |names: [&str; 2]| names.map(|name| GameplayTag::new(name).unwrap());
    let mut container = GameplayTagContainer::from_iter(tags(["B", "b"]));
    container.extend(tags(["A", "a"]));
    assert_eq!(container.into_iter().map(|tag| tag.to_string()).collect::<Vec<_>>(), ["A", "B"]);
}

#[test]
fn the_librarys_own_structs_have_their_reserved_shapes() {
    let types = item_tests::REGISTRY.types().flat_map(|info| &info.described().layout.types);
    let own: Vec<_> = types
        .filter(|(name, _)| name.starts_with("item.") && !name.starts_with("item.foreign."))
        .collect();
    assert!(own.len() >= 3);
    for (name, named) in own {
        assert_eq!(item_model::reserved_type(name).as_ref(), Some(named), "{name}");
    }
}
