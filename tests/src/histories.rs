//! Contracts with a past, and payloads from it.

use std::fs;
use std::sync::LazyLock;

use item_core::__internal::types;
use item_core::{Registry, StateModules};
use item_model::{Envelope, Json};
use item_schema::__internal::Sampler;
use item_schema::{Contract, Exporter};
use tempfile::TempDir;

use crate::exported;

/// A generated module, exported at each of its three versions in turn.
pub struct History {
    pub name: &'static str,
    pub registries: Vec<Registry>,
    pub folder: TempDir,
    pub contract: Contract,
    /// Valid lists at every version.
    pub payloads: Vec<String>,
}

pub static HISTORIES: LazyLock<Vec<History>> = LazyLock::new(|| {
    let histories = item_test_shapes::histories().into_iter().map(|builds| {
        let folder = released(&builds.registries);
        let payloads =
            builds.registries.iter().flat_map(|registry| samples(registry, 25)).collect();
        let contract = Contract::read(&folder).unwrap();
        History { name: builds.name, registries: builds.registries, folder, contract, payloads }
    });
    histories.collect()
});

impl History {
    /// Loads in the newest build, which must hold nothing.
    pub fn load(&self, json: &str) -> StateModules {
        let modules = StateModules::from_json_with(&self.registries[2], json).unwrap();
        assert_eq!(modules.held().next(), None, "{json}");
        modules
    }
}

/// A folder into which each build has exported in turn.
pub fn released(registries: &[Registry]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for registry in registries {
        Exporter::new(registry).export(&folder).unwrap_or_else(|error| panic!("{error}"));
    }
    folder
}

/// The contracts before and after a change, even one that an export would refuse.
pub fn before_and_after(old: &Registry, new: &Registry) -> (Contract, Contract) {
    let (before, after) = (exported(old), exported(new));
    for info in types(old) {
        let file = format!("modules/{}/v{}.schema.json", info.name, info.version);
        if after.path().join("modules").join(info.name).exists()
            && !after.path().join(&file).exists()
        {
            fs::copy(before.path().join(&file), after.path().join(&file)).unwrap();
        }
    }
    (Contract::read(before).unwrap(), Contract::read(after).unwrap())
}

/// Random valid lists of the only module in a registry.
pub fn samples(registry: &Registry, count: u64) -> Vec<String> {
    let info = types(registry).next().unwrap();
    let layout = &info.described().layout;
    let data = (0..count).map(|seed| Sampler::random(layout, seed).value(&layout.root).unwrap());
    data.map(|data| {
        Json::array([Envelope::seal(info.name, info.version, data, Vec::new())]).to_string()
    })
    .collect()
}
