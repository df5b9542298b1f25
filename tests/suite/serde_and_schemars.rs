//! A derived type works wherever serde and schemars do.

use item_core::{StateModules, Tag};
use item_tests::types::{Collections, Effect, Gem, Nested, Range};
use item_tests::{generate, list_of, values};
use proptest::strategy::Strategy;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

fn works_everywhere<T>(strategy: impl Strategy<Value = T>)
where
    T: Serialize + DeserializeOwned + JsonSchema + PartialEq + std::fmt::Debug,
{
    let schemas = [SchemaSettings::draft07(), SchemaSettings::draft2020_12()].map(|settings| {
        jsonschema::validator_for(settings.into_generator().root_schema_for::<Vec<T>>().as_value())
            .unwrap()
    });
    for value in generate(50, strategy) {
        let text = serde_json::to_string(&value).unwrap();
        assert!(!text.contains("schemaVersion"));
        assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
        assert_eq!(
            serde_json::from_value::<T>(serde_json::to_value(&value).unwrap()).unwrap(),
            value
        );
        assert_eq!(
            postcard::from_bytes::<T>(&postcard::to_stdvec(&value).unwrap()).unwrap(),
            value
        );
        assert_eq!(ron::from_str::<T>(&ron::to_string(&value).unwrap()).unwrap(), value);
        for schema in &schemas {
            assert!(
                schema.is_valid(&serde_json::from_str(&format!("[{text}]")).unwrap()),
                "{text}"
            );
            assert!(!schema.is_valid(&serde_json::json!([{"no such key": 1}])));
        }
    }
}

#[test]
fn every_field_type_round_trips_and_fits_its_schema() {
    works_everywhere(values::scalars());
    works_everywhere(values::collections());
    works_everywhere(values::nested());
    works_everywhere(values::outside());
}

#[test]
fn deserialize_takes_the_canonical_spelling_only_and_gives_the_path() {
    assert!(serde_json::from_str::<Gem>("[1, null]").is_err());
    assert!(serde_json::from_str::<Gem>(r#"{"cut": 1, "Name": "x"}"#).is_err());
    assert!(serde_json::from_str::<Effect>(r#"{"Nothing": null}"#).is_err());
    let error = serde_json::from_str::<Collections>(r#"{"gems": [{"cut": 1}, {}]}"#).unwrap_err();
    assert_eq!(error.to_string(), "gems[1]: missing field `cut` at line 1 column 24");
}

#[test]
fn each_instance_of_a_generic_type_has_its_own_name() {
    assert_eq!(Range::<u8>::schema_name(), "RangeOfU8");
    assert_eq!(Range::<Vec<Tag>>::schema_name(), "RangeOfTagList");
    assert_eq!(Nested::schema_name(), "Nested");
}

#[test]
fn modules_can_be_a_field_of_a_save_struct() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Save {
        modules: StateModules,
    }
    let json = format!(r#"{{"modules":{}}}"#, list_of("Future", r#""n": 1e999"#));
    let save: Save = serde_json::from_reader(json.as_bytes()).unwrap();
    assert_eq!(serde_json::to_string(&save).unwrap(), json);
    assert_eq!(postcard::from_bytes::<Save>(&postcard::to_stdvec(&save).unwrap()).unwrap(), save);
    for save in [&save, &Save { modules: StateModules::new() }] {
        assert_eq!(ron::from_str::<Save>(&ron::to_string(save).unwrap()).unwrap(), *save);
    }
    let mut erased = Vec::new();
    erased_serde::serialize(&save, &mut serde_json::Serializer::new(&mut erased)).unwrap();
    assert_eq!(erased, json.as_bytes());
    let mut from = serde_json::Deserializer::from_str(&json);
    let mut from = <dyn erased_serde::Deserializer>::erase(&mut from);
    assert_eq!(erased_serde::deserialize::<Save>(&mut from).unwrap(), save);
    assert!(serde_json::from_str::<Save>(r#"{"modules":null}"#).unwrap().modules.is_empty());
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Row<T> {
    value: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flat<T> {
    id: u8,
    #[serde(flatten)]
    row: Row<T>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "v")]
enum Tagged<T> {
    First { value: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Rich { id: u8, value: T },
    Plain { id: u8 },
}

fn comes_back_from_serdes_buffer<T>(value: T)
where
    T: Serialize + DeserializeOwned + Clone + PartialEq + std::fmt::Debug,
{
    fn comes_back<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: T) {
        let text = serde_json::to_string(&value).unwrap();
        assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
    }
    comes_back(Flat { id: 1, row: Row { value: value.clone() } });
    comes_back(Tagged::First { value: value.clone() });
    comes_back(Untagged::Rich { id: 1, value });
}

#[test]
fn a_list_reads_under_flatten_and_in_tagged_and_untagged_enums() {
    let data =
        r#""b":[18446744073709551615,-9223372036854775808,0.30000000000000004,1e300],"a":"é""#;
    let mut modules = StateModules::from_json(list_of("Next", data)).unwrap();
    let payload = StateModules::from_json(include_str!("../../examples/remnant/payload.json"));
    comes_back_from_serdes_buffer(payload.unwrap());
    comes_back_from_serdes_buffer(modules.clone());
    comes_back_from_serdes_buffer(format!("{{{data}}}").parse::<item_core::RawJson>().unwrap());

    // With `arbitrary_precision`, serde's buffer keeps the digits.
    modules = StateModules::from_json(list_of(
        "Next",
        r#""id":123456789012345678901234567890123456789012"#,
    ))
    .unwrap();
    let text = serde_json::to_string(&Flat { id: 1, row: Row { value: &modules } }).unwrap();
    match serde_json::from_str::<Flat<StateModules>>(&text) {
        Ok(flat) => assert_eq!(flat.row.value, modules),
        Err(error) => assert!(error.to_string().starts_with("serde has rounded a long number")),
    }
    match serde_json::to_value(&modules) {
        Ok(value) => assert_eq!(StateModules::from_json(value.to_string()).unwrap(), modules),
        Err(error) => assert!(error.to_string().starts_with("a `Value` would round 1234")),
    }
}
