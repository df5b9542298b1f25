//! The path from a value to one inside it.

use std::fmt;

use super::{Json, excerpt};

/// One part of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    /// A key of an object.
    Key(String),
    /// An index into an array.
    Index(usize),
}

/// Prints as `echoMods[0].tier`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path(pub Vec<Segment>);

impl Path {
    /// A path of one key.
    pub fn key(key: &str) -> Path {
        Path(vec![Segment::Key(key.to_owned())])
    }

    /// A path from segments that were collected innermost first.
    pub fn from_inside_out(mut segments: Vec<Segment>) -> Path {
        segments.reverse();
        Path(segments)
    }

    /// This path with one more segment.
    pub fn join(&self, segment: Segment) -> Path {
        Path(self.0.iter().cloned().chain([segment]).collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            match segment {
                Segment::Index(index) => write!(f, "[{index}]")?,
                Segment::Key(key) if is_plain(key) && position == 0 => f.write_str(key)?,
                Segment::Key(key) if is_plain(key) => write!(f, ".{key}")?,
                Segment::Key(key) => write!(f, "[{}]", excerpt(&Json::from(key.as_str())))?,
            }
        }
        Ok(())
    }
}

fn is_plain(key: &str) -> bool {
    (1..=64).contains(&key.len()) && key.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c))
}
