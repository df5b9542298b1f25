//! Types, and a reader and writer of lists, for TypeScript.

mod contract;
mod shapes;
mod text;
mod types;

use super::Generated;
use crate::Contract;
use crate::names::model::Model;

/// The files that are the same for every contract.
const TEMPLATES: [(&str, &str); 29] = [
    ("clash.ts", include_str!("templates/clash.ts")),
    ("codec.ts", include_str!("templates/codec.ts")),
    ("decode.ts", include_str!("templates/decode.ts")),
    ("down.ts", include_str!("templates/down.ts")),
    ("edit.ts", include_str!("templates/edit.ts")),
    ("encode.ts", include_str!("templates/encode.ts")),
    ("finding.ts", include_str!("templates/finding.ts")),
    ("functions.ts", include_str!("templates/functions.ts")),
    ("index.ts", include_str!("templates/index.ts")),
    ("json.ts", include_str!("templates/json.ts")),
    ("lenient.ts", include_str!("templates/lenient.ts")),
    ("lineage.ts", include_str!("templates/lineage.ts")),
    ("migrate.ts", include_str!("templates/migrate.ts")),
    ("number.ts", include_str!("templates/number.ts")),
    ("pairing.ts", include_str!("templates/pairing.ts")),
    ("parse.ts", include_str!("templates/parse.ts")),
    ("parsed.ts", include_str!("templates/parsed.ts")),
    ("pattern.ts", include_str!("templates/pattern.ts")),
    ("read.ts", include_str!("templates/read.ts")),
    ("rule-check.ts", include_str!("templates/rule-check.ts")),
    ("rule-value.ts", include_str!("templates/rule-value.ts")),
    ("rules.ts", include_str!("templates/rules.ts")),
    ("schema.ts", include_str!("templates/schema.ts")),
    ("shape.ts", include_str!("templates/shape.ts")),
    ("spelling.ts", include_str!("templates/spelling.ts")),
    ("time.ts", include_str!("templates/time.ts")),
    ("tree.ts", include_str!("templates/tree.ts")),
    ("unknown-keys.ts", include_str!("templates/unknown-keys.ts")),
    ("write.ts", include_str!("templates/write.ts")),
];

/// A folder of source files, whose `index.ts` exports all that is public.
pub fn typescript(contract: &Contract) -> Generated {
    let mut files = Generated::new("typescript", ("// ", "\n"));
    files.add("types.ts", &types::file(&Model::new(contract)));
    files.add("contract.ts", &contract::file(contract));
    for (name, text) in TEMPLATES {
        files.add(name, text);
    }
    files
}
