//! Builds and runs .NET projects.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::run;

/// A folder under `target`, so that a second run builds only what has changed.
pub fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("dotnet").join(name)
}

/// A program that has been built with no warning.
pub struct Program(pub PathBuf);

impl Program {
    /// `project` is the path to a project's file, and `options` go to the build.
    pub fn build(project: &str, options: &[&str]) -> Program {
        let name = Path::new(project).file_stem().unwrap().to_str().unwrap();
        let (artifacts, out) = (folder(name).join("artifacts"), folder(name).join("out"));
        let mut build = Command::new("dotnet");
        build.args(["build", project, "--disable-build-servers", "-warnaserror"]).args(options);
        run(build.arg("--artifacts-path").arg(artifacts).arg("--output").arg(&out), "");
        Program(out.join(format!("{name}.dll")))
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new("dotnet");
        command.arg(&self.0);
        command
    }
}
