//! Unreal headers, in and out.

mod defaults;
mod forms;
mod history;

use std::fs;
use std::path::Path;

use item_model::Json;
use item_schema::generate::{self, Header};
use item_schema::import::{Role, Structs, import_headers};
use item_schema::{Contract, Error, Validator};
use item_tests::{CONTRACT, list_of, tree};
use tempfile::TempDir;

const KIT: &str = include_str!("../headers/Kit.h");
const BASE: &str = "USTRUCT() struct FModuleBase { UPROPERTY() int32 SchemaVersion = 1; };\n";

/// A folder with a header and a schema folder.
struct Project(TempDir);

impl Project {
    fn new() -> Project {
        Project(TempDir::new().unwrap())
    }

    /// The notices without the folder's path, and then what no migration covers.
    fn import(&self, header: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
        let folder = self.0.path();
        fs::write(folder.join("A.h"), header).unwrap();
        let inner = |text: String| text.replace(&format!("{}/", folder.display()), "");
        let imported = import_headers(
            folder,
            Structs::DerivedFrom("FModuleBase"),
            Role::Module,
            &folder.join("schemas"),
        );
        let imported = imported.map_err(|error| inner(error.to_string()))?;
        imported.write().unwrap();
        let notices = imported.adjustments().iter().map(|notice| inner(notice.to_string()));
        Ok(notices.chain(imported.uncovered().changes().iter().map(ToString::to_string)).collect())
    }

    fn contract(&self) -> Contract {
        Contract::read(self.0.path().join("schemas")).unwrap()
    }

    fn schema(&self, path: &str) -> Json {
        tree(
            &fs::read_to_string(self.0.path().join(format!("schemas/modules/{path}.schema.json")))
                .unwrap(),
        )
    }
}

/// The module `M`, with its members from line 3.
fn module(members: &str) -> String {
    format!("{BASE}USTRUCT() struct FM : FModuleBase {{\n{members}\n}};\n")
}

fn at<'a>(json: &'a Json, path: &str) -> &'a Json {
    path.split('/').fold(json, |json, key| json.get(key).unwrap_or(&Json::Null))
}

fn header_of(contract: &Contract, except: &[String]) -> Result<String, Error> {
    let header = Header { api: Some("GAME_API"), base: Some("FModuleBase"), include: None, except };
    Ok(generate::unreal(contract, &header)?.files().map(|(_, text)| text).collect())
}

#[test]
fn initializers_are_defaults_clamps_are_bounds_and_comments_are_docs() {
    let project = Project::new();
    assert_eq!(project.import(KIT).unwrap(), [""; 0]);
    let schema = project.schema("Kit/v1");
    let defaults = tree(
        r#"{"rank": 10, "reach": {"x": 1.5, "y": 2}, "owner": "No \"one\"\né", "bBound": true, "itemId": 65535,
        "debt": -9223372036854775808, "chance": 0.1, "scale": -0.001, "grip": "Double", "metal": "None", "slot": "None",
        "title": "A kit", "guid": "000000010000000200000003FFFFFFFF", "made": "2026-01-31T00:00:00Z",
        "cooldown": "-00000000.00:01:30.000000000", "asset": "Kit:Basic", "tag": {"tagName": "None"},
        "tags": {"gameplayTags": []}, "dye": {"r": 1, "g": 2, "b": 3, "a": 255}, "glow": {"r": 1, "g": 0, "b": 0, "a": 1},
        "size": {"x": 2, "y": -1}, "turn": {"pitch": 0, "yaw": 0, "roll": 0}, "offset": {"x": 2, "y": 2, "z": 2},
        "pose": {"rotation": {"x": 0, "y": 0, "z": 0, "w": 1}, "translation": {"x": 0, "y": 0, "z": 0}, "scale3D": {"x": 1, "y": 1, "z": 1}},
        "icon": "None", "actor": "None", "handle": {"wear": 3, "maker": ""}, "parts": [], "charges": [1, 2], "names": ["A", "b"],
        "stats": {"Stat.Luck": 1}, "hints": {}, "sounds": {}, "uses": null, "motto": null, "price": 1.5, "votes": {}, "marks": null,
        "rate": 1, "aim": {"x": 0, "y": 0, "z": 0}, "row": {"dataTable": "None", "rowName": "None"}}"#,
    );
    let properties = at(&schema, "properties").members().iter();
    assert_eq!(
        Json::object(
            properties.filter_map(|(key, own)| Some((key.as_str(), own.get("default")?.clone())))
        ),
        defaults
    );
    let required = r#"["schemaVersion", "seed", "spin", "giver", "parent", "CODE", "level"]"#;
    for (path, expected) in [
        ("required", required),
        ("description", r#""A kit.\n\nIt has one of each.""#),
        ("properties/rank/minimum", "-1"),
        ("properties/rank/maximum", "10"),
        ("properties/chance/maximum", "0.1"),
        (
            "definitions/Grip/definitions",
            r#"{"Single": {"description": "One hand."}, "Double": {"description": "Both hands."}}"#,
        ),
        (
            "definitions/Metal/definitions",
            r#"{"None": {"const": 0}, "Iron": {"const": 1}, "Gold": {"description": "Soft.", "const": 16}}"#,
        ),
    ] {
        assert_eq!(*at(&schema, path), tree(expected), "{path}");
    }
    assert_eq!(schema, tree(include_str!("../round_trip/by_hand/modules/Kit/v1.schema.json")));
}

#[test]
fn a_header_gives_the_same_contract_however_it_is_saved() {
    let utf16: Vec<u8> =
        format!("\u{FEFF}{KIT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let schemas = [
        KIT.into(),
        format!("\u{FEFF}{}", KIT.replace('\n', "\r\n")).into_bytes(),
        KIT.replace('\n', "\r").into_bytes(),
        utf16,
    ]
    .map(|bytes: Vec<u8>| {
        let project = Project::new();
        assert_eq!(project.import(bytes).unwrap(), [""; 0]);
        project.schema("Kit/v1")
    });
    assert!(schemas.iter().all(|schema| *schema == schemas[0]));
}

#[test]
fn nothing_is_left_out_or_loosened_in_silence() {
    for (members, notice) in [
        ("UPROPERTY() FInstancedStruct A;", "raw A.h:3: FInstancedStruct can hold any struct"),
        ("UPROPERTY() TArray<FGeometry> A;", "raw A.h:3: FGeometry is not in these headers"),
        ("UPROPERTY(Instanced) TArray<TObjectPtr<UObject>> A;", "raw A.h:3: A holds whole objects"),
        ("UPROPERTY(Transient) int32 A;", "skipped A.h:3: A is transient"),
        ("UPROPERTY() int32 A_DEPRECATED;", "skipped A.h:3: A_DEPRECATED is deprecated"),
        (
            "static int32 S; TArray<int32> A = Make(1); void F();",
            "skipped A.h:3: A is no UPROPERTY",
        ),
        (
            "#if WITH_EDITORONLY_DATA\nUPROPERTY() int32 A = 1;\n#endif",
            "loosened A.h:4: A is inside an #if",
        ),
        ("UPROPERTY() FGuid A = FGuid::NewGuid();", "tightened A.h:3: A has no default"),
        ("UPROPERTY() uint8 A = 256;", "tightened A.h:3: A has no default"),
        (
            "UPROPERTY(meta=(ClampMin=0)) int32 A = -1;",
            r#"loosened A.h:3: ClampMin="0" is not kept"#,
        ),
        ("UPROPERTY() TMap<FIntPoint, bool> A;", "loosened A.h:3: a key can be any string"),
        ("UPROPERTY() uint64 A;", "loosened A.h:3: a uint64 has the range of an int64"),
        (
            r#"UPROPERTY(meta=(ItemPattern="^a")) TSet<FString> A;"#,
            "loosened A.h:3: A can have strings that differ only in case",
        ),
        ("UPROPERTY() bool A[COUNT];", "loosened A.h:3: A can have any length"),
    ] {
        let notices = Project::new().import(module(members)).unwrap();
        assert!(notices.len() == 1 && notices[0].starts_with(notice), "{members}\n{notices:?}");
    }
    let traits = "template<> struct TStructOpsTypeTraits<FOwn> : TStructOpsTypeTraitsBase2<FOwn> { enum { WithExportTextItem = true }; };";
    let notices = Project::new()
        .import(module("UPROPERTY() FOwn A;") + "USTRUCT() struct FOwn {};" + traits)
        .unwrap();
    assert_eq!(notices, ["raw A.h:3: FOwn exports a text of its own; it is raw JSON"]);
}

#[test]
fn what_is_not_compiled_or_not_code_is_passed_over() {
    let members = "#if 0\nUPROPERTY() it's broken;\n#else\nUPROPERTY() bool bA;\n#endif\n// UPROPERTY() bool bB;\n\
        void F() { Log(R\"x(}\" UPROPERTY() )x\", \"/*\"); }\n#define MORE \\\n UPROPERTY() bool bC;\nUPROPERTY() TEnumAsByte<EOld::Type> D;";
    let old = "UENUM() namespace EOld { enum Type : int { First, Second }; }";
    let project = Project::new();
    assert_eq!(
        project.import(format!("#ifndef A_H\n{}{old}\n#endif", module(members))).unwrap(),
        [""; 0]
    );
    let validator = Validator::new(&project.contract());
    assert!(validator.validate(list_of("M", r#""bA":true,"d":"Second""#)).is_valid());
    assert_eq!(*at(&project.schema("M/v1"), "required"), tree(r#"["schemaVersion", "bA", "d"]"#));
}

#[test]
fn a_header_that_cannot_be_read_is_refused_with_its_line() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for (header, start) in [
        (module("void F() {"), "A.h: line 2: this bracket is never closed"),
        (module("void F(];"), "A.h: line 3: this `]` closes no `[`"),
        (module("/* "), "A.h: line 3: there is no `*/`"),
        (module(&deep("(", ")")), "A.h: line 3: this nests deeper than the limit"),
        (
            module(&format!("UPROPERTY() {} A;", deep("TArray<", ">"))),
            "A.h: line 3: this type nests deeper than the limit",
        ),
        (module("UPROPERTY() int32 A, B;"), "A.h: line 3: expected one type and one name"),
        (
            module("UPROPERTY() int32 Ab; UPROPERTY() int32 AB;"),
            r#"A.h: line 2: "aB" occurs twice"#,
        ),
        (
            module("UPROPERTY(meta=(ItemMaxLen=2)) bool A;"),
            r#"A.h: line 3: ItemMaxLen="2" does not apply"#,
        ),
        (
            module("FM() { SchemaVersion = Newest(); }"),
            "A.h: line 2: its SchemaVersion must be a constant",
        ),
        (
            module("FM() { SchemaVersion = A; } static const int32 A = B, B = A;"),
            "A.h: line 2: its SchemaVersion must be",
        ),
        (
            module("") + "USTRUCT() struct FM : FModuleBase {};",
            "A.h: line 5: FM is also declared in A.h, line 2",
        ),
        (
            module("") + "USTRUCT() struct FA : FB {}; USTRUCT() struct FB : FA {};",
            "A.h: line 5: it has more bases than",
        ),
    ] {
        let project = Project::new();
        let error = project.import(header).unwrap_err();
        assert!(error.starts_with(start), "{error}");
        assert!(!project.0.path().join("schemas").exists());
    }
}

#[test]
fn a_renamed_property_needs_a_version_and_a_migration() {
    let project = Project::new();
    project.import(module("static constexpr int32 Now = 3; FM() { SchemaVersion = Now; }\nUPROPERTY() int32 Kills = 0;")).unwrap();
    let error = project
        .import(module("FM() { SchemaVersion = 3; }\nUPROPERTY() int32 Frags = 0;"))
        .unwrap_err();
    let fix = r#"{"steps":[{"op":"rename","from":"kills","to":{"$todo":true}}]}"#;
    let migration = fix.replace(r#"{"$todo":true}"#, r#""frags""#);
    assert!(
        error.contains("proof: ") && error.contains(&format!("v4.migration.json: {fix}")),
        "{error}"
    );
    assert!(
        project
            .import(module("FM() { SchemaVersion = 5; }"))
            .unwrap_err()
            .contains("version 5 is past the next one, 4")
    );

    let next = module("FM() { SchemaVersion = 4; }\nUPROPERTY() int32 Frags = 0;");
    for _ in 0..2 {
        assert!(project.import(&next).unwrap()[0].contains(fix));
    }
    fs::write(project.0.path().join("schemas/modules/M/v4.migration.json"), migration).unwrap();
    assert_eq!(project.import(&next).unwrap(), [""; 0]);
    let migrated = project
        .contract()
        .migrate(r#"[{"structName":"M","data":{"Kills":7,"schemaVersion":3}}]"#)
        .unwrap();
    assert_eq!(migrated.json(), r#"[{"StructName":"M","Data":{"schemaVersion":4,"frags":7}}]"#);
}

#[test]
fn a_stated_number_cannot_move_to_another_variant() {
    let with = |variants: &str| {
        module("UPROPERTY() EKind A;")
            + &format!("UENUM() enum class EKind : uint8 {{ {variants} }};")
    };
    let project = Project::new();
    project.import(with("A = 0, B = 1")).unwrap();
    assert!(
        project
            .import(with("A = 0, C = 1, B = 2"))
            .unwrap_err()
            .contains("breaking[variant-renumbered]")
    );
    project.import(with("A = 0, C = 2, B = 1")).unwrap();
    assert!(project.import(with("A, D, C, B")).unwrap_err().contains("breaking[spelling-lost]"));

    let unnumbered = Project::new();
    unnumbered.import(with("A, B")).unwrap();
    unnumbered.import(with("A, D, C, B")).unwrap();
}

#[test]
fn importing_a_generated_header_gives_the_same_contract() {
    let kit = Project::new();
    kit.import(KIT.replace("FKitPart", "FSocket").replace("has one", "has * / \\")).unwrap();
    let header = header_of(&kit.contract(), &[]).unwrap();
    assert!(
        header.contains("meta=(ItemName=\"Socket\"))\nstruct GAME_API FItemSocket\n"),
        "{header}"
    );
    assert!(
        header.contains(
            "#include \"ModuleBase.h\"\n#include \"ItemContract.generated.h\"\n\nstatic_assert("
        ),
        "{header}"
    );
    for property in header.split("UPROPERTY").skip(1).map(|rest| rest.split(';').next().unwrap()) {
        let is_hidden = ["TOptional", "int16"].iter().any(|name| property.contains(name));
        assert!(
            property.contains("Category=") && property.contains("BlueprintReadWrite") != is_hidden,
            "{property}"
        );
    }
    let again = Project::new();
    assert_eq!(again.import(format!("{BASE}{header}")).unwrap(), [""; 0]);
    assert_eq!(again.schema("Kit/v1"), kit.schema("Kit/v1"));

    let (example, again) = (Contract::read("../schemas").unwrap(), Project::new());
    let header =
        header_of(&example, &Vec::from_iter(example.fragments().map(str::to_owned))).unwrap();
    assert_eq!(again.import(format!("{BASE}{header}")).unwrap(), [""; 0]);
    for path in [
        "CorruptedState/v1",
        "FracturedState/v1",
        "RelicState/v3",
        "RemnantItemState/v1",
        "VeiledState/v1",
    ] {
        let own =
            fs::read_to_string(Path::new("../schemas/modules").join(format!("{path}.schema.json")))
                .unwrap();
        assert_eq!(again.schema(path), tree(&own), "{path}");
    }
}

#[test]
fn what_unreal_cannot_express_is_named() {
    let error = header_of(&CONTRACT, &[]).unwrap_err().to_string();
    for line in [
        "Collections: Collections.list: containers and optionals do not nest",
        "Engine: the engine or a base has a type of this name",
        "Loose: Loose.extra: a foreign or raw value has no type",
        "Mixed: Mixed.enchantment: a UENUM has no data",
        "Nested: Nested: a struct cannot hold itself",
        "Ruled: Ruled.rarity: the converter writes an enum by name",
    ] {
        assert!(error.lines().any(|own| own.starts_with(line)), "{line}\n{error}");
    }
}
