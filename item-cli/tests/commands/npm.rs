//! The npm packages, installed from their packed files with no network.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

use crate::{PAYLOAD, SCHEMAS};

const BUILD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../npm/build.mjs");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const OTHER_PLATFORM: &str = "items-win32-x64.exe";

/// A folder with programs, their packages in `packed`, and a user's project.
struct Release(TempDir);

impl Release {
    /// The program for this platform is `own`. There is always one for Windows.
    fn new(own: Option<&[u8]>, from: Option<&str>) -> Release {
        let release = Release(TempDir::new().unwrap());
        fs::create_dir(release.project()).unwrap();
        fs::write(release.project().join("package.json"), "{}").unwrap();
        let mut build = Command::new("node");
        let url = format!("file://{}", release.path("packed").display());
        build.args([BUILD, "--out", "packed", "--from", from.unwrap_or(&url)]);
        let own = own.map(|bytes| (format!("items-{}", platform()), bytes));
        for (name, bytes) in own.into_iter().chain([(OTHER_PLATFORM.to_owned(), &b"MZ"[..])]) {
            fs::write(release.path(&name), bytes).unwrap();
            build.arg(name);
        }
        succeed(build.current_dir(&release.0));
        release
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn project(&self) -> PathBuf {
        self.path("my game")
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.project()).env("npm_config_cache", self.path("cache"));
        command.env("npm_config_offline", "true").env("npm_config_update_notifier", "false");
        command
    }

    fn install(&self, more: &[&str]) {
        let main = format!("../packed/item-schema-{VERSION}.tgz");
        succeed(self.command("npm").args(["install", "--no-audit", &main]).args(more));
    }

    fn items(&self) -> Command {
        self.command(self.project().join("node_modules/.bin/items"))
    }

    /// What the command prints when it cannot run the program.
    fn complaint(&self) -> String {
        let Output { status, stdout, stderr } = self.items().output().unwrap();
        assert_eq!((status.code(), &*stdout), (Some(2), &[][..]));
        String::from_utf8(stderr).unwrap()
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn platform() -> String {
    let name = succeed(Command::new("node").args(["-p", "`${process.platform}-${process.arch}`"]));
    name.trim().to_owned()
}

#[test]
#[ignore = "needs Node"]
fn npx_gives_the_streams_and_the_status_of_the_program() {
    let program = env!("CARGO_BIN_EXE_items");
    let release = Release::new(Some(&fs::read(program).unwrap()), None);
    release.install(&[]);
    assert!(!release.project().join("node_modules/item-schema-win32-x64").exists());

    let input = release.path("input");
    for (arguments, text, status) in [
        (["migrate", "-"], PAYLOAD, 0),
        (["validate", "-"], "[1]", 1),
        (["validate", "no \"such\" $file é"], "", 2),
    ] {
        fs::write(&input, text).unwrap();
        let run = |command: &mut Command| {
            command.args(arguments).args(["--schemas", SCHEMAS]);
            command.stdin(File::open(&input).unwrap()).output().unwrap()
        };
        let direct = run(&mut release.command(program));
        assert_eq!(direct.status.code(), Some(status));
        assert_eq!(run(release.command("npx").arg("items")), direct);
    }
}

#[test]
#[ignore = "needs Node"]
fn a_signal_to_either_process_ends_both() {
    let release = Release::new(Some(b"#!/bin/sh\necho $$\nexec sleep 60\n"), None);
    release.install(&[]);
    for (signal, is_for_program) in [(1, false), (2, false), (15, false), (15, true), (9, true)] {
        let mut launcher = release.items().stdout(Stdio::piped()).spawn().unwrap();
        let (mut out, mut program) =
            (BufReader::new(launcher.stdout.take().unwrap()), String::new());
        out.read_line(&mut program).unwrap();
        let kill = |signal, id: &str| {
            let script = format!("kill -{signal} {id}");
            Command::new("sh").args(["-c", &script]).output().unwrap().status.success()
        };
        let own = launcher.id().to_string();
        assert!(kill(signal, if is_for_program { &program } else { &own }));
        assert_eq!(launcher.wait().unwrap().signal(), Some(signal));
        assert!(!kill(0, &program), "the program outlived signal {signal}");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_platform_without_a_program_is_told_which_have_one() {
    let release = Release::new(None, None);
    release.install(&[]);
    let expected = format!("has no program for {}, only for win32-x64. Build one", platform());
    assert!(release.complaint().contains(&expected), "{}", release.complaint());
}

#[test]
#[ignore = "needs Node"]
fn a_package_that_is_missing_or_of_another_version_is_named() {
    let release = Release::new(Some(b"#!/bin/sh\necho ran\n"), Some("registry"));
    let name = format!("item-schema-{}", platform());
    release.install(&["--omit=optional"]);
    let missing = release.complaint();
    assert!(missing.contains(&format!("{name}, which is not installed")), "{missing}");
    assert!(missing.contains(&format!("`npm install {name}@{VERSION}`")), "{missing}");

    release.install(&[&format!("../packed/{name}-{VERSION}.tgz")]);
    assert_eq!(succeed(&mut release.items()), "ran\n");

    let manifest = release.project().join(format!("node_modules/{name}/package.json"));
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace(VERSION, "0.0.1")).unwrap();
    assert!(release.complaint().contains(&format!("but {name} has 0.0.1")));
}

#[test]
#[ignore = "needs Node"]
fn the_script_packs_nothing_from_wrong_arguments() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(OTHER_PLATFORM), "").unwrap();
    for (arguments, cause) in [
        (&[][..], "an argument is missing"),
        (&["--from=packed"], "neither a URL nor `registry`"),
        (&["--from=registry", "items"], "items: this name tells no platform"),
        (&["--from=registry", "items-linux-x64"], "no such file"),
        (&["--from=registry", OTHER_PLATFORM], "another program for this platform"),
    ] {
        let mut build = Command::new("node");
        build.args([BUILD, "--out=packed", OTHER_PLATFORM]).args(arguments).current_dir(&folder);
        let Output { status, stderr, .. } = build.output().unwrap();
        let errors = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(2) && errors.contains(cause), "{errors}");
        assert!(!folder.path().join("packed").exists());
    }
}
