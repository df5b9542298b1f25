//! A folder as a git revision has it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::folder::{self, Files};
use crate::{Contract, Error};

impl Contract {
    /// Reads the schema folder `dir` as it is in a git revision, such as `origin/main`. If it is not
    /// in that revision, the contract is empty.
    ///
    /// # Errors
    ///
    /// If `git` cannot be run or does not know the revision, and as for [`read`](Contract::read).
    pub fn read_revision(dir: impl AsRef<Path>, revision: &str) -> Result<Contract, Error> {
        let contract = Contract::read_revision_without_rules(dir.as_ref(), revision)?;
        contract.prove()?;
        contract.with_checked_rules()
    }

    pub(super) fn read_revision_without_rules(
        dir: &Path,
        revision: &str,
    ) -> Result<Contract, Error> {
        let (shown, files) = Contract::files_in_revision(dir, revision, folder::is_part)?;
        Ok(Contract { dir: dir.to_owned(), ..folder::parse(&shown, &files)? })
    }

    /// The folder's name for messages, and the wanted files by their paths within it.
    pub(crate) fn files_in_revision(
        dir: &Path,
        revision: &str,
        is_wanted: fn(&Path) -> bool,
    ) -> Result<(PathBuf, Files), Error> {
        let shown = PathBuf::from(format!("{revision}:{}", dir.display()));
        let files = files_at(dir, revision, is_wanted).map_err(Error::io(&shown))?;
        Ok((shown, files))
    }
}

fn files_at(dir: &Path, revision: &str, is_wanted: fn(&Path) -> bool) -> io::Result<Files> {
    let tree = git(
        dir,
        &["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{tree}}")],
        b"",
    )?;
    let tree = String::from_utf8_lossy(&tree).trim().to_owned();
    // Run inside the folder, this lists only the folder, by paths within it.
    let listing = git(dir, &["ls-tree", "-r", "-z", &tree], b"")?;

    // Each is `MODE TYPE ID\tPATH`.
    let listing = String::from_utf8_lossy(&listing);
    let entries = listing.split('\0').filter_map(|entry| {
        let (about, path) = entry.split_once('\t')?;
        Some((Path::new(path), about.rsplit(' ').next()?))
    });
    let (paths, ids): (Vec<_>, Vec<_>) = entries.filter(|(path, _)| is_wanted(path)).unzip();

    // Each is `SIZE\nBYTES\n`.
    let requests: String = ids.iter().map(|id| format!("{id}\n")).collect();
    let output = git(dir, &["cat-file", "--batch=%(objectsize)"], requests.as_bytes())?;
    let mut rest = &output[..];
    let files = paths.into_iter().map(|path| {
        let (size, tail) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
        let (bytes, tail) =
            tail.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
        rest = tail.get(1..)?;
        Some((path.to_owned(), bytes.to_vec()))
    });
    files
        .collect::<Option<_>>()
        .ok_or_else(|| io::Error::other("git lacks a file of this revision"))
}

fn git(dir: &Path, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
    let mut command = Command::new("git");
    command
        .arg("-C")
        .arg(dir)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    // A git hook runs with `GIT_DIR` set. Without `GIT_WORK_TREE`, git would then take `dir` for the top of
    // the repository. Relative paths are made absolute, since `-C` would change their meaning.
    let has_work_tree = std::env::var_os("GIT_WORK_TREE").is_some();
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"] {
        match std::env::var_os(name).filter(|_| has_work_tree) {
            Some(path) => command.env(name, std::path::absolute(path)?),
            None => command.env_remove(name),
        };
    }
    let mut child =
        command.spawn().map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    let stdin = child.stdin.take();
    // Git answers as it reads, so writing all first could block both sides.
    let output = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(io::Error::other(format!("neither a folder nor a git revision ({})", said.trim())))
}
