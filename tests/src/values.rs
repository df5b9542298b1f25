//! Valid values of the types, with the ends of each range among them.

use std::num::NonZero;
use std::time::{Duration, SystemTime};

use item_core::unreal::{self, GameplayTag, Guid, SoftObjectPath, Vector};
use item_core::{Date, Decimal, Handle, RawJson, StateModules, Tag, Uuid};
use item_inventory::OwnerId;
use proptest::collection::{btree_map, btree_set, hash_map, hash_set, vec};
use proptest::num::{f32, f64};
use proptest::option;
use proptest::prelude::*;

use crate::types::*;

macro_rules! integer {
    ($type:ty) => {
        prop_oneof![Just(<$type>::MIN), Just(<$type>::MAX), 0..100 as $type, any::<$type>()]
    };
}

fn single() -> impl Strategy<Value = core::primitive::f32> {
    let finite = f32::NORMAL | f32::SUBNORMAL | f32::ZERO | f32::POSITIVE | f32::NEGATIVE;
    // By way of a double, this one changes.
    prop_oneof![finite, Just(7.038_531e-26), Just(core::primitive::f32::MAX)]
}

fn double() -> impl Strategy<Value = core::primitive::f64> {
    let finite = f64::NORMAL | f64::SUBNORMAL | f64::ZERO | f64::POSITIVE | f64::NEGATIVE;
    prop_oneof![finite, -1e3..1e3, Just(core::primitive::f64::MIN)]
}

fn decimal(millionths: std::ops::RangeInclusive<i64>) -> impl Strategy<Value = Decimal> {
    prop_oneof![Just(*millionths.end()), 0..=20_i64, Just(3_000_000), millionths]
        .prop_map(|millionths| Decimal::from_millionths(millionths).unwrap())
}

/// Up to `most` characters. Far quicker to make than from a regular expression.
fn text(most: usize) -> impl Strategy<Value = String> {
    let letters =
        proptest::sample::select(&['a', 'B', '0', ' ', '"', '\\', '\n', '[', 'é', '🗡', '\u{1}']);
    vec(letters, 0..=most).prop_map(String::from_iter)
}

fn tag() -> impl Strategy<Value = Tag> {
    let segment = proptest::sample::select(&["A", "a", "Item", "None", "ÿ\\", "9"]);
    vec(segment, 1..3).prop_map(|segments| segments.join(".").parse().unwrap())
}

fn gameplay_tag() -> impl Strategy<Value = GameplayTag> {
    tag().prop_map(GameplayTag::from)
}

fn handle() -> impl Strategy<Value = Handle> {
    integer!(u64).prop_map(|number| Handle::new(number >> 1).unwrap())
}

fn element() -> impl Strategy<Value = Element> {
    prop_oneof![Just(Element::Fire), Just(Element::Ice), Just(Element::Air)]
}

fn gem() -> impl Strategy<Value = Gem> {
    (0..4_u8, option::of(text(2))).prop_map(|(cut, name)| Gem { cut, name })
}

prop_compose! {
    pub fn scalars()(
        (flag, byte, small, short, port) in (any::<bool>(), integer!(u8), integer!(i8), integer!(i16), integer!(u16)),
        (int, count, long, huge) in (integer!(i32), integer!(u32), integer!(i64), integer!(u64)),
        (single, double, scale) in (single(), double(), -1.5..1e300),
        chance in prop_oneof![0.0..0.1_f32, Just(0.1)],
        price in decimal(Decimal::MIN.millionths()..=Decimal::MAX.millionths()),
        weight in option::of(decimal(0..=99_500_000)),
        (text, initials) in (text(8), text(2)),
        (tag, owner, guid) in (tag(), handle(), any::<u128>()),
        (element, level) in (element(), 1..=MAX_LEVEL),
    ) -> Scalars {
        Scalars {
            flag, byte, small, short, port, int, count, long, huge, single, double, chance, scale,
            price, weight, text, owner, element,
            initials: initials + "🗡",
            made_of: format!("mod:{tag} x").parse().unwrap(),
            icon: if flag { SoftObjectPath::default() } else { format!("/Game/{tag}").parse().unwrap() },
            tag,
            guid: Guid::from_u128(guid),
            level: Level(level),
        }
    }
}

prop_compose! {
    pub fn collections()(
        (list, pair) in (vec(option::of(integer!(i16)), 0..=4), [single(), single()]),
        (numbers, words, elements) in (btree_set(integer!(i32), 0..3), hash_set(text(2), 0..3), hash_set(element(), 0..3)),
        cells in btree_set((0..12_u8, 0..2_u8).prop_map(|(x, y)| Cell { x, y }), 0..3),
        (tags, gameplay_tags) in (vec(tag(), 0..3), vec(gameplay_tag(), 0..3)),
        (by_name, by_slot) in (hash_map(text(2), gem(), 0..3), btree_map(integer!(u8), gem(), 0..3)),
        (by_offset, by_tag) in (hash_map(integer!(i64), any::<bool>(), 0..3), btree_map(tag(), gem(), 0..3)),
        (by_gameplay_tag, by_handle) in (btree_map(gameplay_tag(), 0..9_u8, 0..3), btree_map(handle(), 0..9_u8, 0..3)),
        (by_element, gems) in (hash_map(element(), single(), 0..=2), vec(gem(), 0..3)),
    ) -> Collections {
        Collections {
            list, pair, numbers, words, elements, cells, by_name, by_slot, by_offset, by_tag,
            by_gameplay_tag, by_handle, by_element, gems,
            tags: tags.into_iter().collect(),
            gameplay_tags: gameplay_tags.into_iter().collect(),
        }
    }
}

fn effect() -> impl Strategy<Value = Effect> {
    let burn =
        (element(), any::<u8>()).prop_map(|(element, turns)| Effect::Burn { element, turns });
    prop_oneof![Just(Effect::Nothing), (0..=500_u32).prop_map(Effect::Heal), burn].prop_recursive(
        2,
        4,
        2,
        |inner| vec(inner, 0..3).prop_map(Effect::All),
    )
}

pub fn nested() -> impl Strategy<Value = Nested> {
    let place =
        option::of([double(), double(), double()].prop_map(|[x, y, z]| Vector::new(x, y, z)));
    let one = (gameplay_tag(), place, effect(), option::of(element()), any::<[u8; 2]>()).prop_map(
        |(era, place, effect, spare, [low, high])| Nested {
            era,
            place,
            effect,
            spare,
            range: Range { low, high },
            inner: None,
            cache: 0,
        },
    );
    vec(one, 1..3).prop_map(|all| {
        all.into_iter()
            .reduce(|inner, outer| Nested { inner: Some(inner.into()), ..outer })
            .unwrap()
    })
}

pub fn outside() -> impl Strategy<Value = Outside> {
    let colour = || {
        (any::<(u8, u8, u32)>(), option::of(double()), text(3))
            .prop_map(|(rgb, alpha, name)| Colour { rgb, alpha, name })
    };
    (colour(), option::of(vec(colour(), 0..2)), vec(gem(), 0..2))
        .prop_map(|(colour, history, gems)| Outside { colour, history, gems })
}

fn duration(most_seconds: u64) -> impl Strategy<Value = Duration> {
    let nanos = prop_oneof![Just(0), Just(500_000_000), Just(999_999_999), 0..1_000_000_000_u32];
    (prop_oneof![Just(0), Just(86_400), Just(most_seconds), 0..4000_u64, 0..most_seconds], nanos)
        .prop_map(|(seconds, nanos)| Duration::new(seconds, nanos))
}

/// From the year 1 to 9999.
fn instant() -> impl Strategy<Value = SystemTime> {
    let first = SystemTime::UNIX_EPOCH - Duration::from_secs(62_135_596_800);
    duration(315_537_897_599).prop_map(move |since| first + since)
}

fn rarity() -> impl Strategy<Value = Rarity> {
    prop_oneof![Just(Rarity::Cursed), Just(Rarity::Common), Just(Rarity::Rare)]
}

fn rune() -> impl Strategy<Value = char> {
    proptest::sample::select(&['a', '\n', 'é', '🗡'])
}

prop_compose! {
    pub fn ruled()(
        (expires, days, cooldown) in (instant(), -719_162..=2_932_896, duration(500_000_000_000)),
        (id, maker, dye) in (any::<u128>(), integer!(i64), proptest::sample::select(&["#0af", "#123-é", "#fff-🗡🗡"])),
        (quality, fee, rarity) in (integer!(i64), 0..=200_i64, rarity()),
        (charge, uses, rune) in (integer!(i8), integer!(usize), rune()),
        (name, server, sockets) in (text(2), any::<u32>(), option::of(0..=9_u8)),
    ) -> Ruled {
        Ruled {
            expires, cooldown, rarity, rune, sockets,
            made_on: Date::from_unix_days(days).unwrap(),
            id: Uuid::from_u128(id),
            maker: OwnerId::new(maker),
            dye: dye.to_owned(),
            quality: quality - quality % 5,
            fee: Decimal::from_millionths(fee * 50_000).unwrap(),
            charge: NonZero::new(charge).unwrap_or(NonZero::<i8>::MAX),
            uses: NonZero::new(uses).unwrap_or(NonZero::<usize>::MIN),
            names: (name.as_str().into(), name.as_str().into(), name.into()),
            server: server.into(),
        }
    }
}

fn enchantment() -> impl Strategy<Value = Enchantment> {
    let fire = (any::<u8>(), option::of(duration(9999)))
        .prop_map(|(dps, lasts)| Enchantment::Fire { dps, lasts });
    prop_oneof![fire, Just(Enchantment::Dormant), gem().prop_map(Enchantment::Set)].prop_recursive(
        2,
        2,
        1,
        |inner| inner.prop_map(|of| Enchantment::Echo { of: of.into() }),
    )
}

prop_compose! {
    pub fn mixed()(
        (enchantment, spare) in (enchantment(), option::of(enchantment())),
        stance in prop_oneof![Just(Stance::Idle), (any::<i8>(), gem()).prop_map(|(side, gem)| Stance::Pair(side, gem))],
        rolls in vec((rune(), gem(), option::of(instant())), 0..3),
        waits in btree_set(duration(9999), 0..3),
        by_id in btree_map(any::<u128>().prop_map(Uuid::from_u128), rarity(), 0..3),
        by_code in btree_map(proptest::sample::select(&["A", "ABCD"]).prop_map(|code| Code(code.into())), 0..9_u8, 0..3),
    ) -> Mixed {
        Mixed { enchantment, spare, stance, rolls: rolls.into(), waits, by_id, by_code }
    }
}

pub fn loose() -> impl Strategy<Value = Loose> {
    let raw = || {
        let texts = &[
            "null",
            "1.50",
            r#""a\\u0000""#,
            r#"{"a":[123456789012345678901234567890,{}],"A":true}"#,
        ];
        proptest::sample::select(texts).prop_map(|text| text.parse::<RawJson>().unwrap())
    };
    (raw(), option::of(vec(raw(), 0..2))).prop_map(|(extra, notes)| Loose { extra, notes })
}

prop_compose! {
    pub fn engine()(
        (slot, title) in ("None|[a-cA-C é]{1,3}", text(3)),
        ticks in prop_oneof![Just(0), -8_639_999_999_999_999_999..=8_639_999_999_999_999_999_i64],
        assets in vec("|[aA]:[bB:]{1,2}", 0..3),
        colours in btree_map(any::<u128>(), any::<[u8; 4]>(), 0..3),
        [red, alpha] in [single(), single()],
        [x, y] in any::<[i32; 2]>(),
        [a, b] in [double(), double()],
        metal in prop_oneof![Just(Metal::Iron), Just(Metal::Gold)],
    ) -> Engine {
        let colour = |(guid, [r, g, b, a]): (u128, [u8; 4])| (Guid::from_u128(guid), unreal::Color::new(r, g, b, a));
        Engine {
            slot: slot.parse().unwrap(),
            title: title.parse().unwrap(),
            cooldown: unreal::Timespan::from_ticks(ticks).unwrap(),
            assets: assets.iter().map(|id| id.parse().unwrap()).collect(),
            by_guid: colours.into_iter().map(colour).collect(),
            glow: unreal::LinearColor::new(red, 0.1, 0.0, alpha),
            size: unreal::IntPoint::new(x, y),
            reach: unreal::Vector2D::new(a, b),
            turn: unreal::Rotator::new(b, a, 0.0),
            pose: unreal::Transform { rotation: unreal::Quat::new(a, 0.0, b, 1.0), ..Default::default() },
            metal,
        }
    }
}

/// Lists of up to three modules.
pub fn modules() -> impl Strategy<Value = StateModules> {
    #[derive(Clone, Debug)]
    enum Any {
        Scalars(Box<Scalars>),
        Collections(Box<Collections>),
        Nested(Nested),
        Outside(Outside),
        Ruled(Box<Ruled>),
        Mixed(Box<Mixed>),
        Loose(Loose),
        Engine(Box<Engine>),
        Empty,
    }
    let any = prop_oneof![
        3 => scalars().prop_map(|value| Any::Scalars(value.into())).boxed(),
        3 => collections().prop_map(|value| Any::Collections(value.into())).boxed(),
        3 => nested().prop_map(Any::Nested).boxed(),
        1 => outside().prop_map(Any::Outside).boxed(),
        3 => ruled().prop_map(|value| Any::Ruled(value.into())).boxed(),
        3 => mixed().prop_map(|value| Any::Mixed(value.into())).boxed(),
        1 => loose().prop_map(Any::Loose).boxed(),
        2 => engine().prop_map(|value| Any::Engine(value.into())).boxed(),
        1 => Just(Any::Empty).boxed(),
    ];
    vec(any, 1..=3).prop_map(|all| {
        let mut modules = StateModules::new();
        for any in all {
            let added = match any {
                Any::Scalars(value) => modules.add(*value).is_ok(),
                Any::Collections(value) => modules.add(*value).is_ok(),
                Any::Nested(value) => modules.add(value).is_ok(),
                Any::Outside(value) => modules.add(value).is_ok(),
                Any::Ruled(value) => modules.add(*value).is_ok(),
                Any::Mixed(value) => modules.add(*value).is_ok(),
                Any::Loose(value) => modules.add(value).is_ok(),
                Any::Engine(value) => modules.add(*value).is_ok(),
                Any::Empty => modules.add(Empty).is_ok(),
            };
            assert!(added);
        }
        modules
    })
}
