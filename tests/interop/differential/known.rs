//! Histories by hand, with what must become of each value. Random ones seldom meet these.

use item_model::{Field, Json, Length, Pattern, Precision, Shape, Text, Union};
use item_tests::tree;
use serde_json::{Value, json};

use super::history::{History, Version};
use super::shapes::Dice;

pub struct Known {
    pub history: History,
    /// Lists at the first version, each with whether it goes up.
    pub up: Vec<(Json, bool)>,
    /// Lists at the last version, each with whether it goes down.
    pub down: Vec<(Json, bool)>,
}

fn known(
    name: &str,
    versions: Vec<(Vec<Field>, Value)>,
    up: &[(&str, bool)],
    down: &[(&str, bool)],
) -> Known {
    let releases = versions.into_iter().zip(1..).map(|((fields, steps), number)| {
        vec![Version {
            name: name.to_owned(),
            number,
            fields,
            steps: steps.as_array().unwrap().clone(),
        }]
    });
    let history = History { releases: releases.collect(), older: 0 };
    let lists = |version: &Version, cases: &[(&str, bool)]| {
        cases.iter().map(|(data, goes)| (Json::array([version.entry(tree(data))]), *goes)).collect()
    };
    Known {
        up: lists(&history.releases[0][0], up),
        down: lists(&history.newest()[0], down),
        history,
    }
}

/// One key, `e`, that changes its type.
fn retyped(old: Shape, new: Shape, steps: Value) -> Vec<(Vec<Field>, Value)> {
    vec![(vec![Field::new("e", old)], json!([])), (vec![Field::new("e", new)], steps)]
}

pub fn all() -> Vec<Known> {
    let byte = || Shape::integer(0..=255);
    let [single, double] =
        [Precision::Single, Precision::Double].map(|own| Shape::Float(own, own.range()));
    let map =
        |key: Shape| Shape::Map { key: key.into(), value: byte().into(), length: Length::ANY };
    let cases = [("Off", vec![]), ("Fire", vec![Field::new("dps", byte())])];
    let union = Union::new(
        "kind",
        cases.into_iter().map(|(name, own)| (name.to_owned(), String::new(), own)),
    );
    let beside_union =
        |key: &str| vec![Field::new(key, byte()), Field::new("u", Shape::Union(union.clone()))];
    let tags = Shape::Set(Shape::Text(Text::Tag).into(), Length::ANY);
    let mut all = vec![
        known(
            "Scaled",
            retyped(
                byte(),
                Shape::integer(0..=2550),
                json!([{"op": "scale", "path": "e", "by": 10}]),
            ),
            &[
                (r#"{"e":255}"#, true),
                (r#"{"e":256}"#, false),
                (r#"{"e":0.55}"#, false),
                ("{}", false),
            ],
            &[(r#"{"e":2550}"#, true), (r#"{"e":15}"#, false)],
        ),
        known(
            "Digits",
            retyped(single, double.clone(), json!([])),
            &[(r#"{"e":0.1}"#, true), (r#"{"e":"0.1"}"#, false)],
            &[
                (r#"{"e":16777217}"#, false),
                (r#"{"e":0.123456789012}"#, false),
                (r#"{"e":1e300}"#, false),
                (r#"{"e":16777216}"#, true),
                (r#"{"e":0.33333334}"#, true),
            ],
        ),
        known(
            "Largest",
            retyped(double.clone(), double, json!([{"op": "scale", "path": "e", "by": 0.1}])),
            &[],
            &[(r#"{"e":1.7976931348623158e307}"#, true), (r#"{"e":1.8e307}"#, false)],
        ),
        known(
            "Stray",
            vec![
                (vec![Field::new("a", byte())], json!([])),
                (
                    vec![Field::new("w", Shape::Struct(vec![Field::new("a", byte())]))],
                    json!([{"op": "rename", "from": "a", "to": "w.a"}]),
                ),
                (vec![], json!([{"op": "remove", "path": "w", "restore": {"a": 1}}])),
            ],
            &[],
            &[("{}", false)],
        ),
        known(
            "Beside",
            vec![
                (beside_union("a"), json!([])),
                (beside_union("b"), json!([{"op": "rename", "from": "a", "to": "b"}])),
            ],
            &[],
            &[(r#"{"b":1,"u":{"kind":"Off"},"later":true}"#, true)],
        ),
        known(
            "Keys",
            retyped(map(Shape::Text(Text::Tag)), map(Shape::ANY_STRING), json!([])),
            &[],
            &[(r#"{"e":{"Fire":1,"fire":2}}"#, false), (r#"{"e":{"Fire":1,"Cold":2}}"#, true)],
        ),
        known(
            "Repeats",
            retyped(tags.clone(), tags, json!([])),
            &[(r#"{"e":["A","B"]}"#, true), (r#"{"e":["A","B","a"]}"#, false)],
            &[(r#"{"e":["b","A"]}"#, true)],
        ),
        known(
            "Offsets",
            retyped(Shape::Text(Text::Instant), Shape::ANY_STRING, json!([])),
            &[],
            &[
                (r#"{"e":"2026-01-31T12:00:00.000000001Z"}"#, true),
                (r#"{"e":"2026-01-31T13:00:00+01:00"}"#, false),
                (r#"{"e":"2026-01-31T12:00:00.10Z"}"#, false),
            ],
        ),
        known(
            "Lengths",
            retyped(Shape::Text(Text::Duration), Shape::ANY_STRING, json!([])),
            &[],
            &[
                (r#"{"e":"P1DT2H0.5S"}"#, true),
                (r#"{"e":"PT0S"}"#, true),
                (r#"{"e":"PT90M"}"#, false),
            ],
        ),
    ];
    all.extend(patterns());
    all.push(foreign());
    all
}

/// A raw value whose schema has each kind of keyword.
fn foreign() -> Known {
    let schema = Shape::Foreign(tree(
        r#"{"type": ["object", "null"], "maxProperties": 2, "additionalProperties": false,
            "propertyNames": {"maxLength": 4}, "dependencies": {"x1": ["n"]},
            "patternProperties": {"^x[0-9]+$": {"not": {"enum": [1, [2]]}}},
            "properties": {
                "n": {"type": "integer", "minimum": 0, "exclusiveMaximum": 10, "multipleOf": 2},
                "s": {"oneOf": [{"type": "string", "pattern": "^a"}, {"type": "string", "minLength": 2}]},
                "list": {"items": [{"const": 0}], "additionalItems": {"type": "string"}, "uniqueItems": true},
                "some": {"if": {"type": "array"}, "then": {"contains": {"const": 1}}, "else": {"anyOf": [{"required": ["k"]}]}}}}"#,
    ));
    let valid = [
        "null",
        r#"{"n":4.0,"x1":2}"#,
        r#"{"s":"a"}"#,
        r#"{"list":[0,"a","b"]}"#,
        r#"{"some":[0,1]}"#,
        r#"{"some":{"k":1}}"#,
    ];
    let invalid = [
        "1",
        r#"{"n":3}"#,
        r#"{"n":10}"#,
        r#"{"n":-2}"#,
        r#"{"x1":2}"#,
        r#"{"x2":[2]}"#,
        r#"{"x2345":0}"#,
        r#"{"y":0}"#,
        r#"{"s":"ab"}"#,
        r#"{"s":"b"}"#,
        r#"{"list":[1]}"#,
        r#"{"list":[0,1]}"#,
        r#"{"list":[0,"a","a"]}"#,
        r#"{"some":[0]}"#,
        r#"{"some":{}}"#,
        r#"{"x2":0,"x3":0,"x4":0}"#,
    ];
    let data =
        Vec::from_iter(valid.iter().chain(&invalid).map(|value| format!(r#"{{"e":{value}}}"#)));
    let cases = Vec::from_iter(
        data.iter().enumerate().map(|(index, data)| (data.as_str(), index < valid.len())),
    );
    known("Raw", retyped(schema.clone(), schema, json!([])), &cases, &cases[..valid.len()])
}

/// Patterns that one engine or another refuses, is slow on or reads otherwise, and then random ones.
fn patterns() -> Vec<Known> {
    let (mut dice, many) = (Dice::new(0), |count| "a".repeat(count));
    let mut all = vec![
        (
            "^.{1,255}$".to_owned(),
            vec![(many(255), true), ("🗡".repeat(255), true), (many(256), false)],
        ),
        ("^([A-Za-z]+ ?)*$".to_owned(), vec![(many(200), true), (many(200) + "!", false)]),
        (
            "^((a?){30}){30}$".to_owned(),
            vec![(many(40), true), (String::new(), true), (many(40) + "b", false)],
        ),
        ("^((^|$)(a|b)?){20}$".to_owned(), vec![(many(1), true), (many(2), false)]),
        (
            r"^[^\u0080-\uffff]*$".to_owned(),
            ["a", "🗡", "\u{E000}", "\u{E001}", "\u{D7FF}"]
                .into_iter()
                .zip(0..)
                .map(|(text, index)| (text.to_owned(), index < 2))
                .collect(),
        ),
    ];
    for index in 0..12 {
        // Every other one is too large for PostgreSQL's own engine.
        let source = format!(
            "{}|{}",
            random_pattern(&mut dice, 2),
            if index % 2 == 0 { "^z$" } else { "^(z?){200}y" }
        );
        let pattern = Pattern::new(&source).unwrap();
        let texts = (0..12).map(|index| {
            let mut text = pattern.sample(index % 3, &mut |count| dice.below(count));
            if index % 2 == 0 {
                text.pop();
                text.push(dice.pick(&['a', '\n', ' ', '🗡']));
            }
            (text.clone(), pattern.admits(&text))
        });
        all.push((source, texts.collect()));
    }
    let histories = all.into_iter().enumerate().map(|(index, (source, texts))| {
        let shape = Shape::String(Length::ANY, Some(Pattern::new(&source).unwrap()));
        let data: Vec<String> =
            texts.iter().map(|(text, _)| json!({"e": text}).to_string()).collect();
        let up: Vec<_> =
            data.iter().zip(texts).map(|(data, (_, goes))| (data.as_str(), goes)).collect();
        known(&format!("Pattern{index}"), retyped(shape.clone(), shape, json!([])), &up, &[])
    });
    histories.collect()
}

fn random_pattern(dice: &mut Dice, depth: usize) -> String {
    let (start, end) = (dice.pick(&["^", "^", ""]), dice.pick(&["$", "$", ""]));
    let parts = (0..1 + dice.below(3)).map(|_| {
        let atom = match dice.below(3) {
            0 if depth > 0 => {
                format!("({}|{})", random_pattern(dice, depth - 1), random_pattern(dice, 0))
            }
            _ => dice.pick(&["a", "b", ".", r"\s", r"\W", "[^a-c]", r"[\-é&]", r"\."]).to_owned(),
        };
        atom + dice.pick(&["", "", "?", "*", "+", "{2}", "{0,3}", "{2,}"])
    });
    let middle: String = parts.collect();
    if depth == 2 { format!("{start}{middle}{end}") } else { middle }
}
