//! Tags, handles, decimals and Unreal's types.

use std::collections::HashSet;

use item_core::unreal::{GameplayTag, GameplayTagContainer, Guid, SoftObjectPath, Vector};
use item_core::{Decimal, Handle, Tag};
use item_schema::Validator;
use item_tests::{CONTRACT, list_of};

fn json(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).unwrap()
}

#[test]
fn tags_ignore_case_and_keep_their_spelling() {
    let tag = |text| Tag::new(text).unwrap();
    assert_eq!(HashSet::from([tag("A.b"), tag("a.B")]).len(), 1);
    assert_eq!(json(tag("A.b")), r#""A.b""#);
    assert!(tag("A.B").matches(&tag("a")) && tag("A").matches(&tag("A")));
    assert!(
        !tag("AB").matches(&tag("A"))
            && !tag("A").matches(&tag("A.B"))
            && !tag("é").matches(&tag("A"))
    );
    for bad in ["", ".", "A.", ".A", "A..B", "A B", "A,B", "A'", "A\"", "A\n"] {
        assert!(Tag::new(bad).is_err(), "{bad}");
    }
}

#[test]
fn the_empty_gameplay_tag_matches_nothing() {
    let (empty, tag) = (GameplayTag::default(), GameplayTag::new("None.A").unwrap());
    assert!(!empty.matches(&empty) && !tag.matches(&empty) && !empty.matches(&tag));
}

#[test]
fn unreal_types_have_the_engines_form() {
    assert_eq!(json(GameplayTag::default()), r#"{"tagName":"None"}"#);
    assert_eq!(
        json(GameplayTagContainer::from_iter(["A.B".parse().unwrap()])),
        r#"{"gameplayTags":[{"tagName":"A.B"}]}"#
    );
    assert_eq!(json(SoftObjectPath::default()), r#""None""#);
    assert_eq!(json(Guid::from_u128(0xAB)), r#""000000000000000000000000000000AB""#);
    assert_eq!(json(Vector::new(1.0, 2.0, 3.5)), r#"{"x":1.0,"y":2.0,"z":3.5}"#);
}

#[test]
fn a_handle_is_a_decimal_string_below_two_to_the_63() {
    assert_eq!(json("9223372036854775807".parse::<Handle>().unwrap()), r#""9223372036854775807""#);
    for bad in ["9223372036854775808", "-1", "+1", "01", "", "1.0"] {
        assert!(bad.parse::<Handle>().is_err(), "{bad}");
    }
}

#[test]
fn a_decimal_is_exact_to_six_places() {
    let decimal = |text: &str| text.parse::<Decimal>();
    assert_eq!(decimal("0.1").unwrap().checked_add(decimal("0.2").unwrap()), decimal("0.3").ok());
    assert_eq!(
        (json(Decimal::MAX), json(Decimal::from(12))),
        ("999999999.999999".into(), "12".into())
    );
    assert_eq!(Decimal::MAX.checked_add(Decimal::ONE), None);
    assert_eq!(Decimal::MAX.checked_mul(i64::MAX), None);
    for bad in ["0.1234567", "1e9", "NaN", ""] {
        assert!(decimal(bad).is_err() && serde_json::from_str::<Decimal>(bad).is_err(), "{bad}");
    }
}

#[test]
fn the_pattern_of_an_integer_key_admits_exactly_its_range() {
    let validator = Validator::new(&CONTRACT);
    let admits = |map: &str, key: i128, value: &str| {
        validator
            .validate(list_of("Collections", &format!(r#""{map}":{{"{key}":{value}}}"#)))
            .is_valid()
    };
    for key in -20..1100 {
        assert_eq!(admits("bySlot", key, r#"{"cut":1}"#), u8::try_from(key).is_ok(), "{key}");
    }
    for end in [i64::MIN, i64::MAX].map(i128::from) {
        for key in
            (0..19).flat_map(|power| [end - 10_i128.pow(power), end, end + 10_i128.pow(power)])
        {
            assert_eq!(admits("byOffset", key, "true"), i64::try_from(key).is_ok(), "{key}");
        }
    }
}
