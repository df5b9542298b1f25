//! Runs the other languages' programs.

use std::io::{Seek, Write};
use std::process::Command;

use item_conformance::{Allowance, Runtime};
use item_core::{Registry, StateModules};
use item_schema::generate::{self, Table};
use item_schema::{Contract, Finding, Validator};

/// The standard output of a program that must succeed.
pub fn run(command: &mut Command, input: &str) -> String {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    let output =
        command.stdin(stdin).output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let (out, errors) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed:\n{errors}\n{out:.3000}");
    out.into_owned()
}

/// The readers' modes, as their harnesses name them. Strict comes last.
pub const MODES: [&str; 4] = ["Open,Lenient", "Lenient", "Open", "Strict"];

pub fn validator_in(contract: &Contract, mode: &str) -> Validator {
    Validator::new(contract).open(mode.contains("Open")).lenient(mode.contains("Lenient"))
}

/// Whether a lenient reader has respelled an entry that the game keeps as it came, since a foreign type refuses it.
pub fn respells_what_is_held(mode: &str, registry: &Registry, list: &[u8]) -> bool {
    let refusal = Allowance::named("foreign-type-may-refuse", Runtime::Loader);
    let modules = StateModules::from_json_with(registry, list).unwrap();
    mode.contains("Lenient")
        && modules.held().any(|held| refusal.excuses_text(&format!("{held:#}")))
}

/// Open mode lets two spellings of a key pass. In an entry with another fault the validator lists
/// them, and then no repeat in the set around them, which a reader reports.
pub fn may_hide_a_repeat(finding: &Finding) -> bool {
    finding.expected() == "one spelling of the key" && finding.path().contains('[')
}

/// The files of `items gen sql`, one after the other.
pub fn script(contract: &Contract, table: &Table) -> String {
    generate::sql(contract, table).unwrap().files().map(|(_, text)| text).collect()
}

/// A schema of its own in the database that `DATABASE_URL` names.
pub struct Database {
    pub schema: String,
}

impl Database {
    pub fn new(name: &str) -> Database {
        let database = Database { schema: format!("item_test_{}_{name}", std::process::id()) };
        database.query(&format!("CREATE SCHEMA {}", database.schema));
        database
    }

    pub fn psql(&self) -> Command {
        let mut psql = Command::new("psql");
        psql.args(["-XAtq", "-v", "ON_ERROR_STOP=1"])
            .arg(std::env::var("DATABASE_URL").expect("DATABASE_URL"));
        psql.env("PGOPTIONS", format!("-c search_path={}", self.schema))
            .env("PGCLIENTENCODING", "UTF8");
        psql
    }

    pub fn query(&self, sql: &str) -> String {
        run(&mut self.psql(), sql).trim_end().to_owned()
    }

    /// Makes the table of items, with these lists under handles from 1.
    pub fn store(&self, lists: &[String]) {
        let rows: String =
            lists.iter().map(|list| list.replace('\\', "\\\\").replace('\n', " ") + "\n").collect();
        self.query(&format!(
            "CREATE TABLE persistence_items (handle bigserial PRIMARY KEY, state_modules jsonb);
             COPY persistence_items (state_modules) FROM stdin;\n{rows}\\.\n"
        ));
    }

    /// As `store`, from the hex of any bytes. What `jsonb` refuses is stored as NULL.
    pub fn store_hex(&self, inputs: impl Iterator<Item = String>) {
        let inputs: String = inputs.map(|hex| hex + "\n").collect();
        self.query(&format!(
            "CREATE TABLE inputs (handle bigserial, hex text);
             COPY inputs (hex) FROM stdin;\n{inputs}\\.
             CREATE FUNCTION parse(hex text) RETURNS jsonb LANGUAGE plpgsql AS $$
             BEGIN
                 RETURN convert_from(decode(hex, 'hex'), 'UTF8')::jsonb;
             EXCEPTION WHEN data_exception THEN
                 RETURN NULL;
             END $$;
             CREATE TABLE persistence_items (handle bigint PRIMARY KEY, state_modules jsonb);
             INSERT INTO persistence_items SELECT handle, parse(hex) FROM inputs"
        ));
    }

    /// Applies what `items gen sql` gives for the table that `store` has made.
    pub fn apply(&self, contract: &Contract) {
        self.query(&script(contract, &Table::default()));
    }

    /// The lists in the order of their handles. A SQL NULL is `NULL`.
    pub fn lists(&self) -> Vec<String> {
        let rows = self.query(
            "SELECT coalesce(state_modules::text, 'NULL') FROM persistence_items ORDER BY handle",
        );
        rows.lines().map(str::to_owned).collect()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let _ = self.psql().args(["-c", &format!("DROP SCHEMA {} CASCADE", self.schema)]).output();
    }
}
