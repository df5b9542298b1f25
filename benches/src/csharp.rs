//! The generated C# reader beside `JsonSerializer`, on the example's lists.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use item_model::Json;
use item_schema::{ClientKind, Contract, generate};
use tempfile::TempDir;

use crate::measure::{Table, Target, output, workspace};

/// Sorts keys as `jsonb` does, which puts `Data` before `StructName`.
fn as_stored(json: &Json) -> Json {
    match json {
        Json::Array(elements) => Json::array(elements.iter().map(as_stored)),
        Json::Object(members) => {
            let mut members: Vec<_> =
                members.iter().map(|(k, v)| (k.as_str(), as_stored(v))).collect();
            members.sort_by_key(|&(key, _)| (key.len(), key));
            Json::object(members)
        }
        scalar => scalar.clone(),
    }
}

pub fn run(table: &mut Table) {
    let parse = |text: &str| Json::parse(text).unwrap();
    let folder = workspace().join("examples/remnant");
    let example = |file: &str| parse(&std::fs::read_to_string(folder.join(file)).unwrap());
    let remnant = example("payload.json");
    let contract = Contract::read(workspace().join("schemas")).unwrap();
    let four = ["RemnantItemState", "CorruptedState", "FracturedState", "VeiledState"]
        .map(|name| parse(&contract.sample(name).unwrap()).elements()[0].clone());
    let from_unreal =
        remnant.to_string().replace("StructName", "structName").replace(r#""Data""#, r#""data""#);
    let lists = [
        ("C#: read a Remnant from Unreal, leniently", parse(&from_unreal)),
        ("C#: read a Remnant from jsonb", as_stored(&remnant)),
        ("C#: read a Remnant", remnant),
        ("C#: read four modules", Json::array(four)),
        ("C#: read a Relic and migrate it twice", example("relic-v1.json")),
    ];

    let reader = Reader::build(&workspace().join("schemas/generated/csharp"));
    let times = reader.times("read", &lists.each_ref().map(|(_, list)| list.to_string()));
    for ((work, _), [ours, plain]) in lists.iter().zip(times) {
        let most = if work.contains("migrate") { 3.0 } else { 2.0 };
        table.ratio(work, ours, ("JsonSerializer.Deserialize", plain), Target::AtMost(most));
    }
    clients(table, contract.migrate(lists[4].1.to_string()).unwrap().json());
}

/// Reads a stored Relic, serves it and merges the save, for a build of its version 1 and for one of its version 3.
fn clients(table: &mut Table, relic: &str) {
    let [old, current, generated] = [(); 3].map(|()| TempDir::new().unwrap());
    for file in std::fs::read_dir(workspace().join("schemas/modules/RelicState")).unwrap() {
        let file = file.unwrap();
        let is_first = file.file_name() == "v1.schema.json";
        for folder in [&current].into_iter().chain(is_first.then_some(&old)) {
            let folder = folder.path().join("modules/RelicState");
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
    }
    let contract = Contract::read(&current).unwrap();
    contract
        .add_client("old", ClientKind::Unreal, old.path().to_str())
        .and_then(|()| contract.add_client("current", ClientKind::Unreal, None))
        .unwrap();
    let files = generate::csharp(&Contract::read(&current).unwrap(), "Game.Items").unwrap();
    files.write(generated.path()).unwrap();

    let times = Reader::build(generated.path()).times("clients", &[relic.to_owned()]);
    let rows = [("two versions old", 10.0), ("that is current", 4.0)];
    let rows = rows.into_iter().flat_map(|row| ["no edit", "an edit"].map(|edit| (row, edit)));
    for (((client, most), edit), [ours, plain]) in rows.zip(times) {
        let work = format!("C#: out and back for a client {client}, with {edit}");
        table.ratio(&work, ours, ("JsonSerializer.Deserialize", plain), Target::AtMost(most));
    }
}

/// The program in `benches/csharp`.
pub struct Reader(TempDir);

impl Reader {
    pub fn build(generated: &Path) -> Reader {
        let (folder, mut build) = (TempDir::new().unwrap(), Command::new("dotnet"));
        build.args(["build", "--configuration", "Release", "--disable-build-servers"]);
        build
            .arg(workspace().join("benches/csharp"))
            .arg(format!("-p:Generated={}", generated.display()));
        output(
            build
                .arg("--artifacts-path")
                .arg(folder.path())
                .arg("--output")
                .arg(folder.path().join("out")),
        );
        Reader(folder)
    }

    /// For each list, our time and the peer's.
    pub fn times(&self, work: &str, lists: &[String]) -> Vec<[Duration; 2]> {
        let times = output(
            Command::new("dotnet").arg(self.0.path().join("out/Reader.dll")).arg(work).args(lists),
        );
        let pairs = times.lines().map(|line| <[&str; 2]>::from(line.split_once(' ').unwrap()));
        pairs.map(|pair| pair.map(|time| Duration::from_nanos(time.parse().unwrap()))).collect()
    }
}
