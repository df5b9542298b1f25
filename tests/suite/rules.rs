//! `rules.toml`: what its checks mean, and what is wrong in one.

use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use item_conformance::rules::{Outcome, groups};
use item_schema::{Contract, Error, Exporter, Occasion, Validator};
use item_tests::rules::{corpus, kit, kit_folder, random, trade};
use item_tests::{exported, list_of, m};
use serde_json::json;

#[test]
fn the_validator_conforms() {
    let groups = groups();
    let (suite, mut wrong) = (corpus(&groups), Vec::new());
    for (group, violations) in groups.iter().zip(suite.violations()) {
        for (check, expected) in &group.checks {
            let found = suite.outcome(&(group.module.clone(), check.clone()), &violations);
            wrong.extend(
                (found != *expected).then(|| format!("{}: {check}: {found:?}", group.name)),
            );
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn integers_strings_and_booleans_are_as_in_the_cel_crate() {
    let (suite, data) = random(450);
    let (violations, mut counts, mut wrong) = (suite.violations(), [0; 3], Vec::new());
    let contexts = Vec::from_iter(data.iter().zip(&suite.items).map(|(data, item)| {
        let mut context = cel::Context::default();
        context.add_variable_from_value("self", value_of(data));
        let given = item.given.as_ref().unwrap();
        context.add_variable_from_value(
            "ctx",
            value_of(&json!({"count": given["count"], "name": given["name"]})),
        );
        context
    }));
    for check in &suite.checks {
        let program = cel::Program::compile(&check.1).unwrap();
        for ((data, context), violations) in data.iter().zip(&contexts).zip(&violations) {
            let expected = match program.execute(context) {
                Ok(cel::Value::Bool(true)) => Outcome::True,
                Ok(_) => Outcome::False,
                Err(_) => Outcome::Error,
            };
            counts[expected as usize] += 1;
            let found = suite.outcome(check, violations);
            wrong.extend(
                (found != expected)
                    .then(|| format!("{}\n  on {data}: {found:?}, not {expected:?}", check.1)),
            );
        }
    }
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} differ:\n{:.3000}", wrong.len(), wrong.join("\n"));
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

/// serde would make an unsigned integer of a positive one.
fn value_of(json: &serde_json::Value) -> cel::Value {
    match json {
        serde_json::Value::Number(number) => number.as_i64().unwrap().into(),
        serde_json::Value::Array(all) => Vec::from_iter(all.iter().map(value_of)).into(),
        serde_json::Value::Object(all) => {
            let members = all.iter().map(|(key, value)| (key.clone(), value_of(value)));
            std::collections::HashMap::<_, _>::from_iter(members).into()
        }
        other => cel::to_value(other).unwrap(),
    }
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_the_nearest_name() {
    let folder = kit_folder();
    let error_in = |file: &str| {
        fs::write(folder.path().join("rules.toml"), file).unwrap();
        let error = Contract::read(&folder).map(drop).expect_err(file).to_string();
        error.replace(&format!("{}/", folder.path().display()), "")
    };
    let deep = format!("{}true{}", "(".repeat(2000), ")".repeat(2000));
    let (long, chain) = (" ".repeat(4096) + "true", format!("1{} == 1", "+1".repeat(2000)));
    for (check, cause) in [
        ("self.cuont == 1", "no such key: `cuont`; did you mean `count`?"),
        ("self.gem.tier == 1", "no such key: `tier`; there is `kind`, `level`"),
        ("self.state == 'awakened'", "no such variant: `awakened`; did you mean `Awakened`?"),
        ("self.trigger.kind in ['Hitt']", "no such variant: `Hitt`; did you mean `Hit`?"),
        ("self.effect == 'Heal'", "the variant \"Heal\" has data, so test for it with `has`"),
        ("has(self.effect.Nothing)", "this variant has no data"),
        ("has(item.Kitt)", "`Kitt`: no such module; did you mean Kit?"),
        ("has(oldItem.Bound)", "`Bound`: the name of this module is now `Soulbound`"),
        ("slef.flag", "no such name: `slef`; did you mean `self`?"),
        ("size(item) > 0", "name a module of it"),
        ("self.name.startWith('a')", "no such function: `startWith`; did you mean `startsWith`?"),
        ("self.count", "expected true or false, found an integer"),
        ("self.count == '1'", "expected an integer, found \"1\""),
        ("self.count == 1.5", "expected an integer, found 1.5"),
        ("self.count == self.single", "expected an integer, found a float"),
        ("self.name == self.tag", "expected a string, found a tag"),
        ("self.numbers == self.words", "each is a list, but they differ inside"),
        (
            "self.single * 2 > 1",
            "expected an integer or a time, as all arithmetic needs, found a float",
        ),
        ("self.price == 0.1234567", "with at most 6 decimal places"),
        ("self.single < 1e39", "found 1e39"),
        ("self.tag == 'a b'", "expected a tag such as"),
        ("self.at < 'soon'", "expected an instant"),
        ("self.state < 'Sealed'", "expected values that have an order"),
        ("self.tags[0] == 'a'", "expected a list or a map, found a set"),
        ("self.pair[2] == 1", "expected a literal from 0 to 1"),
        ("self.raw.a == 1", "`a` is not a key of raw JSON"),
        ("self.tag.matches('a b')", "expected a tag such as"),
        ("self.tag.matches(self.name)", "expected a tag, found a string"),
        ("self.at + self.at > self.at", "does not take an instant and an instant"),
        ("self.at + 7200 > self.at", "does not take an instant and an integer"),
        ("self.at + '2h' > self.at", "expected a duration such as"),
        ("self.at - self.at > self.at", "expected a duration, found an instant"),
        ("self.at < now", "only a rule with an `on` has it"),
        ("self.owner == ctx.seller", "only a rule with an `on` has it"),
        ("self.name.matches(self.name)", "a pattern must be a literal"),
        ("self.name.matches('(?i)a')", "there are no lookarounds, flags or named groups"),
        ("self.numbers.map(n, n > 1) == []", "and no `map`"),
        ("self.numbers.map(n, true, n + 1) == []", "and no `map`"),
        ("{'a': 1}.a == 1", "rules have no literals of maps"),
        ("self.name == '\\u0000'", "no string has NUL"),
        ("self.count = 1", "not CEL: "),
        ("", "not CEL: "),
        (&deep, "at most 24 levels"),
        (&chain, "at most 24 levels"),
        (&long, "at most 4096 bytes"),
    ] {
        let error = error_in(&format!("[r]\nmodule = 'Kit'\ncheck = {}", json!(check)));
        assert!(
            error.starts_with("rules.toml:3: r: ") && error.contains(cause),
            "{check:.80}: {error}"
        );
    }
    for (file, error) in [
        ("[a]\ncheck = 'self.flag'", "2: a: only a rule with a `module` has `self`"),
        (
            "[a]\ncheck = 'true'\nmodule = 'kit'",
            "3: a: `kit`: the name of this module is now `Kit`",
        ),
        (
            "[a]\ncheck = 'true'\nmesage = ''",
            "3: a: no such key: `mesage`; did you mean `message`?",
        ),
        (
            "[occasions.trade]\n[a]\non = 'trad'\ncheck = 'true'",
            "3: a: no such occasion: `trad`; did you mean `trade`? (`[occasions.trad]` would declare it)",
        ),
        (
            "[occasions.definition]",
            "1: occasions.definition: `definition` is reserved, and cannot name an occasion",
        ),
        (
            "[occasions.t]\nseller = 'OwnerIb'",
            "2: occasions.t: no such type: `OwnerIb`; did you mean `OwnerId`?",
        ),
        (
            "[occasions.t]\nnow = 'Instant'",
            "2: occasions.t: every occasion has `now`, so it needs no declaration",
        ),
        (
            "[occasions.t]\nseller = 'OwnerId'\n[a]\non = 't'\ncheck = 'ctx.seler == ctx.seller'",
            "5: a: no such key: `seler`; did you mean `seller`?",
        ),
        ("[a]\ncheck = true", "2: a: expected a string without NUL"),
        ("\n[a]\nmessage = ''", "2: a: expected a `check`"),
        (
            "check = 'true'",
            "1: check: expected a rule: its name in square brackets, and then its `check`",
        ),
        ("[a]\ncheck = 'true'\n[a]", "3: not TOML: duplicate key"),
        (
            "[a]\r\ncheck = '''\r\n'ééééééééé' != '' &&\r\nx &&\r\ntrue\r\n'''",
            "4: a: no such name: `x`; there is `self`, `oldSelf`, `item`, `oldItem`",
        ),
        (
            "[b]\ncheck = '1'\n[a]\ncheck = '2'",
            "2: b: expected true or false, found 1\nrules.toml:4: a: expected true or false, found 2",
        ),
    ] {
        assert_eq!(error_in(file), format!("rules.toml:{error}"));
    }
    let many: String = (0..1001).map(|index| format!("[r{index}]\ncheck = 'true'\n")).collect();
    assert_eq!(error_in(&many), "rules.toml:2001: there can be at most 1000 rules");
    assert_eq!(error_in(&"#".repeat(2 << 20)), "rules.toml: larger than the limit of 1 MiB");
}

#[test]
fn a_rename_cannot_leave_a_rule_behind() {
    let folder = exported(&m!({ desire: u8 }));
    let write = |key: &str| {
        fs::write(
            folder.path().join("rules.toml"),
            format!("[r]\nmodule = 'M'\ncheck = 'self.{key} < 9'"),
        )
        .unwrap()
    };
    let renamed = m!([version = 2, migrate(to = 2, rename("desire", "desires"))] { desires: u8 });
    let exporter = Exporter::new(&renamed);
    write("desire");
    for error in
        [exporter.export(&folder).map(drop), exporter.verify(&folder)].map(Result::unwrap_err)
    {
        assert!(
            matches!(error, Error::Rules { .. })
                && error.to_string().ends_with("did you mean `desires`?"),
            "{error}"
        );
    }
    assert!(!folder.path().join("modules/M/v2.schema.json").exists());

    write("desires");
    exporter.export(&folder).unwrap();
    let verdict =
        Validator::new(&Contract::read(&folder).unwrap()).validate(list_of("M", r#""desire":9"#));
    assert!(!verdict.is_valid() && verdict.findings().next().is_none());
    assert_eq!(verdict.violations()[0].to_string(), "breaks r: failed rule: self.desires < 9");
}

#[test]
fn an_old_list_is_read_as_the_game_reads_it_and_fails_its_rules_if_it_is_none() {
    let folder = exported(&kit::registry());
    fs::write(
        folder.path().join("Rules.TOML"),
        "\u{FEFF}[r]\r\nmodule = 'Kit'\r\ncheck = 'self == oldSelf'\r\n",
    )
    .unwrap();
    let (validator, new) =
        (Validator::new(&Contract::read(&folder).unwrap()), list_of("Kit", r#""count":1"#));
    let broken =
        |before: &str, after: &str| validator.validate_change(before, after).violations().len();
    assert_eq!(broken(&list_of("kit", r#""Count":"1","more":2"#), &new), 0);
    assert_eq!(
        [broken("null", &new), broken("{", &new), broken("{}", &new), broken(&new, "{}")],
        [0, 1, 1, 0]
    );
}

#[test]
fn the_verdict_has_the_rules_and_none_is_skipped_unasked() {
    let contract = Contract::read("../schemas").unwrap();
    let (validator, corrupted) =
        (Validator::new(&contract), contract.sample("CorruptedState").unwrap());
    assert!(!validator.validate_change(&corrupted, "[]").is_valid());
    assert!(validator.validate_change(&corrupted, &corrupted).is_valid());
    assert!(validator.validate_new("[]").is_valid());
    // The second is not valid as it stands, and so takes the long way.
    for list in ["[]", "null"] {
        let verdict = Validator::new(&contract).lenient(true).validate(list);
        let [violation] = verdict.violations() else { panic!("{verdict:?}") };
        assert!(!verdict.is_valid() && violation.to_string().contains("call `validate_change`"));
    }
}

fn kit_with(rules: &str) -> Contract {
    let folder = exported(&kit::registry());
    fs::write(folder.path().join("rules.toml"), rules).unwrap();
    Contract::read(&folder).unwrap()
}

#[test]
fn a_value_that_is_missing_or_wrong_is_an_error_and_never_a_pass() {
    let rule = "[fresh]\non = 'trade'\nmodule = 'Kit'\ncheck = \"now < self.at + 'PT2H'\"";
    let validator = Validator::new(&kit_with(&format!("{}{rule}", kit::TRADE)));
    let error = |occasion: Occasion| validator.on(&occasion).unwrap_err().to_string();
    let all = kit::trade(&json!({}));
    for key in all.as_object().unwrap().keys() {
        let mut others = all.clone();
        others.as_object_mut().unwrap().remove(key);
        let error = error(trade(&others));
        assert!(
            error.starts_with(&format!("on \"trade\": `{key}`: "))
                && error.ends_with("found nothing"),
            "{error}"
        );
    }
    assert!(error(trade(&all).with("seller", "me")).contains("`seller`: expected an owner id"));
    assert!(error(trade(&all).with("seller", ())).ends_with("found null"));
    assert!(error(trade(&all).with("seler", 1)).ends_with("did you mean `seller`?"));
    assert!(error(Occasion::new("Trade")).ends_with("did you mean `trade`?"));

    let looted = list_of("Kit", r#""at":"1970-01-01T00:00:00Z""#);
    let is_valid = |seconds| {
        let occasion = trade(&all)
            .with("seller", 7)
            .with("party", "[7, 8]")
            .at(UNIX_EPOCH + Duration::from_secs(seconds));
        validator.on(&occasion).unwrap().validate(&looted).is_valid()
    };
    assert_eq!([is_valid(7199), is_valid(7200)], [true, false]);
}

#[test]
fn an_occasion_runs_the_general_rules_and_its_own_and_no_others() {
    let contract = kit_with(
        "[occasions.trade]\n[occasions.mail]\n[always]\ncheck = 'false'
         [traded]\non = 'trade'\ncheck = 'false'\n[mailed]\non = 'mail'\ncheck = 'false'",
    );
    let verdict = Validator::new(&contract).on(&Occasion::new("trade")).unwrap().validate("[]");
    assert_eq!(
        Vec::from_iter(verdict.violations().iter().map(|one| one.rule())),
        ["always", "traded"]
    );
}

#[test]
fn a_rule_can_be_named_occasions() {
    assert_eq!(Vec::from_iter(kit_with("[occasions]\ncheck = 'true'").rules()), ["occasions"]);
}
