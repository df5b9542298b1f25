//! A canonical text as other writers would have written it.

use item_model::Json;

use crate::sets::{Set, edited};

/// As PostgreSQL prints `jsonb`: keys by length and then by bytes, and a space after `:` and `,`.
pub fn jsonb(text: &str) -> String {
    fn print(json: &Json) -> String {
        match json {
            Json::Array(elements) => {
                format!("[{}]", elements.iter().map(print).collect::<Vec<_>>().join(", "))
            }
            Json::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|(key, _)| (key.len(), key));
                let member = |(key, value): &(String, Json)| {
                    format!("{}: {}", Json::from(key.as_str()), print(value))
                };
                format!("{{{}}}", members.into_iter().map(member).collect::<Vec<_>>().join(", "))
            }
            scalar => scalar.to_string(),
        }
    }
    print(&Json::parse(text).unwrap())
}

/// As Unreal writes a list: indented, with first letters lowered, floats as doubles and variants
/// under the name of their enum.
pub fn unreal(set: &Set, text: &str) -> String {
    fn widen_floats(json: &mut Json) {
        match json {
            Json::Number(text) if text.contains('.') => {
                *text = f64::from(text.parse::<f32>().unwrap()).to_string();
            }
            Json::Array(elements) => elements.iter_mut().for_each(widen_floats),
            Json::Object(members) => members.iter_mut().for_each(|(_, value)| widen_floats(value)),
            _ => {}
        }
    }
    let text = edited(text, &[("\"StructName\"", "\"structName\""), ("\"Data\"", "\"data\"")]);
    let mut list = Json::parse(&edited(&text, set.unreal)).unwrap();
    widen_floats(&mut list);
    list.pretty().replace("  ", "\t").replace('\n', "\r\n")
}

/// With a key from a newer build in each entry: in its data, or in the first element of a list there.
pub fn with_unknown_key(text: &str, in_list: Option<&str>) -> String {
    let Ok(Json::Array(mut entries)) = Json::parse(text) else { panic!("{text} is no list") };
    for entry in &mut entries {
        let mut place = entry.get_mut("Data").unwrap();
        if let Some(key) = in_list {
            let Some(Json::Array(elements)) = place.get_mut(key) else { panic!("no list {key}") };
            place = &mut elements[0];
        }
        place.set("blessedBy", "Shrine of Embers");
    }
    Json::Array(entries).to_string()
}
