//! What the converter or UnrealHeaderTool cannot take is neither imported nor generated in silence.

use std::path::Path;

use item_schema::Validator;
use item_schema::import::{Import, Role};
use item_tests::{list_of, tree};

use super::{BASE, Project, at, header_of, module};

const GUARD: &str = "static_assert(!UE_VERSION_OLDER_THAN(5, 8, 0));";

const FLAGS: &str = "UENUM(meta=(Bitflags)) enum class EMarks : uint8 { Hot = 1, Wet = 2 };
    UENUM() enum class EBits : uint8 { Low = 1 }; ENUM_CLASS_FLAGS(EBits)";

#[test]
fn a_member_that_the_converter_cannot_read_back_is_refused() {
    for (members, rest, cause) in [
        ("TOptional<int32> A;", "", "up to Unreal 5.6 the converter writes"),
        ("TOptional<int32> A;", &GUARD.replace('8', "6"), "up to Unreal 5.6"),
        ("TOptional<int32> A = 3;", GUARD, "the TOptional A has to be known to start without"),
        ("TOptional<FString> A = FString();", GUARD, "the TOptional A has to be"),
        ("TOptional<TArray<int32>> A;", GUARD, "the converter cannot read A back"),
        ("EMarks A;", FLAGS, "the converter writes a combination of EMarks"),
        ("TArray<EBits> A;", FLAGS, "the converter writes a combination of EBits"),
        ("TArray<int64> A = {MAX_int64};", "", "the converter writes A by way of a double"),
    ] {
        let header = module(&format!("UPROPERTY() {members}")) + rest;
        let error = Project::new().import(header).unwrap_err();
        assert!(error.starts_with(&format!("A.h: line 3: {cause}")), "{error}");
    }
}

#[test]
fn the_contract_takes_what_the_converter_writes_and_nothing_that_it_would_lose() {
    let members = "UPROPERTY() uint64 Seed = 0; UPROPERTY() TSet<FString> Words;
        UPROPERTY() TMap<FString, bool> Seen; UPROPERTY(meta=(ItemOneFlag)) EMarks Mark = EMarks::Hot;
        UPROPERTY() FSlotTag Slot; UPROPERTY() TOptional<int32> Uses;";
    let project = Project::new();
    project
        .import(module(members) + GUARD + "USTRUCT() struct FSlotTag : FGameplayTag {};" + FLAGS)
        .unwrap();
    let validator = Validator::new(&project.contract());
    for (data, is_valid) in [
        (r#""seed":-2,"uses":5,"mark":"Wet","slot":{"tagName":"A.B"}"#, true),
        (r#""words":["a","b"],"seen":{"a":true,"b":true}"#, true),
        (r#""seed":9223372036854775808"#, false),
        (r#""words":["a","A"]"#, false),
        (r#""seen":{"a":true,"A":true}"#, false),
    ] {
        assert_eq!(validator.validate(list_of("M", data)).is_valid(), is_valid, "{data}");
    }
}

#[test]
fn a_hidden_count_is_a_variant_only_if_a_save_can_hold_it() {
    let variants = |project: &Project, initializer: &str, last: &str| {
        let kind = format!("UENUM() enum class EKind : uint8 {{ B, {last} }};");
        project.import(module(&format!("UPROPERTY() EKind A = {initializer};")) + &kind).unwrap();
        at(&project.schema("M/v1"), "definitions/Kind/enum").clone()
    };
    let (hidden, both) = ("MAX UMETA(Hidden)", tree(r#"["B", "MAX"]"#));
    assert_eq!(variants(&Project::new(), "EKind::B", hidden), tree(r#"["B"]"#));
    assert_eq!(variants(&Project::new(), "EKind::MAX", hidden), both);
    let project = Project::new();
    assert_eq!(variants(&project, "EKind::B", "MAX"), both);
    assert_eq!(variants(&project, "EKind::B", hidden), both);
}

/// The header for a module with these keys, which has to import as the same contract.
fn generated(properties: &str, required: &str) -> Result<String, String> {
    let schema = format!(r#"{{"properties": {{{properties}}}, "required": [{required}]}}"#);
    let (project, again) = (Project::new(), Project::new());
    let import = Import { name: "M", role: Role::Module, version: None, pointer: "" };
    let schemas = project.0.path().join("schemas");
    import.run(Path::new("M.json"), schema.as_bytes(), &schemas).unwrap().write().unwrap();
    let header = header_of(&project.contract(), &[]).map_err(|error| error.to_string())?;
    assert_eq!(again.import(format!("{BASE}{header}")).unwrap(), [""; 0]);
    assert_eq!(again.schema("M/v1"), project.schema("M/v1"), "{header}");
    Ok(header)
}

#[test]
fn a_generated_header_is_one_that_the_engine_takes() {
    let list = r#""type": "array", "items": {"type": "string"}"#;
    let nullable = list.replace(r#""array""#, r#"["array", "null"]"#);
    for (key, required, part) in [
        (list, "", "TArray<FString> A;"),
        (&nullable, "", "TArray<FString> A;"),
        (&nullable, r#""a""#, "//~ A missing or null value is saved back as an empty one."),
        (r#""type": "object", "additionalProperties": {"type": "boolean"}"#, "", "only in case"),
        (r#""type": "string""#, "", "\nstatic_assert(!UE_VERSION_OLDER_THAN(5, 8, 0), "),
        (r#""type": ["string", "null"]"#, r#""a""#, "TOptional<FString> A;"),
        (r#""type": "string""#, r#""a""#, "meta=(ItemRequired))\n\tFString A;"),
        (r#""type": "integer""#, r#""a""#, "//~ The converter rounds a value past 2^53."),
        (
            r#""type": "number", "minimum": 1e-5, "maximum": 1e20"#,
            r#""a""#,
            r#"ClampMin="0.00001", ClampMax="100000000000000000000""#,
        ),
        (r#""type": "number", "exclusiveMinimum": 0"#, r#""a""#, r#"ClampMin="0.0000"#),
        (r#""title": "Trigger", "enum": ["OnHit", "OnUse"]"#, r#""a""#, "enum class EItem"),
    ] {
        let header = generated(&format!(r#""a": {{{key}}}"#), required).unwrap();
        assert!(header.contains(part), "{part}\n{header}");
        assert_eq!(header.contains("static_assert"), header.contains("TOptional<"));
    }
}

#[test]
fn what_the_engine_would_refuse_or_change_is_not_generated() {
    for (properties, cause) in [
        (r#""fString": {"type": "string"}"#, "M.fString: a type has this name"),
        (r#""a": {"enum": ["Fine", "WITH_EDITOR"]}"#, "WITH_EDITOR: C++ or the engine has taken"),
        (r#""a": {"enum": ["Fine", "CPP"]}"#, "CPP: C++ or the engine has taken"),
        (r#""a": {"enum": ["Fine", "tRue"]}"#, "tRue: UnrealHeaderTool refuses"),
        (r#""a": {"type": ["boolean", "null"], "default": true}"#, "its default has to be null"),
        (
            r#""a": {"type": "array", "items": {"type": "string"}, "minItems": 1}"#,
            "has to be valid",
        ),
        (r#""a": {"type": "integer", "default": 9007199254740993}"#, "as a double"),
        (r#""a": {"type": "integer", "minimum": 0, "maximum": 1e19}"#, "from 2^63 as a negative"),
    ] {
        let error = generated(properties, "").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
