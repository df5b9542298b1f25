//! The modules of a crate import one way, and the tools do not reach into the game's runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use walkdir::WalkDir;

/// The code of each Rust file in a crate without its comments, by its path inside `src`.
fn sources(name: &str) -> BTreeMap<String, String> {
    let root = format!("../{name}/src/");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = files.filter_map(|path| {
        let inner = path.to_str()?.strip_prefix(&root)?.strip_suffix(".rs")?.replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        Some((inner, text.lines().filter(|line| !line.trim_start().starts_with("//")).collect()))
    });
    sources.collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// For each top-level module, the others that it names, directly or by a re-export at the root.
fn imports(name: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut sources = sources(name);
    let root = sources.remove("lib").unwrap();
    let top = |path: &str| path.split('/').next().unwrap().to_owned();
    let mut homes: BTreeMap<String, String> =
        sources.keys().map(|path| (top(path), top(path))).collect();
    for export in root.split("pub mod __").next().unwrap().split("pub use ").skip(1) {
        let mut names = words(export.split(';').next().unwrap()).filter(|word| *word != "self");
        let module = names.next().unwrap();
        if homes.contains_key(module) {
            names.for_each(|name| _ = homes.entry(name.to_owned()).or_insert(module.to_owned()));
        }
    }
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, code) in &sources {
        for rest in code.split("crate::").skip(1) {
            let count = if rest.starts_with('{') { usize::MAX } else { 1 };
            let named = words(rest.split('}').next().unwrap())
                .take(count)
                .filter_map(|word| homes.get(word));
            imports
                .entry(top(path))
                .or_default()
                .extend(named.filter(|home| **home != top(path)).cloned());
        }
    }
    imports
}

#[test]
fn no_module_imports_itself_by_way_of_others() {
    for name in ["item-model", "item-macros", "item-core", "item-schema"] {
        let mut left = imports(name);
        assert!(left.values().flatten().count() > 3, "{name}");
        // Take away each module that imports none of the rest, until only cycles are left.
        while let Some(leaf) =
            left.iter().find(|(_, uses)| uses.iter().all(|other| !left.contains_key(other)))
        {
            left.remove(&leaf.0.clone());
        }
        assert!(left.is_empty(), "{name}: {left:?}");
    }
}

#[test]
fn only_what_needs_the_games_code_reaches_into_item_core() {
    let mut sources = sources("item-schema");
    sources.retain(|_, code| code.contains("item_core::__"));
    assert_eq!(Vec::from_iter(sources.keys()), ["definitions", "definitions/rewrite", "export"]);
}
