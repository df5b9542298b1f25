//! A refusal on its way to a client.

use serde::{Deserialize, Serialize};

use crate::Refusal;

/// What a client is told of a fault in the game's code or data.
const FAULT: &str = "Something went wrong.";

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SentRefusal {
    /// For a client whose build cannot read the JSON.
    text: String,
    /// The refusal as JSON, so that an unknown variant does not spoil the packet. `None` if `text` is
    /// all of it.
    json: Option<String>,
}

impl SentRefusal {
    pub(super) fn new(refusal: Refusal) -> SentRefusal {
        let refusal = match refusal {
            // The cause can quote any value, such as a hidden field that an edit took past its limit.
            Refusal::Invalid { cause } => {
                log::warn!("a client's request failed: {cause}");
                fault()
            }
            other => other,
        };
        let json = match refusal {
            Refusal::Game { reason: None, .. } => None,
            _ => serde_json::to_string(&refusal).ok(),
        };
        SentRefusal { text: refusal.to_string(), json }
    }

    pub(super) fn len(&self) -> usize {
        self.text.len() + self.json.as_ref().map_or(0, String::len)
    }

    pub(super) fn read(self) -> Refusal {
        let known = self.json.and_then(|json| serde_json::from_str(&json).ok());
        known.unwrap_or_else(|| Refusal::new(self.text))
    }
}

pub(super) fn fault() -> Refusal {
    Refusal::invalid(FAULT)
}
