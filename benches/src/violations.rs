//! The view `items_violations` with the ten rules of `rules.toml`, beside the same rules written by hand.

use std::process::Command;

use item_schema::{Contract, generate};

use crate::measure::{Table, Target, output, race, workspace};
use crate::rules::remnant;
use crate::sql::Database;

const ROWS: usize = 20_000;

/// It takes each entry for valid, current and canonical.
const BY_HAND: &str = r#"SELECT handle, rule
    FROM persistence_items,
        jsonb_path_query(state_modules, '$[*] ? (@.StructName == "RemnantItemState").Data') AS data,
        LATERAL (VALUES
            ('earned-awakening', data ->> 'state' <> 'Awakened' OR data #> '{activeDesire,progress}' = data #> '{activeDesire,target}'),
            ('within-target', data #> '{activeDesire,progress}' <= data #> '{activeDesire,target}'),
            ('modest-target', (data #> '{activeDesire,target}')::bigint * 2 < 10000),
            ('few-echoes', jsonb_array_length(data -> 'echoMods') <= 6),
            ('active-is-revealed', NOT data @? '$.echoMods[*] ? (@.bIsActive == true && @.bIsRevealed == false)'),
            ('no-top-tier', NOT data @? '$.echoMods[*].rolledModifier ? (@.tier > 8 && @.value > 100)'),
            ('known-task', starts_with(lower(data #>> '{activeDesire,taskTag,tagName}'), 'desire.')),
            ('open-era', lower(data #>> '{era,tagName}') NOT IN ('era.test', 'era.unreleased')),
            ('shipped-pool', starts_with(data ->> 'poolRef', '/Game/')),
            ('no-corrupted-remnant', NOT state_modules @> '[{"StructName": "CorruptedState"}]')
        ) AS rules (rule, holds)
    WHERE NOT holds ORDER BY 1, 2"#;

pub fn run(table: &mut Table) {
    let (folder, database) = (tempfile::tempdir().unwrap(), Database::new());
    let schemas = folder.path().join("schemas");
    output(Command::new("cp").arg("-R").arg(workspace().join("schemas")).arg(&schemas));
    std::fs::write(schemas.join("rules.toml"), include_str!("../rules.toml")).unwrap();
    // One row in a hundred breaks two rules.
    database.query(&format!(
        "CREATE TABLE persistence_items (handle bigint PRIMARY KEY, state_modules jsonb);
        INSERT INTO persistence_items
        SELECT n, jsonb_set('{}', '{{0,Data,activeDesire,progress}}', to_jsonb(15 + (n % 100 = 0)::integer))
        FROM generate_series(1, {ROWS}) AS n;
        ANALYZE persistence_items",
        remnant()
    ));
    let contract = Contract::read(&schemas).unwrap();
    database.apply(&generate::sql(&contract, &generate::Table::default()).unwrap());

    let find = |query: &str| {
        let found = database.query(&format!("SET max_parallel_workers_per_gather = 0; {query}"));
        assert_eq!(found.lines().count(), ROWS / 50);
    };
    let view = "SELECT handle, rule FROM items_violations ORDER BY 1, 2";
    let [ours, theirs] = race(3, [&mut || find(view), &mut || find(BY_HAND)]);
    let work = format!("`items_violations` with ten rules, on {ROWS} rows");
    table.ratio(&work, ours, ("written by hand", theirs), Target::AtMost(5.0));
}
