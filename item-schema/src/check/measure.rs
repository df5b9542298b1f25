//! The unit of a key on its way through the steps.

use item_model::{Function, Operation, Ratio, Target, Unit};

/// The unit that the numbers of a key were stored in, and what the steps have done to them.
#[derive(Clone)]
pub(super) struct Measure {
    pub unit: Option<Unit>,
    pub is_scaled: bool,
    /// The product of the factors. `None` once it is too large to tell.
    pub factor: Option<Ratio>,
    /// The stated unit and that of a `convert` to a time, if the steps do not lead from one to the other.
    pub mistaken: Option<[Unit; 2]>,
}

impl Measure {
    pub(super) fn new(unit: Option<Unit>) -> Measure {
        Measure { unit, is_scaled: false, factor: Some(Ratio::ONE), mistaken: None }
    }

    /// Records an operation whose path leads through the key.
    pub(super) fn follow(&mut self, operation: &Operation) {
        let Operation::Compute { function, .. } = operation else { return };
        match function {
            Function::Scale { by, per, .. } => {
                self.is_scaled = true;
                self.factor =
                    self.factor.and_then(|factor| factor.times(Ratio::of_scale(by, *per)?));
            }
            Function::Convert { to: Target::Time(_, counting), .. } => {
                let is_wrong = |was: &Unit| {
                    was.factor_to(&counting.unit)
                        .map_or(!self.is_scaled, |needed| Some(needed) != self.factor)
                };
                let mistaken =
                    self.unit.clone().filter(is_wrong).map(|was| [was, counting.unit.clone()]);
                *self =
                    Measure { mistaken: self.mistaken.take().or(mistaken), ..Measure::new(None) };
            }
            Function::Convert { to: Target::Count(counting, _), .. } => {
                *self = Measure {
                    mistaken: self.mistaken.take(),
                    ..Measure::new(Some(counting.unit.clone()))
                };
            }
            Function::Convert { .. } => {}
        }
    }
}
