//! `items check --definitions`.

use std::fs;
use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

use super::git;
use crate::{Outcome, SCHEMAS, items_in};

fn write(root: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
}

fn check_in(root: &Path, against: &str, more: &[&str]) -> Outcome {
    items_in(
        root,
        &[&["check", "--definitions", "new", "--against", against, "--schemas", SCHEMAS], more]
            .concat(),
        "",
    )
}

fn check(old: &str, new: &str, retired: &str, more: &[&str]) -> Outcome {
    let root = TempDir::new().unwrap();
    write(root.path(), &[("old/a.toml", old), ("new/a.toml", new), ("new/retired.txt", retired)]);
    check_in(root.path(), "old", more)
}

/// The exit status, and each finding as its rule, id and suggestion.
fn findings(old: &str, new: &str, retired: &str) -> (i32, String) {
    let outcome = check(old, new, retired, &["--format=json"]);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    let findings = report["findings"].as_array().unwrap().iter().map(|finding| {
        let parts = ["rule", "id", "suggestion"].map(|key| finding[key].as_str());
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    (outcome.status, findings.collect::<Vec<_>>().join(", "))
}

#[test]
fn an_id_that_is_gone_is_reported_with_its_fixes() {
    let outcome = check("[sword]", "[iron_sword]\n[shield]", "", &[]);
    let expected = "\
2 new definitions: iron_sword, shield
breaking[id-removed] old/a.toml: sword: this id is gone, so saved items that have it would go to recovery lists
  fix: add \"sword\" to the `aliases` of iron_sword in new/a.toml, or the line `sword` to new/retired.txt
1 breaking change, 0 warnings
";
    assert_eq!((outcome.status, &*outcome.out.replace('\\', "/")), (1, expected));
}

#[test]
fn every_released_id_and_alias_must_be_accounted_for() {
    for (old, new, retired, status, expected) in [
        ("[a]", "[a]\n[b]", "", 0, ""),
        ("[a]\n[b]", "[b]", "", 1, "id-removed a"),
        ("[a]", "", "", 1, "id-removed a"),
        ("[a]", "a.abstract = true", "", 1, "id-removed a"),
        ("[a]", "b = { abstract = true, aliases = ['a'] }", "", 1, "id-removed a"),
        ("[a]\n[b]\nabstract = true", "[a]", "", 0, ""),
        ("[a]\n[b]", "b.aliases = ['a']", "", 0, ""),
        ("[a]", "b.aliases = ['a']", "", 0, "id-renamed a"),
        ("a.aliases = ['b']", "b.aliases = ['a']", "", 0, ""),
        ("b.aliases = ['a']", "[b]", "", 1, "alias-removed a b"),
        ("b.aliases = ['a']", "c.aliases = ['b']", "", 1, "alias-removed a c, id-renamed b"),
        ("b.aliases = ['a']", "[a]\n[b]", "", 0, "alias-moved a"),
        ("b.aliases = ['a']", "[b]", "a", 0, "id-retired a"),
        ("b.aliases = ['a']", "[c]", "b", 1, "alias-removed a, id-retired b"),
        ("[b]", "[a]\n[b]", "a", 0, "retired-id-used a"),
        ("[a]", "[a]\n[b]\naliases = ['a']", "", 1, "definition-invalid"),
        ("a.fragments.LongGone = {}", "[a]", "", 0, ""),
    ] {
        assert_eq!(findings(old, new, retired), (status, expected.to_owned()), "{old} to {new}");
    }
}

#[test]
fn the_suggestion_is_a_new_definition_with_the_same_content_or_a_like_id() {
    let old = "axe.fragments.Weight.weight = 3\n[rope]\n[ropes]\n[torch]";
    let new = "hatchet.fragments.Weight.weight = 3\n[axes]\n[ropes]\n[hemp_rope]\n[lamp]";
    let expected = "id-removed axe hatchet, id-removed rope hemp_rope, id-removed torch";
    assert_eq!(findings(old, new, "").1, expected);
}

#[test]
fn the_retired_list_takes_comments_and_quoted_ids() {
    let (old, list) =
        ("[a]\n['b c']\n['#1']", "\u{feff}# Gone\r\n\r\n a # why\r\nb c\r\n\"#1\" # odd");
    assert_eq!(findings(old, "", list).1, "id-retired #1, id-retired a, id-retired b c");
    assert!(check(old, "", "", &[]).out.contains("the line `\"#1\"`"));
    let outcome = check(old, "", "a\n\"b\", \"c\"", &[]);
    assert!(outcome.status == 2 && outcome.errors.contains("retired.txt: line 2: "), "{outcome:?}");
}

#[test]
fn a_baseline_that_is_empty_or_unreadable_does_not_pass_in_silence() {
    let empty = check("", "[a]", "", &[]);
    assert_eq!(
        empty.out,
        "1 new definition: a\nold has no definitions\n0 breaking changes, 0 warnings\n"
    );
    assert!(empty.status == 1 && empty.errors.contains("nothing was compared"), "{empty:?}");
    let allowed = check("", "[a]", "", &["--format=json", "--allow-empty"]);
    assert!(allowed.status == 0 && allowed.out.contains("has no definitions"), "{allowed:?}");
    let broken = check("[a", "[a]", "", &[]);
    assert!(
        broken.status == 2 && broken.errors.contains("a.toml:1:1: this `[` is never closed"),
        "{broken:?}"
    );
    let missing = check_in(TempDir::new().unwrap().path(), ".", &[]);
    assert!(missing.status == 2 && missing.errors.starts_with("error: new: "), "{missing:?}");
}

#[test]
#[ignore = "needs git"]
fn a_git_revision_gives_the_files_that_its_catalog_read() {
    let repository = TempDir::new().unwrap();
    let root = repository.path();
    git(root, &["init"]);
    git(root, &["commit", "--allow-empty", "-m", "Start"]);
    let unread = ["new/.drafts/a.toml", "new/a.schema.json", "new/notes.md", "other.toml"];
    write(root, &unread.map(|name| (name, "[draft]")));
    write(root, &[("new/tools/a.toml", "[axe]"), ("new/b.json", r#"{"bow": {}}"#)]);
    git(root, &["add", "."]);
    git(root, &["commit", "-m", "Release"]);

    assert_eq!(check_in(root, "HEAD", &[]).out, "0 breaking changes, 0 warnings\n");
    fs::remove_dir_all(root.join("new/tools")).unwrap();
    let outcome = check_in(root, "HEAD", &[]);
    assert!(outcome.status == 1 && outcome.out.starts_with("breaking[id-removed] HEAD:new"));
    assert!(check_in(root, "HEAD~", &[]).out.contains("\nHEAD~ has no definitions at new\n"));
    assert_eq!(check_in(root, "no-such-branch", &[]).status, 2);
}
