//! The limits of a list are the same for the loader, the writer and the validator.

use item_core::{LoadError, StateModules};
use item_schema::Validator;
use item_tests::types::{Collections, Empty, Nested};
use item_tests::{CONTRACT, REGISTRY, list_of, load};

fn refusal(json: &str) -> LoadError {
    assert!(!Validator::new(&CONTRACT).open(true).validate(json).is_valid());
    StateModules::from_json_with(&REGISTRY, json).unwrap_err()
}

#[test]
fn a_list_has_at_most_1024_entries() {
    let list = |count| format!("[{}]", vec!["0"; count].join(","));
    assert_eq!(refusal(&list(1025)), LoadError::TooManyEntries);
    let mut full = load(list(1024));
    assert_eq!(full.to_json().unwrap(), list(1024));
    full.add(Empty).unwrap();
    assert!(full.to_json().unwrap_err().to_string().contains("1024"));
}

#[test]
fn a_list_has_at_most_16_mib() {
    let padded = |size: usize| format!("[\"{}\"]", "x".repeat(size - 4));
    assert_eq!(load(padded(16 << 20)).to_json().unwrap().len(), 16 << 20);
    assert_eq!(refusal(&padded((16 << 20) + 1)), LoadError::TooLarge);

    let mut modules = StateModules::new();
    modules.add_default::<Collections>().unwrap().words.insert("x".repeat(16 << 20));
    assert_eq!(modules.to_json().unwrap_err().path(), "words");
}

#[test]
fn a_list_nests_at_most_100_levels() {
    // The list, the entry and the innermost `era` are three more levels.
    let keys = r#""era":{"tagName":"A"},"effect":"Nothing""#;
    let chain = |links: usize| {
        list_of(
            "Nested",
            &format!(
                "{}{keys}{}",
                format!("{keys},\"inner\":{{").repeat(links - 1),
                "}".repeat(links - 1)
            ),
        )
    };
    assert!(Validator::new(&CONTRACT).validate(chain(97)).is_valid());
    assert_eq!(refusal(&chain(98)), LoadError::TooDeep);
    assert_eq!(refusal(&"[".repeat(1 << 20)), LoadError::TooDeep);

    let mut modules = load(chain(97));
    assert!(modules.to_json().is_ok());
    let nested: &mut Nested = modules.get_mut().unwrap();
    nested.inner = Some(Box::new(nested.clone()));
    assert!(
        modules.to_json().unwrap_err().to_string().ends_with("nested more than 100 levels deep")
    );
}

#[test]
fn only_a_list_loads() {
    assert_eq!(refusal("{}").to_string(), "expected a list of entries, found an object");
    assert_eq!(refusal("[\n1,]").to_string(), "not JSON: trailing comma at line 2, column 3");
    assert!(matches!(refusal(""), LoadError::Syntax { .. }));
}
