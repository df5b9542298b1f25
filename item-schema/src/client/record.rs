//! Starts and ends the support of a build.

use std::fs;

use crate::contract::{Build, ClientKind, error_in_client_name};
use crate::{Contract, Error, files};

impl Contract {
    /// Records in its folder what a build knows, as `items client add` does. The build is made from this contract, or
    /// from `release`: another folder, or a git revision. Read the folder again to serve the build.
    ///
    /// # Errors
    ///
    /// If the name is taken by a build that knows something else, or this contract cannot read all that the build saves.
    pub fn add_client(
        &self,
        name: &str,
        kind: ClientKind,
        release: Option<&str>,
    ) -> Result<(), Error> {
        if let Some(cause) = error_in_client_name(name) {
            return Err(Error::of_type(&format!("{name:?}"), cause));
        }
        self.verify_portable(name)?;
        let older = release.map(|release| self.read_release(release)).transpose()?;
        let build = Build::of(name, kind, older.as_ref().unwrap_or(self));
        let source = release.map_or(self.dir.as_path(), AsRef::as_ref);
        if build.modules.is_empty() {
            return Err(Error::file(source, "it has no modules"));
        }
        self.verify_build(&build).map_err(|cause| Error::file(source, cause))?;
        let path = self.dir.join(Build::path(name));
        match self.build(name) {
            Ok(recorded) if recorded.to_json() == build.to_json() => Ok(()),
            Ok(_) => Err(Error::file(
                &path,
                "this name is taken by a build that knows other schemas, and players may have it; choose another name, or remove that client first",
            )),
            Err(_) => {
                let (json, mut supporting) = (build.to_json(), self.clone());
                supporting.builds = vec![build];
                supporting.prove()?;
                files::write(&path, json.pretty())
            }
        }
    }

    /// Deletes the record of a build from its folder, as `items client remove` does.
    ///
    /// # Errors
    ///
    /// If there is none, or it cannot be deleted.
    pub fn remove_client(dir: impl AsRef<std::path::Path>, name: &str) -> Result<(), Error> {
        // The contract is not read, since this may be the record that keeps it from being read.
        let path = dir.as_ref().join(Build::path(name));
        if error_in_client_name(name).is_some() || !path.exists() {
            return Err(Error::file(dir.as_ref(), format!("there is no client {name:?}")));
        }
        fs::remove_file(&path).map_err(Error::io(&path))
    }
}
