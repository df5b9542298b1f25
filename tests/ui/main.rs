//! Every compile error of the derives.
//!
//! `TRYBUILD=overwrite cargo test --workspace --test ui` rewrites the expected output.

#[test]
fn each_mistake_gives_one_error_at_the_users_token() {
    let cases = trybuild::TestCases::new();
    for topic in ["limits", "migrations", "names", "options", "secrets", "serde", "shapes", "types"]
    {
        cases.compile_fail(format!("{topic}/*.rs"));
    }
}
