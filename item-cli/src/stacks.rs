//! The stored items that `items check --definitions` counts.

use std::io;
use std::path::{Path, PathBuf};

use item_inventory::__internal::deliveries_in;
use item_model::has_extension;
use item_schema::definitions::Stacks;

use crate::Failure;
use crate::input::{Document, MAX_DOCUMENT_BYTES};
use crate::source::Source;

#[derive(clap::Args)]
pub struct Stored {
    /// Count the stacks and owners that each change touches in this folder of saves
    #[arg(long, value_name = "DIR", requires = "definitions")]
    saves: Option<PathBuf>,

    /// Count them in what `SELECT to_jsonb(i) FROM persistence_items i` prints; `-` is standard input
    #[arg(long, value_name = "FILE", requires = "definitions", conflicts_with = "saves")]
    rows: Option<PathBuf>,
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

impl Stored {
    /// `None` if there is nothing to count in.
    pub fn read(&self) -> Result<Option<Stacks>, Failure> {
        let mut stacks = Stacks::default();
        match (&self.saves, &self.rows) {
            (Some(dir), _) => {
                let saves = saves_in(dir).map_err(Failure::of_file(dir))?;
                for file in saves.into_iter().chain(deliveries_in(dir)?) {
                    std::fs::read(&file)
                        .and_then(|bytes| stacks.add_save(&bytes).map_err(invalid))
                        .map_err(Failure::of_file(&file))?;
                }
            }
            (_, Some(file)) => {
                let source = Source::new(file);
                let add = |(line, bytes): (usize, Vec<u8>)| {
                    stacks.add_row(&bytes).map_err(|cause| invalid(format!("line {line}: {cause}")))
                };
                let read = source.open().and_then(|input| {
                    input.process(
                        MAX_DOCUMENT_BYTES,
                        |row: Document<'_>| (row.line, row.bytes.to_vec()),
                        add,
                    )
                });
                read.map_err(Failure::of_file(source.name.as_ref()))?;
            }
            (None, None) => return Ok(None),
        }
        Ok(Some(stacks))
    }
}

/// It takes no lock, so that it can count beside a server. Each file is whole at any moment.
fn saves_in(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files =
        dir.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        has_extension(file, &["json"])
            && !file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    files.sort();
    Ok(files)
}
