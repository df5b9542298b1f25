//! Validates each entry as it is stored, for the view `items_invalid`.

use super::readers::Readers;
use super::text::{Code, literal};
use super::{Target, stray_keys};
use crate::Contract;

pub(super) fn functions(
    target: &Target<'_>,
    contract: &Contract,
    readers: &mut Readers<'_>,
) -> String {
    let mut code = Code::new();
    for (name, history) in contract.module_names() {
        code.open(format!("IF module = {} THEN", literal(&name.to_ascii_lowercase())));
        for (version, layout) in history.versions_named(name) {
            code.open(format!("IF version = {version} THEN"));
            if let Some((test, refusal)) = stray_keys::test_and_refusal(history, version) {
                code.open(format!("IF {test} THEN"));
                code.line(refusal);
                code.close("END IF;");
            }
            code.line(format!("RETURN {};", readers.call(layout, "data", true)));
            code.close("END IF;");
        }
        code.line("RETURN 'null';");
        code.close("END IF;");
    }
    target.fill(include_str!("templates/invalid.sql"), &[("modules", &code.finish_lines())])
}
