//! Every `console` transcript in the manual is run, from the root of the workspace.

#[test]
fn the_manuals_transcripts_are_true() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).unwrap();
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
