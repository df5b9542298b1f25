//! The rules of a contract, checked against its modules.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::Arc;

use item_model::{Layout, Role, decode};

use super::Contract;
use crate::Error;
use crate::rules::{Lookup, Rules};

const MAX_FILE_BYTES: usize = 1 << 20;

/// In a debug build, CEL's parser needs more stack for the largest allowed check than a test's thread has.
const PARSER_STACK_BYTES: usize = 64 << 20;

/// `rules.toml` as it was read. It is checked apart from the schemas, since an export replaces those first.
#[derive(Debug)]
pub(crate) struct RulesFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Contract {
    pub(crate) fn with_checked_rules(mut self) -> Result<Contract, Error> {
        if let Some(RulesFile { path, bytes }) = self.rules_file.as_deref() {
            if bytes.len() > MAX_FILE_BYTES {
                let limit = MAX_FILE_BYTES >> 20;
                return Err(Error::file(path, format!("larger than the limit of {limit} MiB")));
            }
            let text = decode(bytes).map_err(|error| Error::file(path, error))?;
            let rules = std::thread::scope(|scope| {
                let builder = std::thread::Builder::new().stack_size(PARSER_STACK_BYTES);
                let parser = builder.spawn_scoped(scope, || Rules::parse(&text, &self));
                parser.map(|parser| parser.join().unwrap_or_else(|panic| resume_unwind(panic)))
            });
            let rules = rules.map_err(Error::io(path))?;
            self.rules =
                Arc::new(rules.map_err(|problems| Error::Rules { path: path.clone(), problems })?);
        }
        Ok(self)
    }

    /// The names of the rules on items, in the order of `rules.toml`.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.rules.rules.iter().map(|rule| rule.name.as_str())
    }
}

impl Lookup for Contract {
    fn newest(&self, role: Role, name: &str) -> Result<&Arc<Layout>, String> {
        let quoted = format!("`{}`", name.escape_debug());
        let history = if role == Role::Module { self.module(name) } else { self.fragment(name) };
        let history = history.map_err(|cause| format!("{quoted}: {cause}"))?;
        match history.name == name {
            true => Ok(history.latest().1),
            false => Err(format!("{quoted}: the name of this {role} is now `{}`", history.name)),
        }
    }
}
