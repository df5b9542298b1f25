//! `examples/backend`, given what the game saves and what a cheat would send.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use item_core::StateModules;
use item_schema::{Contract, generate};
use remnant::veiled::VeiledState;
use serde_json::{Value, json};

use crate::dotnet::{Program, folder};
use crate::tools::Database;

const REMNANT: &str = include_str!("../../examples/remnant/payload.json");
const RELIC_V1: &str = include_str!("../../examples/remnant/relic-v1.json");

static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| Program::build("../examples/backend/Backend.csproj", &[]));

/// The service, on a free port of the loopback interface.
pub struct Backend {
    process: Child,
    port: u16,
}

impl Backend {
    fn start() -> Backend {
        Backend::of(&mut PROGRAM.command())
    }

    /// The example on the C# of another contract. Each `name` is built apart.
    pub fn built_on(name: &str, contract: &Contract) -> Program {
        let (project, generated) =
            (folder(&format!("{name}-source")), folder(&format!("{name}-generated")));
        generate::csharp(contract, "Game.Items").unwrap().write(&generated).unwrap();
        fs::create_dir_all(&project).unwrap();
        let example =
            fs::read_dir("../examples/backend").unwrap().map(|entry| entry.unwrap().path());
        for file in example.filter(|path| path.is_file()) {
            let own = file.file_name().unwrap().to_str().unwrap();
            fs::copy(&file, project.join(own.replace("Backend", name))).unwrap();
        }
        let generated = format!("-p:Generated={}", generated.display());
        Program::build(project.join(format!("{name}.csproj")).to_str().unwrap(), &[&generated])
    }

    /// With its rows in the table of a database.
    pub fn on(program: &Program, database: &Database) -> Backend {
        let mut command = program.command();
        command.arg("--database").arg(std::env::var("DATABASE_URL").unwrap());
        Backend::of(command.env("PGOPTIONS", format!("-c search_path={}", database.schema)))
    }

    fn of(command: &mut Command) -> Backend {
        let process = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut backend = Backend { process, port: 0 };
        let mut log = BufReader::new(backend.process.stdout.as_mut().unwrap()).lines();
        let port =
            log.find_map(|line| line.unwrap().split_once("http://127.0.0.1:")?.1.parse().ok());
        backend.port = port.expect("the service says where it listens");
        backend
    }

    pub fn post(&self, path: &str, body: &str) -> (u16, Value) {
        self.request("POST", path, body)
    }

    pub fn request(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        // An answer to HTTP/1.0 comes in one piece, and ends with the connection.
        write!(stream, "{method} {path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn load(json: &str) -> StateModules {
    StateModules::from_json(json).unwrap()
}

/// An awakened, veiled Remnant, as the game saves it.
fn saved() -> String {
    let mut modules = load(REMNANT);
    modules.add_default::<VeiledState>().unwrap();
    modules.to_json().unwrap()
}

/// The entry and the path of each flag.
fn flags(answer: &Value) -> Value {
    answer["flags"]
        .as_array()
        .unwrap()
        .iter()
        .map(|flag| json!([flag["entry"], flag["path"]]))
        .collect()
}

#[test]
#[ignore = "needs .NET"]
fn what_the_game_saves_is_accepted_and_comes_back_equal() {
    let backend = Backend::start();
    let sealed =
        saved().replace("Awakened", "Sealed").replace(r#""progress":15"#, r#""progress":3"#);
    for json in [&saved(), &sealed, RELIC_V1, "[]"] {
        for path in ["/items/1/save", "/items/1/trade"] {
            let (status, answer) = backend.post(path, json);
            assert_eq!((status, flags(&answer)), (200, json!([])), "{answer}");
            assert_eq!(load(answer["modules"].as_str().unwrap()), load(json));
        }
    }
}

#[test]
#[ignore = "needs .NET"]
fn a_save_keeps_a_bad_entry_and_flags_it() {
    let backend = Backend::start();
    let future = r#"{"StructName":"FutureState","Data":{"n":1e999}}"#;
    let json =
        saved().replace(r#""tier":2"#, r#""tier":99"#).replacen('[', &format!("[{future},"), 1);
    let (status, answer) = backend.post("/items/1/save", &json);
    assert_eq!((status, flags(&answer)), (200, json!([[1, "echoMods[0].rolledModifier.tier"]])));
    assert_eq!(load(answer["modules"].as_str().unwrap()).to_json().unwrap(), json);

    assert_eq!(backend.post("/items/1/save", &json[1..]).0, 400);
}

#[test]
#[ignore = "needs .NET"]
fn a_trade_refuses_cheats() {
    let (backend, honest) = (Backend::start(), saved());
    for unearned in [r#""progress":3"#, r#""progress":15,"progress":3.0"#] {
        let (status, answer) =
            backend.post("/items/1/trade", &honest.replace(r#""progress":15"#, unearned));
        let message = "An awakened Remnant's desire must be at its target.";
        let violations = json!([{"rule": "earned-awakening", "message": message}]);
        assert_eq!((status, answer), (422, json!({"flags": [], "violations": violations})));
    }
    for (old, new, entry, path) in [
        (r#""progress":15"#, r#""progress":"15""#, 0, "activeDesire.progress"),
        (r#""tier":2"#, r#""tier":99"#, 0, "echoMods[0].rolledModifier.tier"),
        (r#""Awakened""#, r#""awakened""#, 0, "state"),
        (r#""state":"#, r#""gold":9,"state":"#, 0, "gold"),
        ("RemnantItemState", "remnantitemstate", 0, "StructName"),
        ("VeiledState", "RemnantItemState", 1, "StructName"),
        (r#""schemaVersion":1,"state""#, r#""schemaVersion":2,"state""#, 0, "schemaVersion"),
    ] {
        let (status, answer) = backend.post("/items/1/trade", &honest.replace(old, new));
        assert_eq!((status, flags(&answer)), (422, json!([[entry, path]])), "{new}");
    }
}

#[test]
#[ignore = "needs .NET"]
fn a_trade_is_held_to_the_item_as_it_was_stored() {
    let backend = Backend::start();
    let corrupted = Contract::read("../schemas").unwrap().sample("CorruptedState").unwrap();
    assert_eq!(backend.post("/items/1/save", &corrupted).0, 200);
    let (status, answer) = backend.post("/items/1/trade", "[]");
    assert_eq!((status, &answer["violations"][0]["rule"]), (422, &json!("corruption-is-final")));
    assert_eq!(backend.post("/items/1/trade", &corrupted).0, 200);
    assert_eq!(backend.post("/items/2/trade", "[]").0, 200);
}
