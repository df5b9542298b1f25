//! A value of the game's own, on its way between a server and a client.

use item_core::__internal::{Audience, Mention, from_json, to_json};
use item_core::{Handle, ItemData};
use serde::{Deserialize, Serialize};

use crate::ContainerId;
use crate::place::Subject;

/// A [`Command`](crate::replication::Command), its answer, or the reason of a [`Refusal`](crate::Refusal), as
/// it is sent: the name of its type, and its JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
// Stored as one string, with a space after the name.
pub struct Payload(Box<str>);

impl Payload {
    /// Encodes an answer, or the reason of a refusal. Any player may get it, so each hidden field has its default.
    pub(crate) fn of<T: ItemData>(value: &T) -> serde_json::Result<Payload> {
        Audience::Everyone.writing(|| Payload::whole(value))
    }

    /// Encodes a command with its hidden fields, since it goes to the server.
    pub(crate) fn whole<T: ItemData>(value: &T) -> serde_json::Result<Payload> {
        Ok(Payload(format!("{} {}", T::ITEM_TYPE_NAME, to_json(value)?).into()))
    }

    /// A placeholder for a request that is too large for a packet, so that the server refuses it in
    /// order.
    pub(crate) fn too_large() -> Payload {
        Payload(Box::default())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of its type, which `#[item(name = "..")]` can set.
    pub fn name(&self) -> &str {
        self.parts().0
    }

    /// The value, if it is a valid `T`.
    pub fn get<T: ItemData>(&self) -> Option<T> {
        let is_named = self.name().eq_ignore_ascii_case(T::ITEM_TYPE_NAME);
        is_named.then(|| self.read().ok())?.map(|(value, _)| value)
    }

    /// The value, with each item and container that it names.
    pub(crate) fn read<T: ItemData>(&self) -> serde_json::Result<(T, Vec<Subject>)> {
        let (value, mentions) = from_json(self.parts().1)?;
        let target = |mention| match mention {
            Mention::Handle(number) => Handle::new(number).map(Subject::Item),
            Mention::Container(number) => {
                Handle::new(number).map(ContainerId::of).map(Subject::Container)
            }
        };
        Ok((value, mentions.into_iter().filter_map(target).collect()))
    }

    fn parts(&self) -> (&str, &str) {
        self.0.split_once(' ').unwrap_or((&self.0, ""))
    }
}
