//! Generating Rust for 500 modules, from the files to formatted source.

use std::fs;

use item_schema::Contract;
use item_schema::generate;
use serde_json::{Map, Value, json};

use crate::check::{MODULES, contract};
use crate::measure::{Table, Target, race};

pub fn run(table: &mut Table) {
    let folder = contract(1);

    // typify gets one document, in which the types that the modules share are there once.
    let mut definitions = Map::new();
    for name in (0..MODULES).map(|index| format!("Module{index}")) {
        let text = fs::read(folder.path().join("modules").join(&name).join("v1.schema.json"));
        let mut schema: Map<String, Value> = serde_json::from_slice(&text.unwrap()).unwrap();
        definitions.append(schema.remove("definitions").unwrap().as_object_mut().unwrap());
        definitions.insert(name, schema.into());
    }
    let document = folder.path().join("typify.json");
    fs::write(&document, json!({"definitions": definitions}).to_string()).unwrap();

    let last = format!("pub struct Module{}", MODULES - 1);
    let mut ours = || {
        let generated = generate::rust(&Contract::read(&folder).unwrap(), &[]).unwrap();
        assert!(generated.files().any(|(_, source)| source.contains(&last)));
    };
    let mut theirs = || {
        let mut types = typify::TypeSpace::default();
        types
            .add_root_schema(serde_json::from_slice(&fs::read(&document).unwrap()).unwrap())
            .unwrap();
        assert!(prettyplease::unparse(&syn::parse2(types.to_stream()).unwrap()).contains(&last));
    };
    let [ours, theirs] = race(5, [&mut ours, &mut theirs]);
    table.ratio("generate Rust for 500 modules", ours, ("typify", theirs), Target::AtMost(1.0));
}
