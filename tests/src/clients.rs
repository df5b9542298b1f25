//! Rust's side of the cases about clients.

use item_conformance::clients::{Answer, Exchange};
use item_schema::{Client, ClientSave, Contract};

/// The contract of the corpus that has clients.
pub fn contract() -> Contract {
    Contract::read(concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/contracts/clients")).unwrap()
}

/// Holds a runtime to the corpus.
pub fn conform(run: impl FnOnce(&[Exchange]) -> Vec<Answer>) {
    let contract = contract();
    item_conformance::clients::conform(
        |list| contract.migrate(list).unwrap().json().to_owned(),
        run,
    );
}

pub fn answer(client: &Client, Exchange { stored, sent, incoming, .. }: &Exchange) -> Answer {
    let served = client.serve(stored).unwrap().json().to_owned();
    let sent = sent.as_ref().unwrap_or(&served);
    let merged = client
        .merge(stored, ClientSave { sent, incoming: incoming.as_ref().unwrap_or(sent) })
        .unwrap();
    let findings = merged.findings().iter().map(|finding| {
        let place = if finding.path().is_empty() { "" } else { " at " };
        format!(
            "{} {}{place}{}",
            finding.module().unwrap_or_default(),
            finding.rule(),
            finding.path()
        )
    });
    let (findings, is_changed) = (findings.collect(), merged.is_changed());
    Answer { merged: merged.json().to_owned(), served, is_changed, findings }
}

/// One line of JSON for each exchange.
pub fn lines(exchanges: &[Exchange]) -> String {
    Vec::from_iter(exchanges.iter().map(|one| serde_json::to_string(one).unwrap())).join("\n")
}

/// The answer on each line.
pub fn answers(output: &str) -> Vec<Answer> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
