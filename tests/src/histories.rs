//! Contracts with a past, and payloads from it.

use std::fs;
use std::sync::LazyLock;

use item_core::{Registry, StateModules};
use item_model::{Envelope, Json};
use item_schema::testing::{Sampler, read_unproved};
use item_schema::{Contract, Exporter, Migrated, Validator};
use tempfile::TempDir;

use crate::{exported, tree};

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

    /// The contract as it was released at `version`.
    pub fn contract_at(&self, version: usize) -> Contract {
        Contract::read(released(&self.registries[..version])).unwrap()
    }

    /// The newest contract, with `write = version`.
    pub fn writing(&self, version: usize) -> Contract {
        let folder = released(&self.registries);
        fs::write(folder.path().join("write.json"), format!("{{{:?}: {version}}}", self.name))
            .unwrap();
        Contract::read(folder).unwrap()
    }

    /// Its payloads as the newest build saves them. Those that came from below can mostly go down again.
    pub fn saved(&self) -> Vec<String> {
        self.payloads.iter().map(|json| self.load(json).to_json().unwrap()).collect()
    }

    /// Asserts that another runtime has taken the same lists down as `expected` does, and lost nothing.
    /// Gives how many went down.
    pub fn assert_same_way_down(
        &self,
        written: &[String],
        expected: impl Fn(&str) -> Migrated,
    ) -> usize {
        let version =
            |json: &str| tree(json).elements()[0].get("Data")?.get("schemaVersion").cloned();
        let saved = self.saved();
        assert_eq!(written.len(), saved.len());
        let validator = Validator::new(&self.contract);
        let went_down = saved.iter().zip(written).filter(|(json, written)| {
            let expected = expected(json);
            assert_eq!(
                version(written),
                version(expected.json()),
                "{json}\n{written}\n{expected:?}"
            );
            assert!(validator.validate(written).is_valid(), "{json}\n{written}");
            assert_eq!(self.load(written), self.load(json), "{written}");
            expected.unmigrated().is_empty()
        });
        went_down.count()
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
    for info in old.types() {
        let file = format!("modules/{}/v{}.schema.json", info.name, info.version);
        if after.path().join("modules").join(info.name).exists()
            && !after.path().join(&file).exists()
        {
            fs::copy(before.path().join(&file), after.path().join(&file)).unwrap();
        }
    }
    (Contract::read(before).unwrap(), read_unproved(after).unwrap())
}

/// Random valid lists of the only module in a registry.
pub fn samples(registry: &Registry, count: u64) -> Vec<String> {
    let info = registry.types().next().unwrap();
    let layout = &info.described().layout;
    let data = (0..count).map(|seed| Sampler::random(layout, seed).value(&layout.root).unwrap());
    data.map(|data| {
        Json::array([Envelope::seal(info.name, info.version, data, Vec::new())]).to_string()
    })
    .collect()
}
