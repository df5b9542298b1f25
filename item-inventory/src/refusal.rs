//! Why something was not done.

use std::fmt::Display;
use std::time::Duration;

use item_core::{
    AddError, Decimal, DefinitionId, Handle, Held, ItemData, NotFinite, ParseError, Tag,
};
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_NESTING, MAX_STACKS};
use crate::{ContainerId, Payload};

/// Why an operation was refused. It prints as a sentence for a player.
///
/// A `name` is the display name of the `definition`, by which a client can put it [in another language](item_core::Catalog::text). A game gives its own reasons with [`Refusal::new`] or
/// [`Refusal::because`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's text shows what its fields are")]
pub enum Refusal {
    /// The handle is stale.
    #[error("That item is gone.")]
    #[non_exhaustive]
    NoSuchItem { item: Handle },
    /// The container has been removed, or the item is no bag.
    #[error("That container is gone.")]
    #[non_exhaustive]
    NoSuchContainer { container: ContainerId },
    /// The catalog has no such definition, or only an abstract one or one that is data.
    #[error("There is no such item as {id:?}.")]
    #[non_exhaustive]
    NoSuchDefinition { id: String },
    /// A count of 0.
    #[error("The count must be at least 1.")]
    ZeroCount,
    /// More were asked for than there are.
    #[error("Needs {needed} {name}; you have {held}.")]
    #[non_exhaustive]
    NotEnough { definition: DefinitionId, name: String, needed: u32, held: u32 },
    /// One operation would make more than 10,000 stacks.
    #[error("That would be more than {MAX_STACKS} stacks at once.")]
    TooManyStacks,
    /// No slot is free for it.
    #[error("There is no room for {name}.")]
    #[non_exhaustive]
    NoRoom { definition: DefinitionId, name: String },
    /// Something else covers the slot.
    #[error("Something is in the way of {name}.")]
    #[non_exhaustive]
    SlotTaken { definition: DefinitionId, name: String },
    /// The layout has no such slot for it, even when empty.
    #[error("{name} does not fit there.")]
    #[non_exhaustive]
    DoesNotFit { definition: DefinitionId, name: String },
    /// The stack would pass its limit.
    #[error("A stack of {name} holds at most {limit}.")]
    #[non_exhaustive]
    StackFull { definition: DefinitionId, name: String, limit: u32 },
    /// The two differ in definition, numbers, tags or modules.
    #[error("Those items are not alike, so they do not stack.")]
    NotAlike,
    /// The container, or one around it, would weigh too much.
    #[error("{name} is too heavy; the limit is {limit}.")]
    #[non_exhaustive]
    TooHeavy { definition: DefinitionId, name: String, limit: Decimal },
    /// The container would hold too many items.
    #[error("That holds at most {limit} items.")]
    #[non_exhaustive]
    TooMany { limit: u32 },
    /// A container's tags keep it out.
    #[error("{name} is not allowed in there.")]
    #[non_exhaustive]
    NotAllowed { definition: DefinitionId, name: String },
    /// A bag would be in itself, or in a bag that is in it.
    #[error("{name} cannot go inside itself.")]
    #[non_exhaustive]
    InsideItself { definition: DefinitionId, name: String },
    /// Bags would be more than 16 deep.
    #[error("Bags go at most {MAX_NESTING} deep.")]
    NestedTooDeep,
    /// It is a recovery list.
    #[error("Recovered items can only be taken out.")]
    TakeOnly,
    /// The container still holds something.
    #[error("That container is not empty.")]
    NotEmpty,
    /// An attribute is too low. The text has the last part of its tag.
    #[error("Needs {needed} {}; you have {held}.", attribute.as_str().rsplit('.').next().unwrap_or_default())]
    #[non_exhaustive]
    NeedsAttribute { attribute: Tag, needed: f64, held: f64 },
    /// The owner lacks a required item.
    #[error("Needs {name}.")]
    #[non_exhaustive]
    NeedsItem { definition: DefinitionId, name: String },
    /// The owner has a forbidden item.
    #[error("Not while you have {name}.")]
    #[non_exhaustive]
    ForbiddenItem { definition: DefinitionId, name: String },
    /// It is in a container that has no owner.
    #[error("You do not have {name}.")]
    #[non_exhaustive]
    NoOwner { definition: DefinitionId, name: String },
    /// None of its owner's equipment slots is for it.
    #[error("{name} cannot be equipped.")]
    #[non_exhaustive]
    NotEquippable { definition: DefinitionId, name: String },
    /// It is in no equipment slot.
    #[error("{name} is not equipped.")]
    #[non_exhaustive]
    NotEquipped { definition: DefinitionId, name: String },
    /// It has no Usable.
    #[error("{name} cannot be used.")]
    #[non_exhaustive]
    NotUsable { definition: DefinitionId, name: String },
    /// Its cooldown is still running.
    #[error("{name} is ready in {} s.", left.as_secs_f64().ceil())]
    #[non_exhaustive]
    CoolingDown { definition: DefinitionId, name: String, left: Duration },
    /// Its charges are spent.
    #[error("{name} has no charges left.")]
    #[non_exhaustive]
    NoCharges { definition: DefinitionId, name: String },
    /// Its durability is 0.
    #[error("{name} is broken.")]
    #[non_exhaustive]
    Broken { definition: DefinitionId, name: String },
    /// It has no Durability.
    #[error("{name} does not wear out.")]
    #[non_exhaustive]
    NoDurability { definition: DefinitionId, name: String },
    /// Its WorldModel forbids it.
    #[error("{name} cannot be dropped.")]
    #[non_exhaustive]
    NotDroppable { definition: DefinitionId, name: String },
    /// A drop needs the ground to go to, and a pick-up to come from.
    #[error("That is not the ground.")]
    NotGround,
    /// It has no module of the type to edit.
    #[error("{name} has no {module}.")]
    #[non_exhaustive]
    NoModule { definition: DefinitionId, name: String, module: String },
    /// The item, or one in it, has an entry that this build cannot read. The refusal tells nothing of
    /// the entry, since it may go to a client. The item's `modules().unreadable()` does.
    #[error("This version of the game cannot do that with this item.")]
    Held,
    /// It stays in its recovery list until a build can load and save its modules.
    #[error("{name} cannot be restored yet.")]
    #[non_exhaustive]
    BadModules { definition: DefinitionId, name: String },
    /// A client asked for something that is not its own, not open to it, or not there.
    #[error("You cannot reach that.")]
    OutOfReach,
    /// The [`HandleSource`](crate::HandleSource) has none to give.
    #[error("No new item can be made just now.")]
    OutOfHandles,
    /// The game's code or data is at fault, as with a value that could not be saved.
    #[error("{cause}")]
    #[non_exhaustive]
    Invalid { cause: String },
    /// A reason of the game's own.
    #[error("{text}")]
    #[non_exhaustive]
    Game { text: String, reason: Option<Payload> },
    /// No command of that name is registered.
    #[error("That cannot be done here.")]
    #[non_exhaustive]
    UnknownCommand { command: String },
    /// A command is malformed or out of its bounds, or a request is larger than a packet.
    #[error("That request is not valid: {cause}")]
    #[non_exhaustive]
    BadRequest { cause: String },
    /// A change that is meant for one item was given a stack. See [`Target`](crate::Target).
    #[error("That works on one {name}, and not on a stack of {count}.")]
    #[non_exhaustive]
    NotSingle { definition: DefinitionId, name: String, count: u32 },
    /// A container is no longer as the client has [seen](crate::replication::Seen) it.
    #[error("That has changed since you looked.")]
    Changed,
}

impl Refusal {
    /// A reason of the game's own, with the text for the player.
    pub fn new(text: impl Display) -> Refusal {
        Refusal::Game { text: text.to_string(), reason: None }
    }

    /// A reason of the game's own, which a client can match on and put in its own words. Its
    /// `Display` gives the text. One that is out of its bounds has only that.
    ///
    /// ```
    /// # use item_inventory::Refusal;
    /// #[derive(Debug, PartialEq, item_core::ItemData, thiserror::Error)]
    /// #[error("Needs level {0}.")]
    /// struct TooLow(u8);
    ///
    /// let refusal = Refusal::because(TooLow(30));
    /// assert_eq!(refusal.to_string(), "Needs level 30.");
    /// assert_eq!(refusal.reason(), Some(TooLow(30)));
    /// ```
    pub fn because(reason: impl ItemData + Display) -> Refusal {
        Refusal::Game { text: reason.to_string(), reason: Payload::of(&reason).ok() }
    }

    /// What [`because`](Refusal::because) was given, if that was an `R`.
    pub fn reason<R: ItemData>(&self) -> Option<R> {
        match self {
            Refusal::Game { reason, .. } => reason.as_ref()?.get(),
            _ => None,
        }
    }

    /// The definition that it names, if it names one.
    pub fn definition(&self) -> Option<&DefinitionId> {
        match self {
            Refusal::NotEnough { definition, .. }
            | Refusal::NoRoom { definition, .. }
            | Refusal::SlotTaken { definition, .. }
            | Refusal::DoesNotFit { definition, .. }
            | Refusal::StackFull { definition, .. }
            | Refusal::TooHeavy { definition, .. }
            | Refusal::NotAllowed { definition, .. }
            | Refusal::InsideItself { definition, .. }
            | Refusal::NeedsItem { definition, .. }
            | Refusal::ForbiddenItem { definition, .. }
            | Refusal::NoOwner { definition, .. }
            | Refusal::NotEquippable { definition, .. }
            | Refusal::NotEquipped { definition, .. }
            | Refusal::NotUsable { definition, .. }
            | Refusal::CoolingDown { definition, .. }
            | Refusal::NoCharges { definition, .. }
            | Refusal::Broken { definition, .. }
            | Refusal::NoDurability { definition, .. }
            | Refusal::NotDroppable { definition, .. }
            | Refusal::NoModule { definition, .. }
            | Refusal::BadModules { definition, .. }
            | Refusal::NotSingle { definition, .. } => Some(definition),
            _ => None,
        }
    }

    pub(crate) fn bad_request(cause: impl Display) -> Refusal {
        Refusal::BadRequest { cause: cause.to_string() }
    }

    pub(crate) fn invalid(cause: impl Display) -> Refusal {
        Refusal::Invalid { cause: cause.to_string() }
    }
}

impl<T> From<AddError<T>> for Refusal {
    fn from(error: AddError<T>) -> Refusal {
        if error.held().is_some() { Refusal::Held } else { Refusal::invalid(error) }
    }
}

impl From<Held> for Refusal {
    fn from(_: Held) -> Refusal {
        Refusal::Held
    }
}

impl From<NotFinite> for Refusal {
    fn from(error: NotFinite) -> Refusal {
        Refusal::invalid(error)
    }
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Refusal {
        Refusal::invalid(error)
    }
}

/// Builds a refusal that names the item's definition, with any further fields.
macro_rules! refusal {
    ($variant:ident, $item:expr $(, $($fields:tt)+)?) => {
        $crate::Refusal::$variant {
            definition: $item.definition().id().clone(),
            name: $crate::item_ext::display_name($item.definition()).to_owned()
            $(, $($fields)+)?
        }
    };
}

pub(crate) use refusal;
