//! The lines of a Rust file, laid out as rustfmt does by default.

use std::collections::{BTreeMap, BTreeSet};

use crate::names::rust::KEYWORDS;

const MAX_WIDTH: usize = 100;
const MAX_ATTRIBUTE_WIDTH: usize = 70;

/// The modules of `std` whose types are not in the prelude.
pub(super) const STD_MODULES: [&str; 3] = ["std::collections", "std::num", "std::time"];

/// Whether `text` is a path with no generic arguments, and so safe to write as code.
pub(super) fn is_path(text: &str) -> bool {
    text.strip_prefix("::").unwrap_or(text).split("::").all(|segment| {
        let name = segment.strip_prefix("r#").unwrap_or(segment);
        name.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
            && name.chars().all(unicode_ident::is_xid_continue)
            && !KEYWORDS.contains(&segment)
    })
}

pub(super) fn docs(text: &str) -> String {
    // rustdoc would run a code block as a test.
    let is_code = |line: &str| {
        line.contains("```") || line.contains("~~~") || line.contains("    ") || line.contains('\t')
    };
    let has_code = text.lines().any(is_code);
    let is_plain =
        |line: &str| line.chars().all(|c| c.is_ascii_graphic() || c.escape_debug().len() == 1);
    let lines = text.lines().map(|line| match line {
        _ if has_code => format!("#[cfg_attr(not(doctest), doc = {:?})]\n", format!(" {line}")),
        "" => "///\n".to_owned(),
        _ if is_plain(line) => format!("/// {line}\n"),
        _ => format!("#[doc = {:?}]\n", format!(" {line}")),
    });
    lines.collect()
}

/// `#[item(..)]`, or nothing if there are no options.
pub(super) fn attribute(options: &[String]) -> String {
    if options.is_empty() { String::new() } else { format!("#[{}]\n", call("item", options)) }
}

pub(super) fn call(name: &str, arguments: &[String]) -> String {
    match arguments.join(", ") {
        line if line.len() <= MAX_ATTRIBUTE_WIDTH || arguments.len() == 1 => {
            format!("{name}({line})")
        }
        _ => format!("{name}(\n{})", indented(&arguments.join(",\n"))),
    }
}

pub(super) fn block(head: &str, body: &str) -> String {
    if body.is_empty() {
        format!("{head} {{}}")
    } else {
        format!("{head} {{\n{}}}", indented(body))
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

pub(super) fn imports(imports: &BTreeMap<&str, BTreeSet<String>>) -> String {
    let groups: [&[&str]; 3] =
        [&STD_MODULES, &["item_core::unreal", "item_core", "item_inventory"], &["super"]];
    let line = |module: &&str| {
        let names: Vec<&str> = imports.get(module)?.iter().map(String::as_str).collect();
        Some(match format!("use {module}::{{{}}};\n", names.join(", ")) {
            _ if names.len() == 1 => format!("use {module}::{};\n", names[0]),
            line if line.len() <= MAX_WIDTH => line,
            _ => format!("use {module}::{{\n{}}};\n", indented(&(names.join(", ") + ","))),
        })
    };
    let groups = groups.map(|modules| modules.iter().filter_map(line).collect::<String>());
    groups.iter().filter(|lines| !lines.is_empty()).map(|lines| format!("\n{lines}")).collect()
}
