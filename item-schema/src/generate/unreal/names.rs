//! The names that a header can have.

use std::collections::{HashMap, HashSet};

use item_model::{RESERVED_PREFIX, Shape, pascal_case};

use crate::names::model::Model;

/// Types of the engine and its common plugins that a module could be named like. UnrealHeaderTool
/// compares names without their prefix, and in any case.
const ENGINE: &str = "Actor ActorComponent AnimInstance AnimMontage Anchors Archive AssetData Attribute AttributeSet Axis \
    BlendMode Blueprint Border Box Box2D Brush Button Canvas Channel Char Character Class Color Console Controller \
    CurveTable DamageEvent DamageType DataAsset DataTable DataTableRowHandle DateTime Emitter Engine Enum Event Field Font Frame FrameRate \
    Function GameInstance GameMode GameplayAbility GameplayAttribute GameplayEffect GameplayTag GameplayTagContainer \
    GameplayTagQuery GameState Geometry Guid HitResult HUD Image Info InputAction InstancedStruct Interface IntPoint IntRect \
    IntVector Key Layer Level Light LinearColor Margin Material Math Matrix Memory Model Name NetRole Note Object Overlay \
    Package Paths Pawn Plane Player PlayerState Polys PrimaryAssetId Property Quat RandomStream Ray Rotator SaveGame \
    Selection SkeletalMesh Skeleton Slider Socket SoftObjectPath SoundCue Spacer Sphere StaticMesh String Struct Text \
    Texture Timeline Timespan Transform URL Variant Vector Vector2D Vector2f Vector3f Vector4 Viewport Visual Volume Widget World";

/// Keywords of C++, and macros and members that every reflected struct meets.
const TAKEN: &str = "alignas alignof and asm auto bitand bitor bool break case catch char check class compl concept const \
    consteval constexpr constinit continue decltype default delete do double else ensure enum explicit export extern false \
    float for friend goto if inline int long mutable namespace new noexcept not nullptr operator or private protected public \
    register requires return short signed sizeof static struct switch template this throw true try typedef typeid typename \
    union unsigned using verify virtual void volatile while xor \
    and_eq char16_t char32_t char8_t co_await co_return co_yield const_cast dynamic_cast not_eq or_eq reinterpret_cast \
    static_assert static_cast thread_local wchar_t xor_eq \
    ABSOLUTE BIG_NUMBER CONSTEXPR CPP DELETE DELTA DLLEXPORT DLLIMPORT DOMAIN EOF ERROR FALSE FORCEINLINE FORCENOINLINE \
    HALF_PI IGNORE IN INDEX_NONE INFINITE INFINITY INV_PI KINDA_SMALL_NUMBER LIKELY NAN NULL OPTIONAL OUT OVERFLOW PI \
    RELATIVE RESTRICT SMALL_NUMBER StaticStruct Super TEXT TRANSPARENT TRUE TWO_PI UNDERFLOW UNLIKELY VOID";

/// How the names of the engine's and the build's families of macros start.
const MACRO_PREFIXES: &str = "DO_ ENGINE_ MAX_dbl MAX_flt MAX_int MAX_uint MIN_dbl MIN_flt MIN_int MIN_uint PLATFORM_ UE_ WITH_";

/// Whether a header can use a type of the engine's with this name, which a member of that name would hide.
pub(super) fn is_engine_type(name: &str) -> bool {
    let is_listed = |bare| ENGINE.split_whitespace().any(|own| own == bare);
    matches!(name, "TArray" | "TMap" | "TOptional" | "TSet")
        || name.strip_prefix('F').is_some_and(is_listed)
}

pub(super) fn error_in_spelling(name: &str) -> Option<&'static str> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (!is_plain)
        .then_some("a name in C++ has ASCII letters, digits and `_`, and starts with a letter")
}

/// As [`error_in_spelling`], for a name that the header declares.
pub(super) fn error_in_identifier(name: &str) -> Option<&'static str> {
    let is_taken = TAKEN.split_whitespace().any(|taken| taken == name)
        || MACRO_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
        || name.ends_with("_DEPRECATED");
    error_in_spelling(name).or(is_taken.then_some("C++ or the engine has taken this name"))
}

type Errors<'a> = Vec<(&'a str, String)>;

/// The C++ name of each struct and of each enum without data, by its key. A module's name is stored in saves,
/// so a clash cannot be resolved by renaming the module. Every other name starts with `Item`, since the engine
/// and its plugins have thousands of types with ordinary names, such as `ETriggerType`.
pub(super) fn identifiers<'a>(
    model: &'a Model<'_>,
    bases: [&str; 2],
) -> (HashMap<&'a str, String>, Errors<'a>) {
    let bases = bases.map(|base| base.strip_prefix('F').unwrap_or(base));
    let mut taken: HashSet<String> =
        ENGINE.split_whitespace().chain(bases).map(str::to_ascii_lowercase).collect();
    let (mut identifiers, mut errors) = (HashMap::new(), Vec::new());
    for name in model.stored.iter().map(|history| history.name.as_str()) {
        let is_free = taken.insert(name.to_ascii_lowercase());
        let cause = error_in_identifier(&format!("F{name}"))
            .or((!is_free).then_some("the engine or a base has a type of this name"));
        errors.extend(cause.map(|cause| (name, cause.to_owned())));
        identifiers.insert(name, format!("F{name}"));
    }
    for (key, named) in
        model.layout.types.iter().filter(|(key, _)| !key.starts_with(RESERVED_PREFIX))
    {
        let prefix = match &named.shape {
            Shape::Struct(_) => 'F',
            Shape::Enum(variants) if variants.iter().all(|variant| variant.data.is_none()) => 'E',
            _ => continue,
        };
        identifiers.entry(key.as_str()).or_insert_with(|| {
            let plain: String = pascal_case(Model::name_of(key))
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .collect();
            let own = if plain.starts_with("Item") { plain } else { format!("Item{plain}") };
            let numbered = (2..).map(|number| format!("{own}{number}"));
            let mut names = [own.clone()].into_iter().chain(numbered);
            let free = names.find(|name| taken.insert(name.to_ascii_lowercase()));
            format!("{prefix}{}", free.unwrap_or_default())
        });
    }
    (identifiers, errors)
}
