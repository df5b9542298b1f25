//! Every `console` transcript in the manual is run, from the root of the workspace.

#[test]
fn the_manuals_transcripts_are_true() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    // These two start in an empty folder, so `tests/install` follows them.
    let cases = trycmd::TestCases::new();
    cases.case("README.md").case("docs/*.md").skip("docs/tutorial.md").skip("docs/backend.md");
}
