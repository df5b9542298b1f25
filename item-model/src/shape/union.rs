//! Objects that are told apart by the value of one key.

use super::{Field, Shape, Variant};
use crate::json::Json;

/// Such as `{"kind": "fire", "dps": 3}`.
///
/// The data of each variant is a struct whose first field is the tag, as an enum of that one name. So once
/// the variant is known, a value is handled as any struct is.
#[derive(Clone, Debug, PartialEq)]
pub struct Union {
    /// The key that names the variant.
    pub tag: String,
    /// The variants. Those with no key but the tag come first.
    pub variants: Vec<Variant>,
}

impl Union {
    /// From the name, the docs and the other fields of each variant.
    pub fn new(tag: &str, variants: impl Iterator<Item = (String, String, Vec<Field>)>) -> Union {
        let mut variants: Vec<_> = variants.collect();
        variants.sort_by_key(|(.., fields)| !fields.is_empty());
        let variants = variants.into_iter().map(|(name, docs, mut fields)| {
            let only = Variant::new(&name, "", None);
            fields.insert(0, Field::new(tag, Shape::Enum(vec![only])));
            Variant::new(name, docs, Some(Shape::Struct(fields)))
        });
        Union { tag: tag.to_owned(), variants: variants.collect() }
    }

    /// Each variant with its struct.
    pub fn cases(&self) -> impl Iterator<Item = (&Variant, &Shape)> {
        self.variants.iter().filter_map(|variant| Some((variant, variant.data.as_ref()?)))
    }

    /// The struct of the variant that has exactly that name.
    pub fn case(&self, name: &str) -> Option<&Shape> {
        self.cases().find(|(variant, _)| variant.name == name).map(|(_, shape)| shape)
    }

    /// The struct of a value in canonical spelling.
    pub(crate) fn case_of(&self, value: &Json) -> Option<&Shape> {
        self.case(value.get(&self.tag)?.as_str()?)
    }

    /// The values of the tag, as an enum.
    pub fn names(&self) -> Shape {
        let name = |one: &Variant| Variant::new(&one.name, "", None);
        Shape::Enum(self.variants.iter().map(name).collect())
    }

    /// The variants as a language declares them: without the field for the tag.
    pub fn declared(&self) -> Vec<Variant> {
        let mut variants = self.variants.clone();
        for variant in &mut variants {
            if let Some(Shape::Struct(fields)) = &mut variant.data {
                fields.remove(0);
            }
        }
        variants
    }
}
