//! What a type, a filter or a refusal keeps from a client.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use item_core::{Handle, ItemData, StateModule};
use item_inventory::replication::*;
use item_inventory::*;
use serde::{Deserialize, Serialize};

use crate::common::*;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(visible = "server")]
struct Bait {
    #[item(max = 9999)]
    code: u32,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(visible = "owner")]
struct Memo {
    page: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ItemData)]
struct Clue {
    #[item(visible_if = is_found)]
    text: String,
    is_found: bool,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(tag = "kind")]
enum Lock {
    Open,
    Code {
        #[item(visible = "owner", default = "????", min_len = 4)]
        digits: String,
    },
}

#[derive(Clone, Debug, PartialEq, ItemData)]
enum Lid<T> {
    Over(T, Clue),
    Under {
        #[item(visible = "server")]
        inner: T,
    },
}

/// It knows only serde, as a type of another crate would.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Outside {
    clue: Clue,
}

impl schemars::JsonSchema for Outside {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Outside".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object"})
    }
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Riddle {
    list: Vec<Clue>,
    map: BTreeMap<String, Option<Box<Clue>>>,
    set: BTreeSet<Clue>,
    locks: [Lock; 2],
    lids: Vec<Lid<String>>,
    #[item(foreign)]
    outside: Outside,
    #[item(visible = "server", omit_none)]
    answer: Option<String>,
    #[item(visible = "owner", visible_if = is_solved)]
    prize: String,
    #[item(skip)]
    is_solved: bool,
}

fn clue(text: &str, is_found: bool) -> Clue {
    Clue { text: text.into(), is_found }
}

/// `secret` is in each field that no client sees, and `digits` in one that the owner sees.
fn riddle(secret: &str, digits: &str) -> Riddle {
    let hidden = || clue(secret, false);
    Riddle {
        list: vec![clue("found", true), hidden()],
        map: BTreeMap::from([("a".into(), Some(Box::new(hidden()))), ("b".into(), None)]),
        set: BTreeSet::from([hidden(), clue(&secret.repeat(2), false), clue("found", true)]),
        locks: [Lock::Open, Lock::Code { digits: digits.into() }],
        lids: vec![Lid::Over("plain".into(), hidden()), Lid::Under { inner: secret.into() }],
        outside: Outside { clue: hidden() },
        answer: Some(secret.to_owned()).filter(|text| !text.is_empty()),
        prize: secret.into(),
        is_solved: false,
    }
}

/// Ann's pack, and a stall of Bob's that she can look at.
fn market(serve: impl FnOnce(Server) -> Server) -> (Inventory, Link, [ContainerId; 2]) {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let stall = world.add_container(ContainerSpec::list(4).owner(BOB)).unwrap();
    let mut link = Link::to(serve(Server::new(&mut world)), &mut world);
    link.server.set_access(&world, link.client, stall, Access::Look);
    (world, link, [pack, stall])
}

fn set(world: &mut Inventory, item: Handle, module: impl StateModule) {
    world.transact(|tx| tx.set_module(item, module)).unwrap();
}

fn names(link: &Link, item: Handle) -> Vec<&'static str> {
    link.replica.item(item).unwrap().modules().iter().map(|module| module.name()).collect()
}

#[test]
fn a_module_goes_only_to_its_audience_and_follows_the_item_between_owners() {
    let (mut world, mut link, [pack, stall]) = market(|server| server);
    let rock = create(&mut world, "rock", 1, stall);
    set(&mut world, rock, Bait { code: 4711 });
    set(&mut world, rock, Memo { page: "dear diary".into() });
    link.settle(&mut world);
    assert!(names(&link, rock).is_empty() && !link.has_sent("Memo"));

    for (to, due) in [(pack, &["Memo"][..]), (stall, &[])] {
        world.transact(|tx| tx.move_to(rock, to)).unwrap();
        link.settle(&mut world);
        assert_eq!(names(&link, rock), due);
    }
    assert!(link.has_sent("dear diary") && !link.has_sent("Bait"));
}

#[test]
fn a_hidden_field_is_seen_as_its_default_at_any_depth_and_is_saved_whole() {
    let (mut world, mut link, [pack, stall]) = market(|server| server);
    let (rock, whole) = (create(&mut world, "rock", 1, stall), riddle("swordfish", "hunter2"));
    set(&mut world, rock, whole.clone());
    link.settle(&mut world);
    assert_eq!(link.replica.item(rock).unwrap().riddle(), Some(&riddle("", "????")));
    assert!(!link.has_sent("hunter2"));

    world.transact(|tx| tx.move_to(rock, pack)).unwrap();
    link.settle(&mut world);
    assert_eq!(link.replica.item(rock).unwrap().riddle(), Some(&riddle("", "hunter2")));
    assert!(!link.has_sent("swordfish"));
    assert_eq!(reloaded(&world, catalog()).0.item(rock).unwrap().riddle(), Some(&whole));
}

#[test]
fn a_field_with_both_options_needs_its_flag_and_its_audience() {
    let (mut world, mut link, containers) = market(|server| server);
    let prizes = containers.map(|container| {
        let rock = create(&mut world, "rock", 1, container);
        set(&mut world, rock, Riddle { is_solved: true, ..riddle("crown", "1234") });
        link.settle(&mut world);
        link.replica.item(rock).unwrap().riddle().unwrap().prize.clone()
    });
    assert_eq!(prizes, ["crown", ""]);
}

#[test]
fn no_unknown_key_is_sent_though_no_filter_names_its_module() {
    let (mut world, mut link, [pack, _]) = market(|server| server);
    let rock = create(&mut world, "rock", 1, pack);
    let list = r#"[{"StructName":"Curse","Data":{"power":1,"laterKey":1},"laterNote":2}]"#;
    set_modules(&mut world, rock, list);
    link.settle(&mut world);
    assert_eq!(link.replica.item(rock).unwrap().curse(), Some(&Curse { power: 1.0 }));
    assert!(!link.has_sent("later") && saved(&world).contains("laterKey"));
}

#[test]
fn a_filter_cannot_show_what_a_type_hides() {
    let (mut world, mut link, [pack, _]) = market(|server| {
        server.with_filter(|own: Bait, _| Some(own)).with_filter(|own: Riddle, _| Some(own))
    });
    let rock = create(&mut world, "rock", 1, pack);
    set(&mut world, rock, Bait { code: 4711 });
    set(&mut world, rock, riddle("swordfish", "1234"));
    link.settle(&mut world);
    assert!(names(&link, rock) == ["Riddle"] && !link.has_sent("swordfish"));
}

#[test]
fn a_filter_hides_numbers_and_tags_by_the_viewer_and_the_item() {
    let (mut world, mut link, [pack, stall]) = market(|server| {
        server
            .with_filter(|number: ItemNumber, viewer| {
                let is_known = viewer.item.has::<Curse>() || number.key != tag("Damage");
                is_known.then_some(number)
            })
            .with_filter(|own: ItemTag, viewer| {
                assert_eq!(viewer.owner, ANN);
                viewer.is_owner().then_some(own)
            })
    });
    let sword = create(&mut world, "sword", 1, stall);
    world.transact(|tx| tx.edit_item(sword, |item| Ok(item.add_tag(tag("Admin.Bait"))))).unwrap();
    link.settle(&mut world);
    assert!(link.has_sent("Speed") && !link.has_sent("Damage") && !link.has_sent("Admin"));

    set(&mut world, sword, Curse { power: 1.0 });
    link.settle(&mut world);
    assert!(link.has_sent("Damage") && !link.has_sent("Admin"));
    world.transact(|tx| tx.move_to(sword, pack)).unwrap();
    link.settle(&mut world);
    assert_eq!(link.replica.item(sword), world.item(sword));
}

#[test]
fn a_filtered_number_that_is_not_finite_stops_no_packet() {
    let (mut world, mut link, [pack, _]) = market(|server| {
        server.with_filter(|own: ItemNumber, _| Some(ItemNumber { value: f64::NAN, ..own }))
    });
    let sword = create(&mut world, "sword", 1, pack);
    link.settle(&mut world);
    assert_eq!(link.replica.item(sword).unwrap().numbers().count(), 0);
}

#[test]
fn the_filters_run_again_when_an_attribute_that_they_read_changes() {
    let (mut world, mut link, [pack, _]) = market(|server| {
        server.with_filter(|own: Curse, viewer| {
            (viewer.attribute(&tag("Wisdom")) > 9.0).then_some(own)
        })
    });
    let item = create(&mut world, "rock", 1, pack);
    set(&mut world, item, Curse { power: 1.0 });
    for (wisdom, seen) in [(1.0, 0), (10.0, 1), (2.0, 0)] {
        world.set_attribute(ANN, tag("Wisdom"), wisdom);
        link.settle(&mut world);
        assert_eq!(names(&link, item).len(), seen);
    }
    world.set_attribute(ANN, tag("Health"), 5.0);
    assert_eq!(link.server.packet(&world, link.client), None);
}

#[test]
fn refilter_shows_what_a_filter_now_lets_through() {
    let can_read = Arc::new(AtomicBool::new(false));
    let skill = can_read.clone();
    let (mut world, mut link, [pack, _]) = market(|server| {
        server.with_filter(move |own: Curse, _| skill.load(Relaxed).then_some(own))
    });
    let [item, _] = ["rock", "coin"].map(|kind| create(&mut world, kind, 1, pack));
    set(&mut world, item, Curse { power: 1.0 });
    link.settle(&mut world);
    let events = link.replica.event_queue();

    can_read.store(true, Relaxed);
    link.server.refilter(&world, link.client);
    link.settle(&mut world);
    assert_eq!(events.drain(), [Event::ModulesChanged { item }]);
    assert_eq!(names(&link, item), ["Curse"]);
}

macro_rules! modules {
    ($($name:ident $(($($option:tt)*))? { $($field:tt)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, StateModule)]
        $(#[item($($option)*)])?
        struct $name { $($field)* }
    )*};
}

modules! {
    Safe(visible = "server", version = 2, migrate(to = 2, split("a", "Slip"), split("b", "Label"))) {}
    Slip(version = 2, migrate(to = 2, split("c", "Stub"))) {}
    Stub {}
    Label(visible = "everyone") {}
    Casket(version = 2, migrate(to = 2, split("note", "Letter"))) {}
    Letter { text: String }
    Puzzle(version = 2, migrate(to = 2, split("hint", "Hint"))) { clues: Vec<Clue> }
    Hint {}
}

#[test]
fn a_part_of_a_module_with_secrets_is_not_sent_until_it_says_who_sees_it() {
    let seen = |serve: fn(Server) -> Server| {
        let (mut world, mut link, [pack, _]) = market(serve);
        let rock = create(&mut world, "rock", 1, pack);
        let old = r#"[{"StructName":"Casket","Data":{"schemaVersion":1,"note":{"text":"x"}}}]"#;
        set_modules(&mut world, rock, old);
        set(&mut world, rock, Slip {});
        set(&mut world, rock, Stub {});
        set(&mut world, rock, Label {});
        set(&mut world, rock, Hint {});
        link.settle(&mut world);
        BTreeSet::from_iter(names(&link, rock))
    };
    assert_eq!(seen(|server| server), ["Casket", "Label", "Letter"].into());
    assert_eq!(seen(|server| server.with_filter(|_: Casket, _| None)), ["Label"].into());
    let declared = |server: Server| {
        server.with_filter(|_: Casket, _| None).with_filter(|own: Letter, _| Some(own))
    };
    assert_eq!(seen(declared), ["Label", "Letter"].into());
}

#[derive(ItemData)]
enum Fail {
    PastLimit(Handle),
    WithReason,
}

#[derive(Debug, PartialEq, ItemData, thiserror::Error)]
#[error("Wrong.")]
struct Wrong(Clue);

impl Command for Fail {
    fn run(self, tx: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        match self {
            Fail::PastLimit(item) => tx.edit(item, |bait: &mut Bait| bait.code *= 10),
            Fail::WithReason => Err(Refusal::because(Wrong(clue("swordfish", false)))),
        }
    }
}

#[test]
fn a_refusal_quotes_no_hidden_value() {
    let (world, [pack]) = with([ContainerSpec::list(1)]);
    let mut world = world.with_extensions(extensions().command::<Fail>());
    let (rock, mut link) = (create(&mut world, "rock", 1, pack), Link::new(&mut world));
    set(&mut world, rock, Bait { code: 4711 });
    let local = world.transact(|tx| Fail::PastLimit(rock).run(tx, &Asker::local(ANN)));
    assert!(local.unwrap_err().to_string().contains("47110"));

    let [invalid, wrong] = [Fail::PastLimit(rock), Fail::WithReason]
        .map(|fail| link.ask(&mut world, Request::command(&fail).unwrap()).unwrap_err());
    assert!(matches!(invalid, Refusal::Invalid { .. }));
    assert_eq!(wrong.reason(), Some(Wrong(clue("", false))));
    assert!(!link.has_sent("4711") && !link.has_sent("swordfish"));
}

#[test]
fn the_filters_run_again_when_an_item_passes_between_two_other_owners() {
    let (mut world, mut link, [_, stall]) = market(|server| {
        server.with_filter(|own: ItemNumber, viewer| {
            (viewer.contents.owner_of(viewer.item.container()) == Some(BOB)).then_some(own)
        })
    });
    let other = world.add_container(ContainerSpec::list(4).owner(OwnerId::new(3))).unwrap();
    link.server.set_access(&world, link.client, other, Access::Look);
    let bag = create(&mut world, "bag", 1, stall);
    let sword = create(&mut world, "sword", 1, inside(bag));
    link.settle(&mut world);
    for (to, seen) in [(other, 0), (stall, 2)] {
        world.transact(|tx| tx.move_to(bag, to)).unwrap();
        link.settle(&mut world);
        assert_eq!(link.replica.item(sword).unwrap().numbers().count(), seen);
    }
}
