//! What a change does to the client builds that the contract supports.

use std::collections::{BTreeMap, HashSet};

use item_model::{Json, Operation, Role};

use super::flow::{Case, Inputs};
use super::rule::Rule;
use super::transition::Transition;
use super::{evaluate, fit, going_down, leaves};
use crate::Contract;
use crate::contract::{History, Known};
use crate::finding::Finding;
use crate::sample::Sampler;
use crate::view::View;

const TRIALS: u64 = 128;

/// A finding for each build that can save a value which its version no longer allows.
pub(super) fn unreadable_saves(contract: &Contract) -> Vec<Finding> {
    let known = contract.builds.iter().flat_map(|build| {
        contract.known_to(build).map(move |(known, history)| (&build.name, known, history))
    });
    let found = known.filter_map(|(client, known, history)| {
        let new = history.versions.get(&known.version).filter(|layout| !known.is(layout))?;
        let within = Transition::within(contract, &known.name, known.version, &known.layout);
        let transition = Transition { new, inputs: Inputs::Usual, ..within };
        let change = transition.change(transition.incompatibilities().first()?);
        let message = format!(
            "the client {client} saves version {} as it was recorded, and {}; restore that version, or remove the client",
            known.version, change.message
        );
        let Finding { path, proof, .. } = change;
        Some(Finding { path, proof, ..Rule::ClientBroken.finding(&history.name, message) })
    });
    found.collect()
}

/// A warning for each reason, new since the release, for which builds are not sent an entry, and for each secret that they now are.
pub(super) fn hidden_entries(contract: &Contract, released: &Contract) -> Vec<Finding> {
    let mut warnings = Vec::new();
    for history in contract.live(Role::Module) {
        // Builds that know the same of a module have the same reasons.
        let mut groups: Vec<(Option<&Known>, Vec<&str>)> = Vec::new();
        for build in &contract.builds {
            let own = contract.known_to(build).find(|(_, own)| own.name == history.name);
            let known = own.map(|(known, _)| known);
            let joins = |(known, parent): (&Known, &History)| {
                let parts =
                    parent.lineage().parts_after(known.version, &|name| contract.lineage(name));
                parts.contains(&&*history.name)
            };
            match groups.iter_mut().find(|(other, _)| *other == known) {
                _ if known.is_none() && contract.known_to(build).any(joins) => {}
                Some((_, names)) => names.push(&build.name),
                None => groups.push((known, vec![&build.name])),
            }
        }
        let old = history.names().find_map(|name| released.module(name).ok());
        if old.is_some_and(|old| old.is_restricted) && !history.is_restricted {
            let message = "this module is no longer restricted, so clients will be sent what its stored entries hold";
            warnings.push(Rule::SecretShown.finding(&history.name, message));
        }
        for (known, names) in groups {
            let reasons = match known {
                None if old.is_none() => {
                    BTreeMap::from([(String::new(), Reason::new("it is new"))])
                }
                None if history.is_restricted && old.is_some_and(|old| !old.is_restricted) => {
                    BTreeMap::from([(String::new(), Reason::new("it is now restricted"))])
                }
                None => continue,
                Some(known) => {
                    new_reasons(contract, history, old.map(|old| (released, old)), known)
                }
            };
            let clients =
                format!("client{} {}", if names.len() > 1 { "s" } else { "" }, names.join(", "));
            warnings.extend(reasons.into_values().map(|Reason { path, cause, proof }| {
                let message = format!("an entry will be hidden from the {clients}, since {cause}");
                Finding { path, proof, ..Rule::HiddenFromClient.finding(&history.name, message) }
            }));
        }
    }
    warnings
}

struct Reason {
    path: String,
    cause: String,
    proof: Option<String>,
}

impl Reason {
    fn new(cause: impl Into<String>) -> Reason {
        Reason { path: String::new(), cause: cause.into(), proof: None }
    }
}

fn new_reasons(
    contract: &Contract,
    history: &History,
    old: Option<(&Contract, &History)>,
    known: &Known,
) -> BTreeMap<String, Reason> {
    let view = View::new(contract, history, known);
    let old = old.filter(|(_, old)| old.latest().0 >= known.version);
    let old = old.map(|(released, old)| View::new(released, old, known));
    if old
        .as_ref()
        .is_some_and(|old| old.way.whole == view.way.whole && old.way.up.len() == view.way.up.len())
    {
        return BTreeMap::new();
    }
    let (mut now, before) = (reasons(contract, &view), old.map(|old| reasons(contract, &old)));
    now.retain(|key, _| before.as_ref().is_none_or(|before| !before.contains_key(key)));
    now
}

/// Why the view can hide an entry. Shapes tell that for all but the values that a step computes, which are sampled.
fn reasons(contract: &Contract, view: &View) -> BTreeMap<String, Reason> {
    let way = &view.way;
    if let Some(obstacle) = &way.obstacle {
        return BTreeMap::from([(obstacle.clone(), Reason::new(obstacle))]);
    }
    let samples =
        (0..TRIALS).filter_map(|seed| Sampler::random(&way.whole, seed).value(&way.whole.root));
    let hidden = samples.filter(|whole| leaves::admits(&way.whole, &way.whole.root, whole));
    let hidden =
        hidden.filter_map(|whole| Some((view.show(&view.split(whole.clone())).err()?, whole)));
    let proof = |whole: Json| Some(going_down::payload(contract, &view.members[0], way, whole));
    if way.down.iter().any(|one| matches!(one, Operation::Compute { .. } | Operation::Call { .. }))
    {
        let mut places = HashSet::new();
        let place = |cause: &str| cause.split([':', '[']).next().unwrap_or_default().to_owned();
        let firsts = hidden.filter(|(cause, _)| places.insert(place(cause)));
        let reason = |(cause, whole): (String, Json)| {
            (
                place(&cause),
                Reason { proof: proof(whole), ..Reason::new(format!("for them {cause}")) },
            )
        };
        return firsts.map(reason).collect();
    }
    let mut flow = Case::root(&way.whole);
    way.fill
        .iter()
        .chain(&way.down)
        .for_each(|one| drop(evaluate::evaluate(&way.whole, one, "", &mut flow)));
    let found = fit::incompatibilities(&way.whole, &flow, &way.layout, Inputs::Usual).into_iter();
    let reasons = found.filter_map(|one| {
        let cause = match one.rule {
            Rule::VariantRemoved => "they lack a variant",
            Rule::LengthNarrowed => "they allow fewer lengths",
            Rule::KeyRequired => "they require this key; a removed one needs `restore`",
            Rule::TypeChanged | Rule::SetRepeats | Rule::PatternChanged | Rule::ForeignChanged => {
                "their type is narrower"
            }
            _ => return None,
        };
        Some((
            format!("{} {}", one.at, one.message),
            Reason { path: one.at.to_string(), ..Reason::new(cause) },
        ))
    });
    reasons.collect()
}
