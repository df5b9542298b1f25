//! A save by way of PostgreSQL.

use item_schema::Validator;
use item_tests::{CONTRACT, generate, load, values};

use crate::tools::Database;

#[test]
#[ignore = "needs PostgreSQL"]
fn what_is_saved_comes_back_from_jsonb_equal_and_valid() {
    let saved = generate(500, values::modules());
    let database = Database::new("jsonb");
    database.store(&saved.iter().map(|modules| modules.to_json().unwrap()).collect::<Vec<_>>());

    let (rows, validator) = (database.lists(), Validator::new(&CONTRACT));
    assert_eq!(rows.len(), saved.len());
    for (row, modules) in rows.iter().zip(saved) {
        assert!(row.starts_with(r#"[{"Data""#));
        assert_eq!(load(row), modules);
        assert_eq!(validator.validate(row).findings().next().map(ToString::to_string), None);
    }
}
