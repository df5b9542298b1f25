//! The unit of a key on its way through the steps.

use item_model::{Function, Operation, Ratio, Unit};

/// The unit that the numbers of a key were stored in, and what the steps have done to them.
#[derive(Clone)]
pub(super) struct Measure {
    pub unit: Option<Unit>,
    pub is_scaled: bool,
    /// The product of the factors. `None` once it is too large to tell.
    pub factor: Option<Ratio>,
}

impl Measure {
    pub(super) fn new(unit: Option<Unit>) -> Measure {
        Measure { unit, is_scaled: false, factor: Some(Ratio::ONE) }
    }

    /// Records an operation whose path leads through the key.
    pub(super) fn follow(&mut self, operation: &Operation) {
        if let Operation::Compute { function: Function::Scale { by, per, .. }, .. } = operation {
            self.is_scaled = true;
            self.factor = self.factor.and_then(|factor| factor.times(Ratio::of_scale(by, *per)?));
        }
    }
}
