//! A client changes only what it edits, whichever release it was built from.

use std::path::Path;
use std::sync::LazyLock;

use item_conformance::clients::{Answer, Exchange};
use item_model::{Field, Json, VERSION_KEY};
use item_schema::{Client, ClientKind, Contract, Validator};
use item_tests::clients::answer;
use item_tests::tree;
use tempfile::TempDir;

use super::history::History;
use super::shapes::Dice;
use super::world::{WORLD, World, disturb, respell};

/// No history has more releases.
const RELEASES: usize = 4;
/// For each release of each history.
const SAMPLES: usize = 8;

fn name(release: usize) -> String {
    format!("release-{release}")
}

/// Records a client for each release. A history that has ended stays at its last.
pub fn record(folder: &Path, contract: &Contract, histories: &[History]) {
    for release in 0..RELEASES {
        let older = TempDir::new().unwrap();
        histories
            .iter()
            .for_each(|one| one.write(older.path(), release.min(one.releases.len() - 1)));
        let kind = [ClientKind::Exact, ClientKind::Unreal][release % 2];
        contract.add_client(&name(release), kind, older.path().to_str()).unwrap();
    }
    assert_eq!(folder.join("clients").read_dir().unwrap().count(), RELEASES);
}

static CLIENTS: LazyLock<Vec<Client>> =
    LazyLock::new(|| (0..RELEASES).map(|one| WORLD.contract.client(&name(one)).unwrap()).collect());

/// Each with the answer of Rust.
static EXCHANGES: LazyLock<Vec<(Exchange, Answer)>> = LazyLock::new(|| {
    let (mut dice, mut all) = (Dice::new(23), Vec::new());
    for history in &WORLD.histories[..WORLD.random] {
        for release in (0..history.releases.len()).flat_map(|release| [release; SAMPLES]) {
            let exchange = exchange(history, release, &mut dice);
            all.push((exchange.clone(), answer(&CLIENTS[release], &exchange)));
        }
    }
    all
});

fn exchange(history: &History, release: usize, dice: &mut Dice) -> Exchange {
    let row = |dice: &mut Dice| {
        // Rows of the client's own release can all be shown, and the newest ones have the most to hide.
        let saved_by =
            dice.pick(&[0, release, history.releases.len() - 1, history.releases.len() - 1]);
        let mut list = history.sample(saved_by, dice);
        if let (0, Json::Array(entries)) = (dice.below(2), &mut list) {
            entries[0].get_mut("Data").unwrap().set("later", tree("[1.50]"));
        }
        list
    };
    let serve = |list: &Json| tree(CLIENTS[release].serve(list.to_string()).unwrap().json());
    let (mut stored, other) = (row(dice), history.sample(release, dice));
    let (sent, mut is_stale) = (serve(&stored), false);
    let mut incoming = sent.clone();
    match dice.below(12) {
        0 => incoming = other,
        1 => incoming = Json::array(sent.elements().iter().skip(1).cloned()),
        2 if !sent.elements().is_empty() => disturb(&mut incoming, dice, &|_| true, &respell),
        3 | 4 => {
            cross(&mut incoming, &other, dice);
            let mut newest = tree(WORLD.contract.migrate(stored.to_string()).unwrap().json());
            cross(&mut newest, &history.sample(history.releases.len() - 1, dice), dice);
            (stored, is_stale) = (newest, true);
        }
        _ => (0..1 + dice.below(2)).for_each(|_| cross(&mut incoming, &other, dice)),
    }
    let (client, sent) = (name(release), is_stale.then(|| sent.to_string()));
    Exchange { client, stored: stored.to_string(), sent, incoming: Some(incoming.to_string()) }
}

/// Edits one place in an entry, with a value from the entry of that name in `donor`.
fn cross(list: &mut Json, donor: &Json, dice: &mut Dice) {
    fn edit(value: &mut Json, donor: &Json, dice: &mut Dice) {
        match (&mut *value, dice.below(8)) {
            (Json::Object(members), 1..) if !members.is_empty() => {
                let index = dice.below(members.len());
                let (key, member) = &mut members[index];
                match donor.get(key) {
                    Some(donor) => edit(member, donor, dice),
                    None => value.clone_from(donor),
                }
            }
            (Json::Array(elements), turn @ 1..) if !elements.is_empty() => {
                match (turn, donor.elements().first(), dice.below(elements.len())) {
                    (1, _, index) => drop(elements.remove(index)),
                    (2, ..) => elements.reverse(),
                    (3, Some(new), index) => elements.insert(index, new.clone()),
                    (_, Some(donor), index) => edit(&mut elements[index], donor, dice),
                    (_, None, index) => elements.push(elements[index].clone()),
                }
            }
            _ => value.clone_from(donor),
        }
    }
    let Json::Array(entries) = list else { return };
    let index = dice.below(entries.len().max(1));
    let Some(entry) = entries.get_mut(index) else { return };
    let donor =
        donor.elements().iter().find(|one| one.get("StructName") == entry.get("StructName"));
    let (Some(donor), Some(data)) = (donor.and_then(|one| one.get("Data")), entry.get_mut("Data"))
    else {
        return;
    };
    let version = data.remove(VERSION_KEY).unwrap();
    edit(data, donor, dice);
    data.set(VERSION_KEY, version);
}

impl World {
    fn sorted_meaning(&self, list: &str) -> Vec<String> {
        let mut meaning = self.meaning(list);
        meaning.sort();
        meaning
    }

    fn newest(&self, list: &str) -> String {
        self.contract.migrate(list).unwrap().json().to_owned()
    }

    /// The list with its defaults written out, as a client means it.
    fn filled(&self, list: &str) -> String {
        let entries = tree(list).elements().to_vec().into_iter().map(|entry| {
            let (layout, data) = (self.layout_of(&entry).unwrap(), entry.get("Data").unwrap());
            let mut whole =
                Field { default: Some(data.clone()), ..Field::new("", layout.root.clone()) };
            layout.normalize(
                &layout.root,
                whole.default.as_mut().unwrap(),
                &mut Default::default(),
            );
            let mut filled = layout.full_default(&whole).unwrap();
            filled.set(VERSION_KEY, data.get(VERSION_KEY).unwrap().clone());
            Json::object([
                ("StructName", entry.get("StructName").unwrap().clone()),
                ("Data", filled),
            ])
        });
        Json::array(entries).to_string()
    }

    /// What each key of each module loads as, once the list is migrated.
    fn keys(&self, list: &str) -> Vec<(String, String)> {
        let newest = tree(&self.newest(list));
        let keys = newest.elements().iter().flat_map(|entry| {
            let (layout, data) = (self.layout_of(entry).unwrap(), entry.get("Data").unwrap());
            let name = move |key: &str| format!("{} {key}", entry.get("StructName").unwrap());
            let known = layout.fields().iter().map(move |field| {
                let value = data.get(&field.key).or(field.default.as_ref());
                (
                    name(&field.key),
                    value.map(|value| layout.identity(&field.shape, value)).unwrap_or_default(),
                )
            });
            known.chain([(name("later"), format!("{:?}", data.get("later")))])
        });
        keys.collect()
    }
}

#[test]
fn a_client_changes_only_what_it_edits() {
    let (world, open) = (&*WORLD, Validator::new(&WORLD.contract).open(true));
    let (mut taken, mut kept_beside_an_edit, mut rules) = (0, 0, std::collections::BTreeSet::new());
    for (exchange, Answer { served, merged, is_changed, findings }) in &*EXCHANGES {
        let Exchange { client, stored, sent, incoming } = exchange;
        let (client, incoming) = (
            &CLIENTS[client["release-".len()..].parse::<usize>().unwrap()],
            incoming.as_ref().unwrap(),
        );
        let context = format!("{exchange:#?}\nserved {served}\nmerged {merged}\n{findings:?}");

        let untouched =
            answer(client, &Exchange { sent: None, incoming: None, ..exchange.clone() });
        assert_eq!((&untouched.merged, untouched.findings.len()), (stored, 0), "{context}");
        assert!(Validator::new(&world.contract).validate(served).is_valid(), "{context}");
        assert!(open.validate(merged).is_valid() || !open.validate(stored).is_valid(), "{context}");
        assert_eq!(*is_changed, merged != stored, "{context}");
        rules.extend(findings.iter().filter_map(|finding| finding.split(' ').nth(1)));
        if !findings.is_empty() {
            continue;
        }
        if sent.is_none() {
            let again = client.serve(merged).unwrap();
            assert_eq!(
                world.sorted_meaning(again.json()),
                world.sorted_meaning(incoming),
                "{context}"
            );
        }
        // A key that is the same in both of the client's lists, once they are migrated, is as it was stored.
        let [before, after, stored, merged] =
            [sent.as_ref().unwrap_or(served), &world.filled(incoming), stored, merged]
                .map(|list| world.keys(list));
        let value =
            |keys: &[(String, String)], key: &str| keys.iter().find(|one| one.0 == key).cloned();
        for (key, _) in stored.iter().filter(|(key, _)| value(&before, key) == value(&after, key)) {
            assert_eq!(value(&merged, key), value(&stored, key), "{context}");
            kept_beside_an_edit +=
                usize::from(*is_changed && value(&before, key) != value(&stored, key));
        }
        taken += usize::from(*is_changed);
    }
    assert!(taken > EXCHANGES.len() / 4, "{taken} of {}", EXCHANGES.len());
    assert!(kept_beside_an_edit > EXCHANGES.len() / 10, "{kept_beside_an_edit}");
    assert!(
        ["conflict", "hidden", "inexact", "invalid"].iter().all(|rule| rules.contains(rule)),
        "{rules:?}"
    );
}

/// Holds another runtime to the answers of Rust.
pub fn hold(run: impl FnOnce(&[Exchange]) -> Vec<Answer>) {
    let answers = run(&Vec::from_iter(EXCHANGES.iter().map(|(exchange, _)| exchange.clone())));
    assert_eq!(answers.len(), EXCHANGES.len());
    let gist = |answer: &Answer| {
        // Of several faults in an entry, runtimes may name different ones.
        let rules = answer.findings.iter().map(|one| one.split(" at ").next().unwrap().to_owned());
        let lists =
            [&answer.served, &WORLD.newest(&answer.merged)].map(|list| WORLD.sorted_meaning(list));
        (lists, answer.is_changed, Vec::from_iter(rules))
    };
    let differences =
        EXCHANGES.iter().zip(answers).filter(|((_, own), other)| gist(own) != gist(other));
    let differences = differences.map(|((exchange, own), other)| {
        format!("{exchange:?}\n  found: {other:?}\n  items: {own:?}\n\n").replace("\\\"", "'")
    });
    let differences = Vec::from_iter(differences);
    assert!(
        differences.is_empty(),
        "{} of {} differ:\n{:.9000}",
        differences.len(),
        EXCHANGES.len(),
        differences.concat()
    );
}
