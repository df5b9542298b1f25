//! The path in a step.

use std::fmt;

use crate::wire::VERSION_KEY;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turn {
    Key(String),
    /// Every element of a list.
    Each,
}

/// Such as `echoMods[].bIsActive`. It starts with a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route(pub Vec<Turn>);

impl Route {
    pub fn parse(text: &str) -> Result<Route, String> {
        let mut turns = Vec::new();
        for part in text.split('.') {
            let key = part.trim_end_matches("[]");
            if key.is_empty() || key.contains(['[', ']', '\0']) {
                return Err(format!("{text:?} is not a path such as \"a.b\" or \"a[].b\""));
            }
            turns.push(Turn::Key(key.to_owned()));
            turns.extend(std::iter::repeat_n(Turn::Each, (part.len() - key.len()) / 2));
        }
        match &turns[0] {
            _ if turns.len() > crate::wire::MAX_DEPTH => {
                Err(format!("{text:?} is deeper than a list can nest"))
            }
            Turn::Key(key) if key.eq_ignore_ascii_case(VERSION_KEY) => {
                Err(format!("a step cannot touch {key:?}"))
            }
            _ => Ok(Route(turns)),
        }
    }

    /// The way to the innermost list element, and the keys from there.
    pub fn split_at_element(&self) -> (&[Turn], Vec<&str>) {
        let (scope, rest) = self
            .0
            .split_at(self.0.iter().rposition(|turn| *turn == Turn::Each).map_or(0, |at| at + 1));
        let keys = rest
            .iter()
            .filter_map(|turn| if let Turn::Key(key) = turn { Some(key.as_str()) } else { None });
        (scope, keys.collect())
    }

    /// The way to an object and a key of it, unless the route ends in `[]`.
    pub fn split_last_key(&self) -> Option<(&[Turn], &str)> {
        match self.0.split_last()? {
            (Turn::Key(key), parent) => Some((parent, key)),
            (Turn::Each, _) => None,
        }
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, turn)| match turn {
            Turn::Key(key) => write!(f, "{}{key}", if index == 0 { "" } else { "." }),
            Turn::Each => f.write_str("[]"),
        })
    }
}
