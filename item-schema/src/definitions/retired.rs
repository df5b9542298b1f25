//! The list of ids that are gone on purpose.
//!
//! It is plain text, since a catalog takes any JSON or TOML file in its folder for definitions.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use item_core::DefinitionId;
use item_model::Json;

use crate::{Error, files};

const FILE: &str = "retired.txt";

pub(super) struct Retired {
    pub file: PathBuf,
    pub ids: BTreeSet<DefinitionId>,
}

/// The list in a folder of definitions. It is empty if there is no such file.
pub(super) fn read(dir: &Path) -> Result<Retired, Error> {
    let file = dir.join(FILE);
    let bytes = match File::open(&file).and_then(files::read_limited) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(Error::io(&file))?,
    };
    let text = files::decode(&file, &bytes)?;
    let ids = text.lines().zip(1..).filter_map(|(line, number)| {
        let invalid = |cause| Error::file(&file, format_args!("line {number}: {cause}"));
        parse(line.trim()).map_err(invalid).transpose()
    });
    Ok(Retired { ids: ids.collect::<Result<_, _>>()?, file })
}

/// A line has an id, bare or as a JSON string, and then a comment. Both are optional.
fn parse(line: &str) -> Result<Option<DefinitionId>, String> {
    let before_comment = |text: &str| text.split('#').next().unwrap_or_default().trim().to_owned();
    let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
    let id = match line.starts_with('"').then(|| strings.next()).flatten() {
        None if before_comment(line).is_empty() => return Ok(None),
        None => before_comment(line),
        Some(Ok(id)) if before_comment(&line[strings.byte_offset()..]).is_empty() => id,
        Some(_) => return Err("expected one id, bare or as a JSON string".to_owned()),
    };
    DefinitionId::new(&id).map(Some).map_err(|error| error.to_string())
}

/// The line that retires an id.
pub(super) fn line(id: &DefinitionId) -> String {
    match parse(id.as_str().trim()) {
        Ok(Some(read)) if read == *id => id.to_string(),
        _ => Json::from(id.as_str()).to_string(),
    }
}
