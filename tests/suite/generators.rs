//! What the generators do with text and files that are not ours.

use std::fs;

use item_schema::Contract;
use item_schema::generate::{self, Table};
use item_tests::awkward::AWKWARD;
use item_tests::by_hand::BY_HAND;
use item_tests::{CONTRACT, exported};
use tempfile::TempDir;

fn rust_for(files: &[(&str, &str)]) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("modules/M")).unwrap();
    files.iter().for_each(|(name, text)| {
        fs::write(folder.path().join("modules/M").join(name), text).unwrap()
    });
    let generated = generate::rust(&Contract::read(&folder).unwrap(), &[])
        .map_err(|error| error.to_string())?;
    Ok(generated.files().map(|(_, text)| text).collect())
}

#[test]
fn rust_is_refused_where_it_could_not_mean_the_contract() {
    let v2 = ("v2.schema.json", r#"{"properties": {}}"#);
    assert!(rust_for(&[v2]).unwrap_err().contains("v2.migration.json is missing"));
    let hook = ("v2.migration.json", r#"{"steps": [{"op": "hook", "name": "f))] struct X; //"}]}"#);
    assert!(rust_for(&[v2, hook]).unwrap_err().contains("no path of a Rust function"));
    let floats = r#"{"properties": {"k": {"items": {"type": "number"}, "uniqueItems": true}}}"#;
    assert!(rust_for(&[("v1.schema.json", floats)]).unwrap_err().contains("no set of floats"));
}

#[test]
fn markdown_shows_docs_and_keys_as_text() {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    let contract = Contract::read(exported(&AWKWARD)).unwrap();
    let generated = generate::markdown(&contract, &Table::default()).unwrap();
    let page: String = generated.files().map(|(_, text)| text).collect();
    let mut shown = String::new();
    for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) => shown += &text,
            Event::InlineHtml(tag) => assert!(
                ["<a id=", "</a>", "<code>", "</code>"].iter().any(|own| tag.starts_with(own)),
                "{tag}"
            ),
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert!(
                    page.contains(&format!("<a id=\"{}\">", dest_url.strip_prefix('#').unwrap()))
                );
            }
            _ => {}
        }
    }
    for text in [
        r#"Docs with */ and <b>, "quotes", a \ and `ticks` & a | bar."#,
        "</summary> ${x} [link](javascript:x) @deprecated",
        r#""it's \"$$\" \\ */ </script> `${x}`"#,
        "It's */ <here>.",
    ] {
        assert!(shown.contains(text), "{text}");
    }
}

#[test]
fn every_target_gives_the_same_bytes_each_time() {
    let output = |contract: &Contract| -> Vec<(String, String)> {
        let targets = [
            generate::rust(contract, &[]).unwrap(),
            generate::csharp(contract, "Game").unwrap(),
            generate::typescript(contract),
            generate::openapi(contract),
            generate::sql(contract, &Table::default()).unwrap(),
            generate::markdown(contract, &Table::default()).unwrap(),
        ];
        let files = targets.iter().flat_map(|generated| generated.files());
        files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
    };
    for contract in [&*CONTRACT, &*BY_HAND, &Contract::read(exported(&AWKWARD)).unwrap()] {
        let first = output(contract);
        assert!((0..3).all(|_| output(contract) == first));
    }
}

#[test]
#[cfg(unix)]
fn a_name_that_would_be_a_path_on_windows_reaches_no_generator() {
    for name in [r"a\..\..\b", "C:b"] {
        let folder = TempDir::new().unwrap();
        let dir = folder.path().join("modules").join(name);
        fs::create_dir_all(&dir).unwrap();
        fs::write(dir.join("v1.schema.json"), r#"{"properties": {}}"#).unwrap();
        let message = Contract::read(&folder).unwrap_err().to_string();
        assert!(message.contains("cannot name a type"), "{message}");
    }
}
