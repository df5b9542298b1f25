//! In every folder of every crate, the modules import one way.
//!
//! A module and the files below it count as one, since they share their types' `impl` blocks.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type ModulePath = Vec<String>;

/// The paths that a file names, each with the name that a `use` gives it.
type Mentions = Vec<(Vec<String>, Option<String>)>;

/// The code of each Rust file below `dir`, without its comments and unit tests.
fn sources(dir: &Path, module: &[String], found: &mut BTreeMap<ModulePath, String>) {
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let is_root = matches!(stem, "mod" | "lib" | "main");
        let inner = [module, &Vec::from_iter((!is_root).then(|| stem.to_owned()))].concat();
        if path.is_dir() {
            sources(&path, &inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            found.insert(inner, Vec::from_iter(code).join("\n"));
        }
    }
}

fn mentions(code: &str) -> Mentions {
    let mut spaced = code.replace("::", " \u{1} ");
    for mark in "{},;()<>[]&.!=|:?*\"".chars() {
        spaced = spaced.replace(mark, &format!(" {mark} "));
    }
    let (mut found, mut path, mut groups) = (Mentions::new(), Vec::new(), Vec::<Vec<_>>::new());
    let (mut is_use, mut previous) = (false, "");
    for token in spaced.split_whitespace() {
        let is_name = token.starts_with(|c: char| c.is_alphabetic() || c == '_');
        match token {
            "\u{1}" => {}
            "{" if previous == "\u{1}" => groups.push(std::mem::take(&mut path)),
            _ if is_name && previous == "\u{1}" => path.push(token.to_owned()),
            _ => {
                let whole = [groups.concat(), std::mem::take(&mut path)].concat();
                if whole.len() > groups.concat().len().max(1) {
                    let name = whole.last().filter(|_| is_use).cloned();
                    found.push((whole, name));
                }
                match token {
                    "use" => is_use = true,
                    ";" => is_use = false,
                    "}" => _ = groups.pop(),
                    _ if is_name => path.push(token.to_owned()),
                    _ => {}
                }
            }
        }
        previous = token;
    }
    found
}

/// The module that defines what `path` names in `module`, through any re-exports.
fn home(files: &BTreeMap<ModulePath, Mentions>, module: &[String], path: &[String]) -> ModulePath {
    let (mut module, mut path) = (module.to_vec(), path.to_vec());
    // An import that is renamed can lead back to itself.
    let mut seen = BTreeSet::new();
    while !path.is_empty() {
        let name = path.remove(0);
        let child = [&module[..], std::slice::from_ref(&name)].concat();
        let mut imports = files.get(&module).into_iter().flatten();
        match (name.as_str(), imports.find(|(_, own)| own.as_ref() == Some(&name))) {
            ("crate", _) => module.clear(),
            ("super", _) => _ = module.pop(),
            ("self", _) => {}
            _ if files.contains_key(&child) => module = child,
            (_, Some((import, _))) if seen.insert(child) => path = [&import[..], &path].concat(),
            _ => break,
        }
    }
    module
}

/// Each import between two modules of one folder that is part of a cycle.
fn cycles(sources: &BTreeMap<ModulePath, String>) -> BTreeSet<(String, String)> {
    let files =
        BTreeMap::from_iter(sources.iter().map(|(module, code)| (module.clone(), mentions(code))));
    let mut imports = BTreeSet::new();
    for (module, mentions) in &files {
        for used in mentions.iter().map(|(path, _)| home(&files, module, path)) {
            if let Some(fork) = module.iter().zip(&used).position(|(a, b)| a != b) {
                imports.insert((module[..=fork].join("/"), used[..=fork].join("/")));
            }
        }
    }
    loop {
        let all = imports.clone();
        imports.retain(|(from, to)| {
            all.iter().any(|(next, _)| next == to) && all.iter().any(|(_, last)| last == from)
        });
        if imports == all {
            return imports;
        }
    }
}

#[test]
fn no_module_imports_itself_by_way_of_others() {
    let crates = fs::read_dir("..").unwrap().map(|entry| entry.unwrap().path());
    let crates = crates.filter(|path| path.to_str().unwrap().starts_with("../item-"));
    let found = BTreeMap::from_iter(crates.map(|path| {
        let mut found = BTreeMap::new();
        sources(&path.join("src"), &[], &mut found);
        (path, cycles(&found))
    }));
    assert!(found.len() >= 7 && found.values().all(BTreeSet::is_empty), "{found:?}");
}

#[test]
fn a_cycle_is_found_through_a_re_export_and_in_a_folder() {
    let sources = [
        ("", "mod a; mod b; pub use self::b::{x::X, Y};"),
        ("a", "use crate::{X, Y};"),
        ("b", "mod x; mod y; pub use y::Y;"),
        ("b/x", "fn f() { super::Y::new(); }"),
        ("b/y", "use super::x::{self, X}; use crate::a::A;"),
    ];
    let split = |path: &str| path.split_terminator('/').map(str::to_owned).collect();
    let found = cycles(&sources.map(|(path, code)| (split(path), code.to_owned())).into());
    let found = Vec::from_iter(found.iter().map(|(from, to)| format!("{from} {to}")));
    assert_eq!(found, ["a b", "b a", "b/x b/y", "b/y b/x"]);
}

#[test]
fn only_what_needs_the_games_code_reaches_into_item_core() {
    let mut found = BTreeMap::new();
    sources("../item-schema/src".as_ref(), &[], &mut found);
    found.retain(|_, code| code.contains("item_core::__"));
    let rooms = BTreeSet::from_iter(found.keys().map(|module| match &*module[0] {
        "definitions" => module[0].clone(),
        _ => module.join("/"),
    }));
    assert_eq!(Vec::from_iter(rooms), ["definitions", "export", "validate/definitions"]);
}
