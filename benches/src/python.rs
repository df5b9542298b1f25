//! The Python package beside pydantic, on the example's payload.

use std::process::Command;
use std::time::Duration;

use item_model::Json;
use item_schema::{Contract, generate};
use tempfile::TempDir;

use crate::measure::{Table, Target, output, workspace};

pub fn run(table: &mut Table) {
    let folder = TempDir::new().unwrap();
    let mut build = Command::new("maturin");
    output(build.args(["build", "--release", "--out"]).arg(folder.path()).current_dir(workspace()));
    let wheel = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();
    output(Command::new("pip").args(["install", "--target"]).arg(folder.path()).arg(wheel));
    let contract = Contract::read(workspace().join("schemas")).unwrap();
    generate::python(&contract).write(&folder.path().join("game_items")).unwrap();

    let payload =
        std::fs::read_to_string(workspace().join("examples/remnant/payload.json")).unwrap();
    let mut python = Command::new("python3");
    python.arg(workspace().join("benches/python/read.py")).env("PYTHONPATH", folder.path());
    let times = output(python.arg(Json::parse(&payload).unwrap().to_string()));
    let times = <[&str; 2]>::from(times.trim().split_once(' ').unwrap());
    let [ours, peer] = times.map(|time| Duration::from_nanos(time.parse().unwrap()));
    let work = "Python: read a Remnant into typed classes";
    table.ratio(work, ours, ("pydantic's `model_validate_json`", peer), Target::AtMost(1.5));
}
