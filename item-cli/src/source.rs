//! The files that a command reads, with its progress through them.

use std::fs::File;
use std::io;
use std::path::Path;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use item_schema::__internal::Input;

use crate::{Status, complain};

pub struct Source<'a> {
    path: &'a Path,
    pub name: String,
    /// Drawn only if standard error is a terminal.
    pub progress: ProgressBar,
}

impl<'a> Source<'a> {
    /// `-` is standard input.
    pub fn new(path: &'a Path) -> Source<'a> {
        let name = if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
        let progress = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        let progress = progress.with_message(name.clone()).with_finish(ProgressFinish::AndClear);
        Source { path, name, progress }
    }

    pub fn open(&self) -> io::Result<Input<'static>> {
        let show = |template| {
            self.progress
                .set_style(ProgressStyle::with_template(template).expect("a valid template"));
        };
        if self.path == "-" {
            show("{msg} {bytes} ({bytes_per_sec})");
            return Input::new(self.progress.wrap_read(io::stdin()), self.path);
        }
        let file = File::open(self.path)?;
        self.progress.set_length(file.metadata()?.len());
        show("{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left");
        Input::new(self.progress.wrap_read(file), self.path)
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
