//! What the importer and the generator of headers both know of the engine: its types, their starting values, and the converter's keys.

use item_model::{Field, Json, Layout, Primitive, RESERVED_PREFIX, Shape, Text};

/// The C++ type of each kind of string that has one.
pub(crate) const TEXTS: [(&str, Text); 7] = [
    ("FName", Text::Name),
    ("FText", Text::Text),
    ("FGuid", Text::Guid),
    ("FDateTime", Text::Instant),
    ("FTimespan", Text::Timespan),
    ("FPrimaryAssetId", Text::PrimaryAssetId),
    ("FSoftObjectPath", Text::SoftObjectPath),
];

/// Our own keys of `meta=(..)`, for constraints that the engine has no key for.
pub(crate) mod meta {
    pub const NAME: &str = "ItemName";
    #[cfg(feature = "import")]
    pub const WAS: &str = "ItemWas";
    pub const NULLABLE: &str = "ItemNullable";
    pub const CASE_SENSITIVE: &str = "ItemCaseSensitive";
    #[cfg(feature = "import")]
    pub const ONE_FLAG: &str = "ItemOneFlag";
    pub const KEY: &str = "ItemKey";
    pub const REQUIRED: &str = "ItemRequired";
    pub const OMIT_NONE: &str = "ItemOmitNone";
    pub const TYPE: &str = "ItemType";
    pub const KEY_TYPE: &str = "ItemKeyType";
    pub const MIN_LEN: &str = "ItemMinLen";
    pub const MAX_LEN: &str = "ItemMaxLen";
    pub const PATTERN: &str = "ItemPattern";
    pub const MULTIPLE_OF: &str = "ItemMultipleOf";
    /// The engine's own key, which takes only the units that it knows.
    pub const UNITS: &str = "Units";
    pub const OTHER_UNIT: &str = "ItemUnit";
}

/// The first version of the engine whose converter is known to write a `TOptional` as its value.
#[cfg(feature = "import")]
pub(crate) const OPTIONALS_SINCE: (u32, u32) = (5, 8);

/// The line that keeps an older engine from compiling a header, and the file that has its macro.
pub(crate) const OPTIONAL_GUARD: &str = r#"static_assert(!UE_VERSION_OLDER_THAN(5, 8, 0), "TOptional needs the JSON converter of Unreal 5.8");"#;
pub(crate) const OPTIONAL_GUARD_HEADER: &str = "Misc/EngineVersionComparison.h";

/// The ticks from the year 1, where an `FDateTime` starts, to 1970.
pub(crate) const TICKS_BEFORE_1970: i128 = 621_355_968_000_000_000;

/// The shape that an `ItemType` names, such as `Handle` or `Decimal`.
pub(crate) fn item_type(name: &str) -> Option<Shape> {
    let primitive = Primitive::named(&format!("{RESERVED_PREFIX}{name}"))?;
    matches!(primitive, Primitive::Text(_) | Primitive::Decimal).then(|| primitive.shape())
}

/// The key that `FJsonObjectConverter` gives a property.
pub(crate) fn key_of(property: &str) -> String {
    let mut letters = property.chars();
    let first = letters.next().map(|first| first.to_ascii_lowercase());
    first.into_iter().chain(letters).collect::<String>().replace("ID", "Id")
}

/// An integer in the value that the converter would change, since it holds every number as a double.
pub(crate) fn rounded_integer(layout: &Layout, shape: &Shape, value: &Json) -> Option<i128> {
    let within = |key, inner| rounded_integer(layout, layout.child(shape, key)?, inner);
    match layout.resolve_present(shape) {
        Shape::Integer(_) => value.as_integer().filter(|whole| *whole as f64 as i128 != *whole),
        _ => (value.elements().iter().find_map(|element| within(None, element)))
            .or_else(|| value.members().iter().find_map(|(key, own)| within(Some(key), own))),
    }
}

/// A value of the reserved struct `name`, from its components in order.
fn components(layout: &Layout, name: &str, values: &[f64]) -> Json {
    let fields = layout.types[name].shape.fields().iter().zip(values);
    Json::object(fields.map(|(field, value)| (field.key.as_str(), Json::Number(value.to_string()))))
}

/// What `{}` gives, if that is known. It need not fit the shape.
pub(crate) fn starting_value(layout: &Layout, shape: &Shape) -> Option<Json> {
    starting_value_within(layout, shape, &mut 10_000)
}

fn starting_value_within(layout: &Layout, shape: &Shape, steps: &mut usize) -> Option<Json> {
    *steps = steps.checked_sub(1)?;
    Some(match shape {
        Shape::Bool => false.into(),
        Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => Json::integer(0),
        Shape::Text(Text::Tag | Text::Name | Text::SoftObjectPath) => "None".into(),
        Shape::Text(Text::Guid) => "0".repeat(32).into(),
        Shape::Text(Text::Instant) => "0001-01-01T00:00:00Z".into(),
        Shape::Text(Text::Timespan) => item_model::time::print_timespan(0)?.into(),
        Shape::String(..) | Shape::Text(_) => "".into(),
        Shape::Option(_) => Json::Null,
        Shape::List(..) | Shape::Set(..) => Json::Array(Vec::new()),
        Shape::Map { .. } => Json::object([]),
        Shape::Named(name) if name == "item.Quat" => {
            components(layout, name, &[0.0, 0.0, 0.0, 1.0])
        }
        Shape::Named(name) if name == "item.Transform" => {
            let mut transform = starting_value_within(layout, &layout.types[name].shape, steps)?;
            transform.set("scale3D", components(layout, "item.Vector", &[1.0; 3]));
            transform
        }
        // Each level uses up many steps, so that a struct which holds itself runs out of steps before the
        // stack overflows.
        Shape::Named(name) => {
            *steps = steps.checked_sub(50)?;
            starting_value_within(layout, &layout.types[name].shape, steps)?
        }
        Shape::Struct(fields) => {
            let member = |field: &Field| {
                let value = field
                    .default
                    .clone()
                    .or_else(|| starting_value_within(layout, &field.shape, steps));
                Some((field.key.clone(), value?))
            };
            Json::Object(
                fields
                    .iter()
                    .filter(|field| !field.omit_none)
                    .map(member)
                    .collect::<Option<_>>()?,
            )
        }
        Shape::Enum(variants) => variants
            .iter()
            .find(|variant| variant.number.is_none_or(|number| number == 0))?
            .name
            .as_str()
            .into(),
        Shape::Tuple(_) | Shape::Union(_) | Shape::Foreign(_) => return None,
    })
}
