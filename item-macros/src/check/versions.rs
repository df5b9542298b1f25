//! The chain of migrations: one for each version from 2.

use crate::errors::Errors;
use crate::model::Stored;

pub fn check(stored: &mut Stored, errors: &mut Errors) {
    // An unreadable version has been reported already, and the chain cannot be checked without it.
    let Some((version, span)) = stored.version else { return };
    let mut is_whole = stored.migrations.iter().all(|migration| migration.to.is_some());
    let mut seen = Vec::new();
    for migration in &stored.migrations {
        let message = match migration.to {
            None => continue,
            Some(1) => "nothing comes before version 1; the first migration is `to = 2`".to_owned(),
            Some(to) if to > version => {
                format!("this leads past the type's version, {version}; write `version = {to}`")
            }
            Some(to) if seen.contains(&to) => {
                format!("there is another migration to version {to}; join the two")
            }
            Some(to) => {
                seen.push(to);
                continue;
            }
        };
        errors.at(migration.span, message);
        is_whole = false;
    }
    if let Some(to) = (2..=version).find(|to| is_whole && !seen.contains(to)) {
        let message = format!(
            "nothing leads from version {} to {to}; add `migrate(to = {to}, ..)` with the steps, or with none if old saves load as they are",
            to - 1
        );
        errors.at(span, message);
    }
    stored.migrations.sort_by_key(|migration| migration.to);
}
