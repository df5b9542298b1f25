//! Reads the conformance corpus, and compares a runtime's results with it. `README.md` has the
//! format of a case.

mod allowance;
mod case;
pub mod clients;
mod parse;
pub mod rules;
mod run;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use crate::allowance::Allowance;
pub use crate::case::Case;
pub use crate::run::{Finding, Reading, Run};

/// An implementation of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    /// `StateModules`, in the game.
    Loader,
    /// `items validate` and `items migrate`.
    Items,
    /// The generated backfill.
    Sql,
    /// The generated C# reader and writer.
    CSharp,
    /// The generated TypeScript reader and writer.
    TypeScript,
    /// The Python package, with generated classes.
    Python,
    /// Another project's JSON Schema validator, given a bundle. It runs no cases.
    Bundle,
}

/// How strictly a list is validated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Only what is known, in canonical spelling.
    Strict,
    /// Also unknown names, versions and keys.
    Open,
    /// Also every spelling that loads.
    Lenient,
    /// Both, as a stored row is read. What it accepts follows from the other modes.
    OpenLenient,
}

impl Mode {
    /// Every mode.
    pub const ALL: [Mode; 4] = [Mode::Strict, Mode::Open, Mode::Lenient, Mode::OpenLenient];

    /// As the harnesses name it.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Strict => "Strict",
            Mode::Open => "Open",
            Mode::Lenient => "Lenient",
            Mode::OpenLenient => "Open,Lenient",
        }
    }
}

/// A schema folder of the corpus.
pub struct Folder {
    /// What cases call it.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
}

/// Every contract of the corpus.
pub fn contracts() -> Vec<Folder> {
    files_in("contracts").into_iter().map(|path| Folder { name: name_of(&path), path }).collect()
}

/// Lower-case hex, which carries any input on one line.
pub fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut hex = String::with_capacity(bytes.len() * 2);
    for &byte in bytes {
        hex.push(DIGITS[byte as usize >> 4] as char);
        hex.push(DIGITS[byte as usize & 15] as char);
    }
    hex
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(root().join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap().to_string_lossy().into_owned()
}
