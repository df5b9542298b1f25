//! The definitions as they are in effect, for a backend and for editors.

use std::collections::{BTreeMap, BTreeSet};

use item_model::{Json, RESERVED_PREFIX, Role};

use super::{Generated, JSON_COMMENT, sql};
use crate::Error;
use crate::definitions::Definitions;

/// The version of `catalog.json`.
const FORMAT: u8 = 1;

/// `catalog.json`, which generated C#, TypeScript and Python load, and `catalog.sql`, which fills two tables.
///
/// # Errors
///
/// If a definition breaks a rule, or has a fragment that only the game can migrate.
pub fn catalog(definitions: &Definitions) -> Result<Generated, Error> {
    definitions.verify()?;
    let translations = &definitions.resolution.translations;
    let (mut all, mut used) = (BTreeMap::new(), BTreeSet::new());
    for (index, own) in definitions.concrete() {
        let texts = definitions.texts(index).into_iter().map(|(path, source)| {
            let found = translations.languages.iter().filter_map(|language| {
                let translation =
                    translations.find(own.id.as_str(), &path, &source, &language.key)?;
                Some((language.key.as_str(), translation.text.as_str().into()))
            });
            let found = Json::object(BTreeMap::from_iter(found));
            (path, Json::object([("source", source.as_str().into()), ("translations", found)]))
        });
        let definition = Json::object([
            ("aliases", Json::array(own.aliases.iter().map(|alias| alias.as_str()))),
            ("data", own.is_data.into()),
            ("fragments", definitions.resolved(index)?),
            ("text", Json::Object(texts.collect())),
        ]);
        all.insert(own.id.to_string(), definition);
        used.extend(own.fragments.iter().map(|(kind, _)| *kind));
    }
    let versions = Json::object(
        used.iter()
            .map(|kind| &definitions.kinds[*kind])
            .map(|kind| (&*kind.name, Json::integer(kind.version))),
    );
    // One line for each, so that a diff names the definitions that have changed.
    let lines = Vec::from_iter(
        all.iter()
            .map(|(id, definition)| format!("\n    {}: {definition}", Json::from(id.as_str()))),
    );
    let mut files = Generated::new("catalog", JSON_COMMENT);
    files.add("catalog.json", &format!("  \"format\": {FORMAT},\n  \"versions\": {versions},\n  \"definitions\": {{{}\n  }}\n}}\n", lines.join(",")));
    files.add_with("catalog.sql", ("-- ", ""), &sql::catalog_file(&all));
    Ok(files)
}

/// `definitions.schema.json` with the catalog's own tags and ids, which an editor then completes.
///
/// # Errors
///
/// If the contract has no fragment.
pub fn editor(definitions: &Definitions) -> Result<Generated, Error> {
    let contract = &definitions.contract;
    if contract.live(Role::Fragment).next().is_none() {
        return Err(Error::file(&contract.dir, "it has no fragment"));
    }
    let mut schema = contract.definitions_schema();
    // Any other valid name is left for `items validate` to judge, since this file may be older than it.
    let suggest = |schema: &mut Json, names: &Json| {
        if !names.elements().is_empty() {
            *schema = Json::object([(
                "anyOf",
                Json::array([Json::object([("enum", names.clone())]), schema.clone()]),
            )]);
        }
    };
    let ids = |with_abstract| {
        Json::array(
            definitions
                .all()
                .iter()
                .filter(|own| with_abstract || !own.is_abstract)
                .map(|own| own.id.as_str()),
        )
    };
    let lists = [("Tag", Json::array(definitions.known_tags())), ("DefinitionId", ids(false))];
    if let Some(Json::Object(types)) = schema.get_mut("definitions") {
        for (key, own) in types {
            let list = lists.iter().find(|(name, _)| {
                key.rsplit(':').next().and_then(|key| key.strip_prefix(RESERVED_PREFIX))
                    == Some(name)
            });
            list.into_iter().for_each(|(_, names)| suggest(own, names));
        }
    }
    let extends = ["additionalProperties", "properties", "extends"]
        .iter()
        .try_fold(&mut schema, |schema, key| schema.get_mut(key));
    extends.into_iter().for_each(|extends| suggest(extends, &ids(true)));
    let mut files = Generated::new("editor", JSON_COMMENT);
    files.add("definitions.schema.json", schema.pretty()[1..].trim_start_matches('\n'));
    Ok(files)
}
