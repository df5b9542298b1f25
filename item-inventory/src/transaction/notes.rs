//! Who has done a transaction and why, and what a command answers.

use item_core::ItemData;

use super::Transaction;
use crate::ledger::Note;
use crate::{OwnerId, Payload, Refusal};

/// Of each of these, the last call counts.
impl Transaction<'_> {
    /// Says who does this, for the [history](crate::history). For a client's request it is that client's owner.
    pub fn by(&mut self, actor: OwnerId) -> &mut Self {
        self.ledger.note(Note::Actor(actor));
        self
    }

    /// Says why, in a word such as `Quest`, by which an audit sums sources and sinks. For a client's request it is the
    /// name of that request or command.
    pub fn because(&mut self, cause: &str) -> &mut Self {
        self.ledger.note(Note::Cause(without_nul(cause)));
        self
    }

    /// Adds a detail to the record, such as which quest it was.
    pub fn note(&mut self, note: &str) -> &mut Self {
        self.ledger.note(Note::Remark(without_nul(note)));
        self
    }

    /// Gives the client whose [`Command`](crate::replication::Command) this is an
    /// [`Answer::Value`](crate::replication::Answer::Value). Each hidden field has its default.
    ///
    /// It is refused if a field is out of its bounds.
    pub fn answer(&mut self, value: &impl ItemData) -> Result<(), Refusal> {
        self.ledger.note(Note::Answer(Payload::of(value).map_err(Refusal::invalid)?));
        Ok(())
    }

    /// What a command has answered, for a game that runs it as a plain function.
    pub fn answered(&self) -> Option<&Payload> {
        self.ledger
            .notes()
            .rev()
            .find_map(|note| if let Note::Answer(value) = note { Some(value) } else { None })
    }
}

/// PostgreSQL could not store one.
fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
