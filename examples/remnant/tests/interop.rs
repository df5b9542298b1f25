//! The program on the database that `DATABASE_URL` names.

use std::process::Command;

use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};

const REMNANTS: &str = "
    SELECT count(*), state_modules #>> '{0,Data,activeDesire,progress}' AS progress
    FROM persistence_items WHERE definition = 'ember_blade' GROUP BY progress ORDER BY progress";

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_blade_is_saved_found_and_sold_as_often_as_the_program_is_run() {
    let url = std::env::var("DATABASE_URL").expect("DATABASE_URL must name a PostgreSQL database");
    let schema = format!("remnant_{}", std::process::id());
    let mut database = PgConnection::connect(&url).await.unwrap();
    let create = format!("CREATE SCHEMA {schema}; SET search_path = {schema}");
    database.execute(AssertSqlSafe(create)).await.unwrap();

    let runs = [(); 2].map(|()| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_remnant"));
        program.args(["--database", &url]).env("PGOPTIONS", format!("-c search_path={schema}"));
        program.output().unwrap()
    });
    let stored = sqlx::query_as::<_, (i64, String)>(REMNANTS).fetch_all(&mut database).await;
    database.execute(AssertSqlSafe(format!("DROP SCHEMA {schema} CASCADE"))).await.unwrap();

    for run in runs {
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        let told = String::from_utf8(run.stdout).unwrap();
        for line in [
            "Loaded on another server: Ember Blade, Awakened, 3 of 3",
            "A query for awakened Remnants finds the hero.",
            "refused: An awakened Remnant's desire must be at its target.",
            "The merchant has: Ember Blade, Awakened, 3 of 3",
            "The first server still has the blade, and cannot save it",
            "It has loaded the hero again, with 220 arrows.",
        ] {
            assert!(told.contains(line), "no {line:?} in:\n{told}");
        }
    }
    // Each run leaves one forgery and one true blade.
    assert_eq!(stored.unwrap(), [(2, "0".to_owned()), (2, "3".to_owned())]);
}
