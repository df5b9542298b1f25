//! Finds a type that one of the package's programs derives, and that the schema test has not linked.
//!
//! A test in `tests/` links the package's library but not its programs. It would pass without the types in
//! `main.rs`, so this looks for them in the source text.

use std::fs;
use std::path::{Path, PathBuf};

/// The file and the name of a module or fragment in a program of the package at `root`, for which
/// `is_linked` does not hold. What is under a `cfg`, or is not registered, is passed over.
pub(super) fn unlinked(root: &Path, is_linked: impl Fn(&str) -> bool) -> Option<(PathBuf, String)> {
    let others = fs::read_dir(root.join("src/bin")).into_iter().flatten().flatten();
    let others = others.map(|entry| entry.path());
    let others = others.map(|path| if path.is_dir() { path.join("main.rs") } else { path });
    // Each file with the folder of its own modules.
    let mut waiting = Vec::from_iter(
        others.chain([root.join("src/main.rs")]).map(|file| (file.with_file_name(""), file)),
    );
    while let Some((folder, file)) = waiting.pop() {
        let Ok(text) = fs::read_to_string(&file) else { continue };
        for Declaration { attributes, keyword, name } in declarations(&text) {
            let has = |word| words(&attributes).any(|own| own == word);
            match keyword {
                _ if has("cfg") || has("path") || has("register") => {}
                "mod" => {
                    let own = folder.join(name);
                    waiting.push((own.clone(), own.with_extension("rs")));
                    waiting.push((own.clone(), own.join("mod.rs")));
                }
                _ if (has("StateModule") || has("Fragment")) && !is_linked(name) => {
                    return Some((file, name.to_owned()));
                }
                _ => {}
            }
        }
    }
    None
}

/// A `struct` or a `mod` at the top level of a file.
struct Declaration<'a> {
    attributes: String,
    keyword: &'a str,
    name: &'a str,
}

/// Relies on rustfmt's layout, in which only top-level items are not indented.
fn declarations(text: &str) -> impl Iterator<Item = Declaration<'_>> {
    let (mut attributes, mut is_in_comment) = (String::new(), false);
    text.lines().filter_map(move |line| {
        is_in_comment = line.starts_with("/*") || is_in_comment;
        if is_in_comment || line.starts_with("//") {
            is_in_comment &= !line.contains("*/");
            return None;
        }
        let goes_on = !attributes.is_empty() && line.starts_with([' ', '\t', ')']);
        if line.starts_with("#[") || goes_on {
            attributes.extend([line, " "]);
            return None;
        }
        let attributes = std::mem::take(&mut attributes);
        let is_visibility = |word: &&str| matches!(*word, "pub" | "crate" | "super");
        let mut words = words(line).skip_while(is_visibility);
        let (keyword, name) = (words.next()?, words.next()?);
        (!line.starts_with([' ', '\t']) && matches!(keyword, "struct" | "mod"))
            .then_some(Declaration { attributes, keyword, name })
    })
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(files: &[(&str, &str)]) -> Option<String> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            crate::files::write(&root.path().join(path), text).unwrap();
        }
        unlinked(root.path(), |name| name == "Linked").map(|(_, name)| name)
    }

    #[test]
    fn it_finds_what_a_program_registers_and_nothing_else() {
        let gem = "#[derive(\n    Clone,\n    item_core::StateModule,\n)]\n/// A gem.\npub(crate) struct Gem;";
        for files in [
            &[("src/main.rs", gem)][..],
            &[("src/bin/server.rs", gem)],
            &[("src/bin/server/main.rs", "mod a;"), ("src/bin/server/a/mod.rs", gem)],
            &[("src/main.rs", "mod a;"), ("src/a.rs", "pub mod b;"), ("src/a/b.rs", gem)],
        ] {
            assert_eq!(first(files).as_deref(), Some("Gem"), "{files:?}");
        }
        for main in [
            "#[derive(StateModule)]\nstruct Linked;\n#[derive(ItemData)]\nstruct Gem;",
            "#[derive(Fragment)]\n#[item(register = false)]\nstruct Gem;",
            "#[cfg(feature = \"gems\")]\nmod a;",
            "#[cfg(test)]\nmod tests {\n    #[derive(StateModule)]\n    struct Gem;\n}",
            "/*\n#[derive(StateModule)]\nstruct Gem;\n*/\n// #[derive(StateModule)]\nstruct Ore;",
        ] {
            assert_eq!(first(&[("src/main.rs", main), ("src/a.rs", gem)]), None, "{main}");
        }
    }
}
