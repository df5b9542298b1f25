//! The client builds as the generated runtimes take them.

use item_model::{Downgrade, Json};

use crate::Contract;
use crate::contract::{History, Known};

/// What at least one build knows of a module.
pub(super) struct View<'a> {
    pub history: &'a History,
    pub known: &'a Known,
    /// The way down to it, with `rounds` for a build that saves some values as others.
    pub table: Json,
}

impl View<'_> {
    /// Whether the build knows all that the file of its version has.
    pub(super) fn knows_its_version(&self) -> bool {
        self.known.is(&self.history.versions[&self.known.version])
    }
}

/// Each view once, and each build's name with the indexes of its views.
pub(super) fn views(contract: &Contract) -> (Vec<View<'_>>, Vec<(&str, Vec<usize>)>) {
    let mut views: Vec<View<'_>> = Vec::new();
    let builds = contract.builds.iter().map(|build| {
        let indexes = contract.known_to(build).map(|(known, history)| {
            views.iter().position(|view| view.known == known).unwrap_or_else(|| {
                let mut table = way_down(contract, history, known.version, &known.layout);
                table.set("rounds", known.rounds);
                views.push(View { history, known, table });
                views.len() - 1
            })
        });
        (build.name.as_str(), indexes.collect())
    });
    let builds = builds.collect();
    (views, builds)
}

/// The way down to the version that a module is written at, if that is not the newest.
pub(super) fn written(contract: &Contract, history: &History) -> Option<Json> {
    history.write.map(|version| way_down(contract, history, version, &history.versions[&version]))
}

/// A hook is no obstacle here, since a program can register a function for it.
fn way_down(
    contract: &Contract,
    history: &History,
    version: u8,
    layout: &std::sync::Arc<item_model::Layout>,
) -> Json {
    Downgrade::new(history.lineage(), version, layout.clone(), &|name| contract.lineage(name))
        .to_table()
}

/// The name and the `down` of each hook in these migrations.
pub(super) fn hooks(migrations: &[item_model::Migration]) -> Vec<&str> {
    let steps = migrations.iter().flat_map(|migration| &migration.steps);
    steps.flat_map(|step| [step.hook_name(), step.down_name()]).flatten().collect()
}
