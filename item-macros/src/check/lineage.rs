//! Checks `was` and `split` within one type. The contract checks them across types.

use crate::errors::Errors;
use crate::model::{Derive, Step, Stored};

pub fn check(stored: &Stored, name: &str, derive: Derive, errors: &mut Errors) {
    let mut names = vec![name];
    for migration in &stored.migrations {
        let mut is_renamed = false;
        for step in &migration.steps {
            let Step::Data(step, span) = step else { continue };
            let Some(other) = step.former_name().or(step.part()) else { continue };
            if step.part().is_some() && derive == Derive::Fragment {
                errors.at(
                    *span,
                    "only a module can be split; move the keys in the definition files instead",
                );
            } else if names.iter().any(|own| own.eq_ignore_ascii_case(other)) {
                errors.at(*span, format!("this type already uses the name {other:?}, ignoring case; a saved name must mean one thing"));
            } else if step.former_name().is_some() && std::mem::replace(&mut is_renamed, true) {
                errors.at(*span, "a version had one name; keep one `was` in this migration");
            }
            names.push(other);
        }
    }
}
