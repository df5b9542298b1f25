mod ids;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{SCHEMAS, items_in, native};

const FILE: &str = "modules/FracturedState/v1.schema.json";

fn git(folder: &Path, arguments: &[&str]) {
    let identity = [
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ];
    assert!(
        Command::new("git")
            .args(identity)
            .args(arguments)
            .current_dir(folder)
            .output()
            .unwrap()
            .status
            .success()
    );
}

fn write_schema(folder: &Path, from: &str, to: &str) {
    fs::create_dir_all(folder.join(FILE).parent().unwrap()).unwrap();
    fs::write(
        folder.join(FILE),
        fs::read_to_string(Path::new(SCHEMAS).join(FILE)).unwrap().replace(from, to),
    )
    .unwrap();
}

#[test]
fn a_folder_gives_findings_that_a_script_can_read() {
    let folder = TempDir::new().unwrap();
    write_schema(&folder.path().join("old"), "", "");
    write_schema(&folder.path().join("schemas"), "\"tier\"", "\"rank\"");
    let outcome = items_in(folder.path(), &["check", "--against", "old", "--format", "json"], "");
    let report: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    let finding = &report["findings"][0];
    assert_eq!((outcome.status, &report["breaking"]), (1, &1.into()));
    assert_eq!(
        (&finding["rule"], &finding["path"]),
        (&"key-renamed".into(), &"fracturedMod.tier".into())
    );

    let proof = finding["proof"].as_str().unwrap();
    assert_eq!(items_in(folder.path(), &["validate", "--schemas", "old", "-"], proof).status, 0);
    assert_eq!(items_in(folder.path(), &["validate", "-"], proof).status, 1);
}

#[test]
#[ignore = "needs git"]
fn a_git_revision_gives_the_folder_as_it_was() {
    let repository = TempDir::new().unwrap();
    let (root, game) = (repository.path(), repository.path().join("my game"));
    git(root, &["init"]);
    git(root, &["commit", "--allow-empty", "-m", "Start"]);
    write_schema(&game.join("schemas"), "", "");
    git(root, &["add", "."]);
    git(root, &["commit", "-m", "Release"]);
    let check = |revision: &str| items_in(&game, &["check", &format!("--against={revision}")], "");

    assert_eq!(check("HEAD").out, "0 breaking changes, 0 warnings\n");
    write_schema(&game.join("schemas"), "\"maximum\": 10", "\"maximum\": 9");
    assert!(
        check("HEAD").out.starts_with("breaking[range-narrowed] FracturedState: fracturedMod.tier")
    );
    assert_eq!(
        check("HEAD~").out,
        "HEAD~ has no schemas at schemas\n0 breaking changes, 0 warnings\n"
    );
    assert_eq!(check("HEAD~").status, 1);
    let allowed = ["check", "--against=HEAD~", "--format=json", "--allow-empty"];
    let outcome = items_in(&game, &allowed, "");
    assert!(outcome.status == 0 && outcome.out.contains("has no schemas"), "{outcome:?}");
    for revision in ["no-such-branch", "--help"] {
        assert!(
            check(revision).status == 2
                && check(revision).errors.contains("neither a folder nor a git revision")
        );
    }
}

#[test]
#[ignore = "needs git"]
fn a_hook_of_a_linked_worktree_stops_a_breaking_change() {
    let folder = TempDir::new().unwrap();
    let (root, linked) = (folder.path().join("main"), folder.path().join("linked"));
    write_schema(&root.join("schemas"), "", "");
    git(&root, &["init"]);
    git(&root, &["add", "."]);
    git(&root, &["commit", "-m", "Release"]);
    git(&root, &["worktree", "add", "../linked"]);
    write_schema(&linked.join("schemas"), "\"maximum\": 10", "\"maximum\": 9");

    let git_dir = ("GIT_DIR", "../main/.git/worktrees/linked");
    let absolute = linked.join(git_dir.1);
    for variables in
        [&[("GIT_DIR", absolute.to_str().unwrap())][..], &[git_dir, ("GIT_WORK_TREE", ".")]]
    {
        let mut check = Command::new(env!("CARGO_BIN_EXE_items"));
        check
            .args(["check", "--against", "HEAD"])
            .current_dir(&linked)
            .envs(variables.iter().copied());
        let out = String::from_utf8(check.output().unwrap().stdout).unwrap();
        assert!(out.starts_with("breaking[range-narrowed]"), "{variables:?}: {out}");
    }
}

#[test]
fn a_stale_bundle_is_a_warning() {
    let folder = TempDir::new().unwrap();
    let check = || items_in(folder.path(), &["check", "--against", "released"], "").out;
    write_schema(&folder.path().join("released"), "", "");
    write_schema(&folder.path().join("schemas"), "", "");
    items_in(folder.path(), &["gen", "bundles"], "");
    assert_eq!(check(), "0 breaking changes, 0 warnings\n");
    write_schema(&folder.path().join("schemas"), "\"maximum\": 10", "\"maximum\": 11");
    write_schema(&folder.path().join("released"), "\"maximum\": 10", "\"maximum\": 11");
    assert!(
        check()
            .starts_with(&native("warning[bundle-stale] schemas/state-modules.open.schema.json"))
    );

    let itself = items_in(folder.path(), &["check", "--against", "./schemas/"], "");
    assert!(
        itself.status == 2 && itself.errors.contains("nothing would be compared"),
        "{itself:?}"
    );
}
