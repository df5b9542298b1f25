//! The conformance corpus in SQL.

use item_conformance::{Case, Folder, Run, Runtime, contracts, hex};
use item_schema::Contract;
use serde::Deserialize;

use super::rows;
use crate::tools::Database;

/// A row after the backfill.
#[derive(Deserialize)]
struct Row {
    /// `None` if `jsonb` refused the input.
    list: Option<String>,
    /// Its entries in `items_stuck`, where `None` stands for the list as a whole.
    stuck: Vec<Option<usize>>,
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_backfill_conforms() {
    let run = Run::new(Runtime::Sql);
    for folder in contracts() {
        let cases = run.cases(&folder.name);
        for (case, Row { list, stuck }) in cases.iter().zip(backfill(&folder, &cases)) {
            let stuck: Option<Vec<usize>> = stuck.into_iter().collect();
            let (list, stuck) = list.zip(stuck).unzip();
            run.stuck(case, stuck);
            if let Some(list) = list {
                run.output(case, &list);
            }
        }
    }
    run.finish();
}

fn backfill(folder: &Folder, cases: &[&Case]) -> Vec<Row> {
    let database = Database::new(&format!("conformance_{}", folder.name));
    database.store_hex(cases.iter().map(|case| hex(&case.input)));
    database.apply(&Contract::read(&folder.path).unwrap());
    database.query(
        "CREATE TABLE by_function AS
             SELECT handle, items_migrate_list(state_modules) FROM persistence_items;
         CALL items_migrate(20)",
    );
    let differing = "TABLE by_function EXCEPT TABLE persistence_items";
    assert_eq!(database.query(differing), "", "`items_migrate_list` differs from the backfill");
    assert_eq!(database.query("TABLE items_remaining"), "");

    let query = "WITH stuck AS MATERIALIZED (TABLE items_stuck)
                 SELECT state_modules::text AS list,
                     ARRAY(SELECT entry FROM stuck WHERE handle = item.handle ORDER BY 1) AS stuck
                 FROM persistence_items AS item ORDER BY handle";
    serde_json::from_value(rows(&database, query)).unwrap()
}
