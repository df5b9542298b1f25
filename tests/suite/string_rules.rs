//! The game's parsers take what the schemas' patterns take, and users' patterns are portable.

use item_model::{Pattern, Primitive, Text};
use item_tests::{generate, m};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

#[test]
fn each_parser_agrees_with_its_schema_and_its_spelling_is_final() {
    let edges = [
        "0001-01-01T00:00:00+00:00",
        "9999-12-31T23:59:59.999999999-00:00",
        "2000-02-29",
        "P0Y0M999999DT1,5S",
        "P01W",
    ];
    let letters: Vec<char> = "00123456999-+:.,TZzPDHMSWYaF \n".chars().collect();
    let edits = generate(400, vec((0..3, any::<Index>(), proptest::sample::select(letters)), 0..3));
    for &kind in Text::ALL {
        let schema = jsonschema::validator_for(&Primitive::Text(kind).schema().to_value()).unwrap();
        let samples =
            [0, 12_345].map(kind.rule().sample).into_iter().chain(edges.map(String::from));
        for (original, edits) in
            samples.flat_map(|sample| edits.iter().map(move |edits| (sample.clone(), edits)))
        {
            let mut text = original;
            for (action, place, letter) in edits {
                let at = place.index(text.len() + 1);
                let end = (at + usize::from(*action > 0)).min(text.len());
                text.replace_range(at..end, &String::from_iter((*action < 2).then_some(letter)));
            }
            assert_eq!(
                kind.admits(&text),
                schema.is_valid(&text.as_str().into()),
                "{kind:?} {text:?}"
            );
            if let Some(written) = kind.respelled(&text) {
                assert!(
                    kind.admits(&written) && kind.respelled(&written).is_none(),
                    "{text} {written}"
                );
            }
        }
    }
}

#[test]
fn a_pattern_outside_the_subset_is_an_error_that_names_the_part() {
    for (pattern, part) in [
        ("a(?=b)", "(?="),
        (r"(a)\1", r"\1"),
        (r"\p{L}", r"\p"),
        (r"\bword", r"\b"),
        ("(?i)a", "(?i"),
        ("a{256}", "{256}"),
    ] {
        let error = Pattern::new(pattern).unwrap_err();
        assert!(error.contains(part), "{pattern}: {error}");
    }
}

#[test]
fn a_sample_satisfies_a_pattern_with_its_length() {
    let registry = m!({
        #[item(pattern = "^[a-z]+(-[0-9]{2})*$", min_len = 40, max_len = 41)] long: String,
        #[item(pattern = "^(ab|c)+$", max_len = 1)] short: String,
        #[item(pattern = "^x", min_len = 9)] open: String
    });
    let contract = item_schema::Contract::read(item_tests::exported(&registry)).unwrap();
    assert!(contract.sample("M").unwrap().contains(r#""short": "c""#));
}
