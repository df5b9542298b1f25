//! Names and docs that are trouble in some language.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use item_core::{Fragment, ItemData, Registry, StateModule};

pub static AWKWARD: LazyLock<Registry> = LazyLock::new(|| {
    let builder = Registry::builder().module::<Keywords>().module::<Named>().module::<Digit>();
    builder.module::<Twin>().module::<Count>().fragment::<Größe>().build().unwrap()
});

/// Docs with */ and <b>, "quotes", a \ and `ticks` & a | bar.
///
/// </summary> ${x} [link](javascript:x) @deprecated
///
/// ```text
/// not code
/// ```
#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "class", register = false)]
pub struct Keywords {
    pub r#type: u8,
    /// It's */ here too.
    pub class: Option<Text>,
    #[item(rename = "self")]
    pub own: bool,
    pub event: Maybe,
    #[item(default = "it's \"$$\" \\ */ </script> `${x}` \u{2028}\n")]
    pub default: String,
    pub constructor: Option<u8>,
    pub to_string: Option<u8>,
    #[item(rename = "GetHashCode")]
    pub hash: u8,
    pub data: u8,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, register = false, migrate(to = 2, rename("it's \"*/\\", "kebab-case")))]
pub struct Named {
    pub named: u8,
    #[item(rename = "kebab-case")]
    pub first: u8,
    #[item(rename = "kebabCase")]
    pub second: u8,
    #[item(rename = "kebab_case")]
    pub third: u8,
    #[item(rename = "2nd")]
    pub digit: u8,
    #[item(rename = "größe")]
    pub size: u8,
    #[item(rename = "名前")]
    pub name: u8,
    #[item(rename = "+ \"\\\n🗡")]
    pub symbols: u8,
    pub by_odd: BTreeMap<Odd, u8>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "3d-model.v2", register = false)]
pub struct Digit {
    pub list: List,
    pub gem: crate::types::Gem,
}

/// Has another type of the same name as one that `3d-model.v2` has.
#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = "3d_model_v2", register = false)]
pub struct Twin {
    pub gem: Gem,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(accessor = false, register = false)]
pub struct Count;

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(register = false)]
pub struct Größe {
    pub odd: Odd,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(name = "String")]
pub struct Text {
    pub string: String,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(name = "Option")]
pub enum Maybe {
    None,
    #[item(rename = "Option")]
    Same,
    Some(Option<u8>),
    #[item(rename = "value")]
    Fields {
        value: Text,
    },
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub struct List(pub Vec<List>);

#[derive(Clone, Debug, PartialEq, ItemData)]
pub struct Gem {
    pub glow: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
pub enum Odd {
    /// It's */ <here>.
    #[item(rename = "Self")]
    Own,
    #[item(rename = "a-b")]
    Kebab,
    #[item(rename = "a b")]
    Spaced,
    #[item(rename = "1")]
    One,
    #[item(rename = "\"*/\\")]
    Symbols,
}
