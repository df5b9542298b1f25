//! A default or a version is what C++ gives, or else it is not known.

use std::fs;

use item_model::Json;
use item_tests::tree;

use super::{Project, at, module};

const TYPES: &str = "
    namespace Game::Limits { inline constexpr float Half = 1; constexpr float Step = Half / 2; }
    namespace Game { namespace Tiers { constexpr int32 Top = 7; } constexpr int32 Top = 9; }
    namespace Loot { constexpr int32 Rolls = 4; } using namespace Loot;
    UENUM() enum class EMode : uint8 { Fast = 1, Zero, Off = 0 };
    UENUM() enum class EStep : uint8 { One = 1, Two };
    USTRUCT() struct FCell { UPROPERTY() int32 Row; UPROPERTY() int32 Page = 2; UPROPERTY() FString Note; };
    USTRUCT() struct FBuilt { FBuilt() {} UPROPERTY() int32 Row; };
    USTRUCT() struct FMade { FMade(); UPROPERTY() int32 Row = 1; };
    USTRUCT() struct FRandom { UPROPERTY() int32 Row = Roll(); };
    USTRUCT() struct FStrict { UPROPERTY(meta=(ItemRequired)) int32 Row = 5; };
    USTRUCT() struct FSlotTag : FGameplayTag {};
    USTRUCT() struct FLootId : FPrimaryAssetId {};";

/// The default of the key `a`, which is required if it has none.
fn default_in(project: &Project, version: u8) -> Option<Json> {
    let schema = project.schema(&format!("M/v{version}"));
    let default = at(&schema, "properties/a").get("default").cloned();
    assert_eq!(at(&schema, "required").elements().contains(&"a".into()), default.is_none());
    default
}

#[test]
fn a_default_is_the_value_that_the_engine_starts_with() {
    for (member, expected) in [
        ("FString A", r#""""#),
        ("TArray<FRandom> A", "[]"),
        ("TArray<FName> A = TArray<FName>{NAME_None}", r#"["None"]"#),
        (r#"FName A = TEXT("")"#, r#""None""#),
        ("float A = Game::Limits::Step", "0.5"),
        ("int32 A = Game::Tiers::Top + ::Game::Top * 0", "7"),
        ("int32 A = Game::Top + Rolls", "13"),
        ("EMode A = EMode::Zero", r#""Zero""#),
        ("EMode A = {}", r#""Off""#),
        ("FCell A = {}", r#"{"row": 0, "page": 2, "note": ""}"#),
        (r#"FCell A{.Row = 3, .Note{TEXT("x")}}"#, r#"{"row": 3, "page": 2, "note": "x"}"#),
        ("FRandom A = {.Row = 3}", r#"{"row": 3}"#),
        ("FStrict A", r#"{"row": 5}"#),
        ("FVector A{ForceInit}", r#"{"x": 0, "y": 0, "z": 0}"#),
        ("FQuat A{ForceInit}", r#"{"x": 0, "y": 0, "z": 0, "w": 1}"#),
        ("FQuat A = FQuat(ForceInitToZero)", r#"{"x": 0, "y": 0, "z": 0, "w": 0}"#),
        ("FVector3f A = FVector3f::UpVector", r#"{"x": 0, "y": 0, "z": 1}"#),
        ("FVector2f A = FVector2f(0.1f, 2)", r#"{"x": 0.1, "y": 2}"#),
        ("FIntPoint A = FIntPoint::NoneValue", r#"{"x": -1, "y": -1}"#),
        ("FLinearColor A = FColor::Red", r#"{"r": 1, "g": 0, "b": 0, "a": 1}"#),
        (
            "FLinearColor A = FLinearColor(FColor(255, 11, 1))",
            r#"{"r": 1, "g": 0.0033465356, "b": 0.000303527, "a": 1}"#,
        ),
        ("FDataTableRowHandle A", r#"{"dataTable": "None", "rowName": "None"}"#),
        ("FSlotTag A", r#"{"tagName": "None"}"#),
        ("FLootId A", r#"{"primaryAssetType": "None", "primaryAssetName": "None"}"#),
    ] {
        let project = Project::new();
        project.import(module(&format!("UPROPERTY() {member};")) + TYPES).unwrap();
        assert_eq!(default_in(&project, 1), Some(tree(expected)), "{member}");
    }
}

#[test]
fn a_default_that_is_not_known_makes_the_key_required() {
    for members in [
        "FCell A;",
        "FBuilt A = {};",
        "FMade A = {};",
        "FRandom A = FRandom();",
        "FCell A = FCell::Zero;",
        "FCell A = {1, 2};",
        "EStep A = {};",
        "FQuat A = {};",
        "FVector A;",
        "FLinearColor A = Palette::Red;",
        "FLinearColor A = FLinearColor(FVector::ZeroVector);",
        "int32 A = Other::Top;",
        "int32 A = Other::Zero;",
        "TArray<int32> A; FM() { A.Add(1); }",
        "int32 A = 1; FM() { Reset(); SchemaVersion = 1; }",
        "int32 A = 1; FM(int32 In = 2) : A(In) {}",
        "int32 A = 1; FM() : FM(2) { SchemaVersion = 1; }",
        "int32 A = 1; FM() {\n#if WITH_EDITOR\nA = 2;\n#endif\n}",
    ] {
        let project = Project::new();
        project.import(module(&format!("UPROPERTY() {members}")) + TYPES).unwrap();
        assert_eq!(default_in(&project, 1), None, "{members}");
    }
}

#[test]
fn a_constructor_and_its_constants_are_read_from_other_files() {
    let project = Project::new();
    let write = |name, text| fs::write(project.0.path().join(name), text).unwrap();
    write("Versions.h", "namespace Versions { constexpr int32 M = 3; }");
    write("Broken.cpp", "FOther::FOther() { {");
    write(
        "M.cpp",
        "static const int32 Full = 5;\nFM::FM(int32 In) : A(In) {}\n\
        FM::FM() : A(Full) { this->SchemaVersion = Versions::M; }",
    );
    assert_eq!(project.import(module("FM(); UPROPERTY() int32 A = 0;")).unwrap(), [""; 0]);
    assert_eq!(default_in(&project, 3), Some(tree("5")));
}

#[test]
fn a_version_that_is_not_known_is_refused() {
    for (header, cause) in [
        (module("FM();"), "A.h:3: what the constructor sets, since no file here has"),
        (module("FM() { Reset(); }"), "A.h:3: what this statement of the constructor sets"),
        (module("FM() : Super(2) {}"), "A.h:3: what the constructor passes to another"),
        (module("FM() { SchemaVersion += 1; }"), "is not known"),
        (module("").replace(" = 1", ""), "nothing sets it"),
        ("USTRUCT() struct FM : FModuleBase {};".into(), "FModuleBase is not in these headers"),
    ] {
        let error = Project::new().import(header).unwrap_err();
        assert!(error.contains("its SchemaVersion") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_default_that_doubles_at_each_level_is_given_up() {
    let level = |n: usize| {
        format!("USTRUCT() struct FL{n} {{ UPROPERTY() FL{0} X; UPROPERTY() FL{0} Y; }};", n + 1)
    };
    let levels: String = (0..60).map(level).collect();
    let project = Project::new();
    project.import(module("UPROPERTY() FL0 A;") + &levels + "USTRUCT() struct FL60 {};").unwrap();
    assert_eq!(default_in(&project, 1), None);
}
