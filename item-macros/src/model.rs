//! A derive's input, with its options understood.

use proc_macro2::Span;
use syn::{Expr, Generics, Ident, Lit, Member, Path, Type, Visibility};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derive {
    StateModule,
    Fragment,
    ItemData,
}

impl Derive {
    pub fn noun(self) -> &'static str {
        match self {
            Derive::StateModule => "a state module",
            Derive::Fragment => "a fragment",
            Derive::ItemData => "item data",
        }
    }
}

pub struct Container {
    pub derive: Derive,
    pub ident: Ident,
    pub visibility: Visibility,
    pub generics: Generics,
    pub name: Name,
    pub docs: String,
    /// The path of `item_core`.
    pub krate: Path,
    pub body: Body,
    /// The options of a module or fragment. `None` for other item data.
    pub stored: Option<Stored>,
}

/// A name on the wire, and the token that it came from.
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Stored {
    /// `None` if it could not be read.
    pub version: Option<(u8, Span)>,
    pub migrations: Vec<Migration>,
    pub write: Option<Write>,
    pub after_load: Option<Path>,
    pub accessor: Option<Name>,
    pub register: bool,
    pub visible: Option<Audience>,
}

/// Who may see a module or a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Owner,
    Server,
}

pub struct Migration {
    /// `None` if it could not be read.
    pub to: Option<u8>,
    pub span: Span,
    pub steps: Vec<Step>,
}

pub enum Step {
    Data(Box<item_model::Step>, Span),
    Hook { up: Path, down: Option<Path> },
}

impl Stored {
    /// Each name from `was`, with the version that its migration leads to.
    pub fn former_names(&self) -> impl Iterator<Item = (u8, &str)> {
        self.migrations.iter().flat_map(|migration| {
            migration.steps.iter().filter_map(|step| match step {
                Step::Data(step, _) => Some((migration.to?, step.former_name()?)),
                Step::Hook { .. } => None,
            })
        })
    }
}

/// `write = N`, and where the schema of that version comes from.
pub struct Write {
    pub version: u8,
    pub span: Span,
    pub schema: OlderSchema,
}

pub enum OlderSchema {
    /// `history`, the schema folder.
    Folder(Name),
    /// The file in that folder, once it has been found and read.
    File(String),
    /// `write_schema`.
    Text(Name),
}

pub enum Body {
    Data(Data),
    /// With the variants that have no data first.
    Enum(Vec<Variant>, Form),
}

/// How an enum is written.
pub enum Form {
    /// `"Name"`, or `{"Name": ..}`.
    Named,
    /// As `Named`, but its discriminant loads too. The span is the option's.
    Numbered(Span),
    /// As an object with the variant's name under this key.
    Tagged(Name),
    /// As its discriminant. The span is the option's.
    Integer(Span),
}

/// What a struct or a variant holds.
pub enum Data {
    Fields(Vec<Field>),
    Newtype(Box<Field>),
    /// Several unnamed fields, which have no options.
    Tuple(Vec<Field>),
    /// An error has been reported. The impls are still written, with nothing in them.
    Refused,
}

pub struct Variant {
    pub ident: Ident,
    pub name: Name,
    pub docs: String,
    pub data: Option<Data>,
}

pub struct Field {
    pub member: Member,
    pub ty: Type,
    pub key: Name,
    pub docs: String,
    pub codec: Codec,
    /// The type that it is stored as.
    pub via: Option<Type>,
    pub omit_none: bool,
    pub unit: Option<item_model::Unit>,
    pub is_translated: bool,
    pub default: Option<Fallback>,
    pub limits: Limits,
    pub secret: Option<Secret>,
}

/// `visible` and `visible_if` on a field.
pub struct Secret {
    pub audience: Audience,
    /// A sibling `bool` field that must also be true for a client to see this field.
    pub flag: Option<Ident>,
    /// The span of the first of the two options.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    Own,
    Foreign,
    Skipped,
    /// An error has been reported, and the field is left out.
    Refused,
}

/// Where a missing key's value comes from.
pub enum Fallback {
    /// The `Default` of the field's type.
    Type,
    /// This field of the struct's `Default`. The span is the option's.
    Container(Span),
    Expr(Box<Expr>),
}

#[derive(Default)]
pub struct Limits {
    pub min: Option<Limit>,
    pub max: Option<Limit>,
    pub min_len: Option<Limit>,
    pub max_len: Option<Limit>,
    pub multiple_of: Option<Limit>,
    pub pattern: Option<Limit>,
    pub raw_schema: Option<Limit>,
}

pub struct Limit {
    pub option: Ident,
    pub value: Expr,
}

impl Limits {
    pub fn iter(&self) -> impl Iterator<Item = &Limit> {
        let Limits { min, max, min_len, max_len, multiple_of, pattern, raw_schema } = self;
        [min, max, min_len, max_len, multiple_of, pattern, raw_schema].into_iter().flatten()
    }
}

impl Field {
    pub fn is_named(&self, name: &Ident) -> bool {
        matches!(&self.member, Member::Named(own) if own == name)
    }

    /// The type that is written: the one that `via` gives, or else the field's own.
    pub fn stored_type(&self) -> &Type {
        self.via.as_ref().unwrap_or(&self.ty)
    }

    pub fn is_saved(&self) -> bool {
        matches!(self.codec, Codec::Own | Codec::Foreign)
    }
}

impl Data {
    pub fn fields(&self) -> &[Field] {
        match self {
            Data::Fields(fields) | Data::Tuple(fields) => fields,
            Data::Newtype(field) => std::slice::from_ref(field),
            Data::Refused => &[],
        }
    }
}

impl Body {
    /// Every field, of every variant.
    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Body::Data(data) => data.fields().iter().collect(),
            Body::Enum(variants, _) => {
                variants.iter().filter_map(|v| v.data.as_ref()).flat_map(Data::fields).collect()
            }
        }
    }
}

/// A type without the parentheses, visible or not, that a macro may have put around it.
pub fn bare(mut ty: &Type) -> &Type {
    loop {
        match ty {
            Type::Group(group) => ty = &group.elem,
            Type::Paren(paren) => ty = &paren.elem,
            _ => return ty,
        }
    }
}

/// The last name in a type's path: `Option` for `std::option::Option<T>`.
pub fn last_name(ty: &Type) -> Option<String> {
    let Type::Path(path) = bare(ty) else { return None };
    Some(path.path.segments.last()?.ident.to_string())
}

/// Whether the last name in a type's path is `name`.
pub fn is_type(ty: &Type, name: &str) -> bool {
    last_name(ty).is_some_and(|own| own == name)
}

pub fn literal(value: &Expr) -> Option<&Lit> {
    if let Expr::Lit(literal) = bare_expr(value) { Some(&literal.lit) } else { None }
}

/// An expression without the invisible parentheses that a macro may have put around it.
pub fn bare_expr(mut expr: &Expr) -> &Expr {
    while let Expr::Group(group) = expr {
        expr = &group.expr;
    }
    expr
}
