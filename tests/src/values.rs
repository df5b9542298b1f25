//! Valid values of the types, with the ends of each range among them.

use item_core::unreal::{GameplayTag, Guid, SoftObjectPath, Vector};
use item_core::{Decimal, Handle, StateModules, Tag};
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

/// Lists of up to three modules.
pub fn modules() -> impl Strategy<Value = StateModules> {
    #[derive(Clone, Debug)]
    enum Any {
        Scalars(Box<Scalars>),
        Collections(Box<Collections>),
        Nested(Nested),
        Outside(Outside),
        Empty,
    }
    let any = prop_oneof![
        3 => scalars().prop_map(|value| Any::Scalars(value.into())).boxed(),
        3 => collections().prop_map(|value| Any::Collections(value.into())).boxed(),
        3 => nested().prop_map(Any::Nested).boxed(),
        1 => outside().prop_map(Any::Outside).boxed(),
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
                Any::Empty => modules.add(Empty).is_ok(),
            };
            assert!(added);
        }
        modules
    })
}
