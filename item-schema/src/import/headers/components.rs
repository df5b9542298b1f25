//! The value of an expression for one of the engine's structs of numbers, such as a vector or a colour.

use super::calls::Call;
use super::numbers::Scope;
use super::tokens::Token;

/// The structs, by how their names start after the `F`.
const FAMILIES: [&str; 7] =
    ["Vector", "IntVector", "IntPoint", "Rotator", "Quat", "Color", "LinearColor"];

/// The engine's constants. A colour's components are from 0 to 1.
const CONSTANTS: [(&str, [f64; 4]); 14] = [
    ("Zero ZeroRotator ZeroValue ZeroVector Transparent", [0.0; 4]),
    ("One OneVector UnitVector White", [1.0; 4]),
    ("NoneValue", [-1.0; 4]),
    ("ForwardVector XAxisVector", [1.0, 0.0, 0.0, 0.0]),
    ("BackwardVector", [-1.0, 0.0, 0.0, 0.0]),
    ("RightVector YAxisVector", [0.0, 1.0, 0.0, 0.0]),
    ("LeftVector", [0.0, -1.0, 0.0, 0.0]),
    ("UpVector ZAxisVector", [0.0, 0.0, 1.0, 0.0]),
    ("DownVector", [0.0, 0.0, -1.0, 0.0]),
    ("Black Identity", [0.0, 0.0, 0.0, 1.0]),
    ("Red", [1.0, 0.0, 0.0, 1.0]),
    ("Green", [0.0, 1.0, 0.0, 1.0]),
    ("Blue", [0.0, 0.0, 1.0, 1.0]),
    ("Yellow", [1.0, 1.0, 0.0, 1.0]),
];

/// The family of the engine's struct with that C++ name.
pub(super) fn family_of(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix('F')?;
    FAMILIES.into_iter().find(|family| {
        name.strip_prefix(family).is_some_and(|rest| {
            matches!(rest, "" | "2D" | "2d" | "2f" | "3d" | "3f")
                || rest.starts_with("_NetQuantize")
        })
    })
}

/// The components in order. There can be more than the `count` that the struct has.
pub(super) fn components(
    scope: Scope<'_>,
    family: &str,
    count: usize,
    tokens: &[Token],
) -> Option<Vec<f64>> {
    let call = Call::new(tokens)?;
    match (family, family_of(call.owner)) {
        ("LinearColor", Some("Color")) => return linear(&components(scope, "Color", 4, tokens)?),
        (_, Some(own)) if own == family => {}
        _ if call.owner.is_empty() => {}
        _ => return None,
    }
    let full = if family == "Color" { 255.0 } else { 1.0 };
    let real = |tokens: &&[Token]| Some(scope.number(tokens)?.real()).filter(|own| own.is_finite());
    match call.constructor_arguments() {
        // The default constructor of an `FQuat` does not give the identity.
        Some([]) => (family != "Quat").then(|| vec![0.0; 4]),
        Some([only]) => match real(only) {
            Some(all) => (family == "Vector").then(|| vec![all; 4]),
            None => components(scope, family, count, only),
        },
        Some(three @ [_, _, _]) if family.ends_with("Color") => {
            three.iter().map(real).chain([Some(full)]).collect()
        }
        Some(all) if all.len() == count => all.iter().map(real).collect(),
        Some(_) => None,
        None if call.arguments.as_ref().is_some_and(|own| !own.is_empty()) => None,
        None if call.owner.is_empty() => match (call.name, family) {
            ("ForceInit", "Quat") => Some(vec![0.0, 0.0, 0.0, 1.0]),
            ("ForceInit" | "ForceInitToZero", _) => Some(vec![0.0; 4]),
            _ => None,
        },
        None => {
            let (_, values) =
                CONSTANTS.iter().find(|(names, _)| names.split(' ').any(|own| own == call.name))?;
            Some(values.iter().map(|value| value * full).collect())
        }
    }
}

/// Converts an `FColor` from sRGB, by the formula of the engine's table.
fn linear(bytes: &[f64]) -> Option<Vec<f64>> {
    let convert = |(index, byte): (usize, &f64)| {
        let share = byte / 255.0;
        (byte.fract() == 0.0 && (0.0..=1.0).contains(&share)).then(|| match share {
            _ if index == 3 => (*byte as f32 * (1.0 / 255.0)).into(),
            1.0 => 1.0,
            ..=0.04045 => share / 12.92,
            _ => (share / 1.055 + 0.052_132_7).powf(2.4),
        })
    };
    bytes.iter().enumerate().map(convert).collect()
}
