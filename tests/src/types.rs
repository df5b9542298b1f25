//! Between them, these modules use every field type and every option of a field.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::Ipv4Addr;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use item_core::unreal::{self, GameplayTag, GameplayTagContainer, Guid, SoftObjectPath, Vector};
use item_core::{
    Date, Decimal, DefinitionId, Handle, ItemData, RawJson, StateModule, Tag, TagSet, Uuid,
};
use item_inventory::OwnerId;

pub const MAX_LEVEL: u8 = 60;

/// Every type that is one JSON value.
#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(unreal)]
pub struct Scalars {
    pub flag: bool,
    pub byte: u8,
    pub small: i8,
    pub short: i16,
    pub port: u16,
    pub int: i32,
    pub count: u32,
    pub long: i64,
    pub huge: u64,
    pub single: f32,
    pub double: f64,
    #[item(min = 0, max = 0.1)]
    pub chance: f32,
    #[item(min = -1.5, default = 1.0)]
    pub scale: f64,
    pub price: Decimal,
    #[item(min = 0, max = 99.5)]
    pub weight: Option<Decimal>,
    pub text: String,
    /// Counted in code points.
    #[item(min_len = 1, max_len = 3, default = "ab", rename = "short-name")]
    pub initials: String,
    pub tag: Tag,
    pub owner: Handle,
    pub made_of: DefinitionId,
    pub icon: SoftObjectPath,
    pub guid: Guid,
    pub element: Element,
    pub level: Level,
}

#[derive(Clone, Debug, Default, PartialEq, StateModule)]
#[item(default)]
pub struct Collections {
    #[item(max_len = 4)]
    pub list: Vec<Option<i16>>,
    pub pair: [f32; 2],
    pub numbers: BTreeSet<i32>,
    pub words: HashSet<String>,
    pub elements: HashSet<Element>,
    pub cells: BTreeSet<Cell>,
    pub tags: TagSet,
    pub gameplay_tags: GameplayTagContainer,
    pub by_name: HashMap<String, Gem>,
    pub by_slot: BTreeMap<u8, Gem>,
    pub by_offset: HashMap<i64, bool>,
    pub by_tag: BTreeMap<Tag, Gem>,
    pub by_gameplay_tag: BTreeMap<GameplayTag, u8>,
    pub by_handle: BTreeMap<Handle, u8>,
    #[item(max_len = 2)]
    pub by_element: HashMap<Element, f32>,
    pub gems: Vec<Gem>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Nested {
    pub era: GameplayTag,
    pub place: Option<Vector>,
    pub effect: Effect,
    pub spare: Option<Element>,
    #[item(default)]
    pub range: Range<u8>,
    pub inner: Option<Box<Nested>>,
    #[item(skip)]
    pub cache: u32,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Outside {
    #[item(foreign)]
    pub colour: Colour,
    #[item(foreign)]
    pub history: Option<Vec<Colour>>,
    #[item(default)]
    pub gems: Vec<Gem>,
}

/// The strings and numbers that have a rule, and the types that are stored as another.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Ruled {
    pub expires: SystemTime,
    pub made_on: Date,
    #[item(default = Duration::new(90, 500))]
    pub cooldown: Duration,
    pub id: Uuid,
    pub maker: OwnerId,
    #[item(pattern = r"^#[\da-f]{3}(-.{1,2})?$")]
    pub dye: String,
    #[item(multiple_of = 5, unit = "s")]
    pub quality: i64,
    #[item(multiple_of = 0.05, min = 0, max = 10, unit = "gold")]
    pub fee: Decimal,
    pub rarity: Rarity,
    pub charge: NonZero<i8>,
    pub uses: NonZero<usize>,
    pub rune: char,
    pub names: (Box<str>, Arc<str>, Cow<'static, str>),
    #[item(via = u32)]
    pub server: Ipv4Addr,
    #[item(omit_none, max = 9)]
    pub sockets: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Mixed {
    pub enchantment: Enchantment,
    #[item(default = Stance::Pair(-1, Gem::default()))]
    pub stance: Stance,
    pub rolls: VecDeque<(char, Gem, Option<SystemTime>)>,
    pub waits: BTreeSet<Duration>,
    pub by_id: BTreeMap<Uuid, Rarity>,
    pub by_code: BTreeMap<Code, u8>,
    #[item(omit_none)]
    pub spare: Option<Enchantment>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Loose {
    pub extra: RawJson,
    #[item(omit_none)]
    pub notes: Option<Vec<RawJson>>,
}

/// The rest of Unreal's types.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Engine {
    pub slot: unreal::Name,
    pub title: unreal::Text,
    pub cooldown: unreal::Timespan,
    pub assets: BTreeSet<unreal::PrimaryAssetId>,
    pub by_guid: BTreeMap<Guid, unreal::Color>,
    pub glow: unreal::LinearColor,
    pub size: unreal::IntPoint,
    pub reach: unreal::Vector2D,
    pub turn: unreal::Rotator,
    #[item(default)]
    pub pose: unreal::Transform,
    pub metal: Metal,
}

#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
#[item(numbered)]
pub enum Metal {
    Iron = 1,
    Gold = 0,
}

#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
#[item(integer)]
pub enum Rarity {
    Cursed = -1,
    /// Most are.
    Common = 10,
    Rare = 50,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(tag = "kind")]
pub enum Enchantment {
    /// Burns.
    #[item(rename = "fire")]
    Fire {
        dps: u8,
        lasts: Option<Duration>,
    },
    Dormant,
    Set(Gem),
    Echo {
        of: Box<Enchantment>,
    },
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub enum Stance {
    Idle,
    Pair(i8, Gem),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
pub struct Code(#[item(pattern = "^[A-Z]+$", max_len = 4)] pub String);

#[derive(Clone, Debug, Default, PartialEq, StateModule)]
pub struct Empty;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ItemData)]
pub enum Element {
    /// Burns.
    Fire,
    Ice,
    #[item(rename = "Arcane Air")]
    Air,
}

#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
pub struct Level(#[item(min = 1, max = MAX_LEVEL)] pub u8);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ItemData)]
pub struct Cell {
    pub x: u8,
    #[item(default)]
    pub y: u8,
}

#[derive(Clone, Debug, Default, PartialEq, ItemData)]
pub struct Gem {
    pub cut: u8,
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, ItemData)]
pub struct Range<T> {
    pub low: T,
    pub high: T,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub enum Effect {
    /// Restores health.
    Heal(#[item(max = 500)] u32),
    Nothing,
    Burn {
        element: Element,
        #[item(default = 3)]
        turns: u8,
    },
    All(Vec<Effect>),
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Colour {
    pub rgb: (u8, u8, u32),
    pub alpha: Option<f64>,
    pub name: String,
}
