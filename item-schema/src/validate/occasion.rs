//! The occasion that a caller names, and the values that it gives.

use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use item_model::time::print_instant;
use item_model::{Json, Layout, Problems, Shape, excerpt};

use crate::Error;
use crate::rules::{NOW, Rules, element_of, unknown};

/// An occasion of `rules.toml`, with the values that it declares. See [`Validator::on`](super::Validator::on).
///
/// ```
/// use std::time::SystemTime;
///
/// let trade = item_schema::Occasion::new("trade").with("seller", 42).at(SystemTime::now());
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Occasion {
    name: String,
    values: BTreeMap<String, serde_json::Value>,
}

impl Occasion {
    /// The occasion of that name, with no values yet.
    pub fn new(name: impl Into<String>) -> Occasion {
        Occasion { name: name.into(), values: BTreeMap::new() }
    }

    /// Gives `ctx.name`, as it would be in JSON or as the text of that JSON. An id can be an integer too.
    pub fn with(
        mut self,
        name: impl Into<String>,
        value: impl Into<serde_json::Value>,
    ) -> Occasion {
        self.values.insert(name.into(), value.into());
        self
    }

    /// Gives `now`.
    pub fn at(self, now: SystemTime) -> Occasion {
        let nanos = match now.duration_since(UNIX_EPOCH) {
            Ok(after) => after.as_nanos() as i128,
            Err(before) => -(before.duration().as_nanos() as i128),
        };
        // A time outside the years 1 to 9999 is refused as null, with the other values.
        self.with(NOW, print_instant(nanos))
    }

    /// Fails unless the rules have this occasion, and it has exactly their values. `now` may be there unasked.
    pub(super) fn checked(&self, rules: &Rules) -> Result<Given, Error> {
        let error = |cause: String| Error::Occasion { name: self.name.clone(), cause };
        let Some(declared) = rules.occasions.iter().find(|own| own.name == self.name) else {
            let known = rules.occasions.iter().map(|own| own.name.as_str());
            return Err(error(unknown("occasion in rules.toml", &self.name, known)));
        };
        let keys = || declared.values.iter().map(|field| field.key.as_str());
        if let Some(key) =
            self.values.keys().find(|key| *key != NOW && keys().all(|own| own != *key))
        {
            return Err(error(unknown("value", key, keys())));
        }
        let layout = declared.layout();
        let members = declared.values.iter().map(|field| {
            let given = self.values.get(&field.key);
            let given = given.and_then(|value| Json::parse(&value.to_string()).ok());
            match given.as_ref().and_then(|given| read(&layout, &field.shape, given)) {
                Some(value) => Ok((field.key.clone(), value)),
                None => Err(error(format!(
                    "`{}`: expected {}, found {}",
                    field.key,
                    layout.expected(&field.shape),
                    given.as_ref().map_or("nothing".to_owned(), excerpt)
                ))),
            }
        });
        let values = Json::Object(members.collect::<Result<_, _>>()?);
        Ok(Given { name: self.name.clone(), layout, values })
    }
}

/// An occasion whose values are valid, and in canonical spelling.
pub(super) struct Given {
    pub name: String,
    pub layout: Layout,
    pub values: Json,
}

/// The value itself if it has that shape, and else the JSON in its text.
fn read(layout: &Layout, shape: &Shape, given: &Json) -> Option<Json> {
    let is_id = matches!(element_of(shape), Shape::Text(text) if text.integers().is_some());
    let valid = |value: Json| {
        let (mut value, mut problems) =
            (if is_id { quoted(value) } else { value }, Problems::default());
        layout.normalize(shape, &mut value, &mut problems);
        problems.first_fatal().is_none().then_some(value)
    };
    let is_string = matches!(shape, Shape::String(..) | Shape::Text(_));
    valid(given.clone())
        .or_else(|| valid(Json::parse(given.as_str().filter(|_| !is_string)?).ok()?))
}

fn quoted(value: Json) -> Json {
    match value {
        Json::Number(digits) => Json::String(digits),
        Json::Array(elements) => Json::array(elements.into_iter().map(quoted)),
        other => other,
    }
}
