//! Every `console` transcript in the manual is run, from the root of the workspace.

#[test]
fn the_manuals_transcripts_are_true() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    // The tutorial starts in an empty folder, so `tests/install/run` follows it.
    trycmd::TestCases::new().case("README.md").case("docs/*.md").skip("docs/tutorial.md");
}
