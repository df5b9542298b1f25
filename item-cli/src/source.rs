//! The files that a command reads, with its progress through them.

use std::fs::File;
use std::io;
use std::path::Path;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::empty::OnEmpty;
use crate::input::{Input, Places, Seen, Selector};
use crate::{Status, complain};

/// Where the lists are in what a command reads.
#[derive(clap::Args)]
pub struct Selection {
    /// Take the lists at this place in each document, such as `$.items[*].stateModules`
    #[arg(long, value_name = "JSONPATH")]
    at: Option<Selector>,

    /// Name each list by the value at this place, such as `$.items[*].handle`
    #[arg(long, value_name = "JSONPATH", requires = "at")]
    key: Option<Selector>,
}

impl Selection {
    /// The lists of a save, each by its item's handle.
    pub fn of_saves() -> Selection {
        let [at, key] =
            ["$.items[*].stateModules", "$.items[*].handle"].map(|path| path.parse().ok());
        Selection { at, key }
    }

    pub fn places(&self) -> Places<'_> {
        Places { at: self.at.as_ref(), key: self.key.as_ref() }
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// Reports an input that had nothing in it, and an option that has found nothing there.
    pub fn report_misses(&self, source: &Source<'_>, seen: Seen, on_empty: &OnEmpty) -> Status {
        let Seen { documents, with_place, lists, keyed } = seen;
        let miss = match lists {
            0 if documents == 0 => return on_empty.report(&source.nothing_read()),
            0 if with_place < documents => "`--at` matches nothing".to_owned(),
            _ if self.has_key() && keyed < lists => {
                format!("`--key` gives no key, or several, for {} of {lists} lists", lists - keyed)
            }
            _ if with_place < documents => {
                return on_empty.report(&source.missed(documents - with_place, documents));
            }
            _ => return Status::Fine,
        };
        complain(format!("{}: {miss}", source.name));
        Status::InputAtFault
    }
}

pub struct Source<'a> {
    path: &'a Path,
    pub name: String,
    /// Drawn only if standard error is a terminal.
    pub progress: ProgressBar,
}

impl<'a> Source<'a> {
    /// `-` is standard input.
    pub fn new(path: &'a Path) -> Source<'a> {
        let name =
            if path == Path::new("-") { "<stdin>".to_owned() } else { path.display().to_string() };
        let progress = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        let progress = progress.with_message(name.clone()).with_finish(ProgressFinish::AndClear);
        Source { path, name, progress }
    }

    pub fn open(&self) -> io::Result<Input<'static>> {
        let show = |template| {
            self.progress
                .set_style(ProgressStyle::with_template(template).expect("a valid template"));
        };
        if self.path == Path::new("-") {
            show("{msg} {bytes} ({bytes_per_sec})");
            return Input::new(self.progress.wrap_read(io::stdin()), self.path);
        }
        let file = File::open(self.path)?;
        self.progress.set_length(file.metadata()?.len());
        show("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left");
        Input::new(self.progress.wrap_read(file), self.path)
    }

    pub fn nothing_read(&self) -> String {
        format!("{}: nothing was read", self.name)
    }

    pub fn missed(&self, missed: u64, documents: u64) -> String {
        format!("{}: `--at` matches nothing in {missed} of {documents} documents", self.name)
    }

    /// Reports an error in reading, and tells whose fault it is.
    pub fn failed(&self, error: &io::Error) -> Status {
        self.progress.finish_and_clear();
        complain(format!("{}: {error}", self.name));
        if error.kind() == io::ErrorKind::InvalidData {
            Status::InputAtFault
        } else {
            Status::CouldNotRun
        }
    }
}
