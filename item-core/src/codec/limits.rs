//! A field's limits, such as `max` and `pattern`, and their check at compile time.

use item_model::{Length, Millionths, Pattern};

#[derive(Clone, Copy)]
pub struct Limits {
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub step: Option<Bound>,
    pub length: Length,
    pub pattern: Option<fn() -> &'static Pattern>,
    /// The definitions of a raw value, by name, with its own first.
    pub raw_schema: Option<&'static str>,
}

impl Limits {
    pub const NONE: Limits = Limits {
        min: None,
        max: None,
        step: None,
        length: Length::ANY,
        pattern: None,
        raw_schema: None,
    };
}

/// A limit as both an integer and a float, since the macro cannot see which the field needs.
#[derive(Clone, Copy)]
pub struct Bound {
    pub whole: i128,
    pub real: f64,
}

/// What the compile-time checks know of a field's type. Each `check_` method returns the message of a compile error, or
/// `None`.
#[derive(Clone, Copy)]
pub struct Kind {
    class: Class,
    has_nested_option: bool,
    is_struct: bool,
}

#[derive(Clone, Copy)]
enum Class {
    Other,
    Counted,
    String,
    Integer { min: i128, max: i128, takes_step: bool },
    Float { max: f64 },
    Decimal,
}

type CompileError = Option<&'static str>;

impl Kind {
    pub(crate) const PLAIN: Kind = Kind::of(Class::Other);
    pub(crate) const COUNTED: Kind = Kind::of(Class::Counted);
    pub const STRUCT: Kind = Kind { is_struct: true, ..Kind::PLAIN };
    pub(crate) const STRING: Kind = Kind::of(Class::String);
    pub(crate) const DECIMAL: Kind = Kind::of(Class::Decimal);

    const fn of(class: Class) -> Kind {
        Kind { class, has_nested_option: false, is_struct: false }
    }

    pub(super) const fn integer(min: i128, max: i128) -> Kind {
        Kind::of(Class::Integer { min, max, takes_step: true })
    }

    pub(super) const fn non_zero(min: i128, max: i128) -> Kind {
        Kind::of(Class::Integer { min, max, takes_step: false })
    }

    pub(super) const fn float(max: f64) -> Kind {
        Kind::of(Class::Float { max })
    }

    pub(super) const fn holding(self, element: Kind) -> Kind {
        Kind { has_nested_option: self.has_nested_option || element.has_nested_option, ..self }
    }

    pub(super) const fn optional(self, already_nullable: bool) -> Kind {
        Kind {
            has_nested_option: already_nullable || self.has_nested_option,
            is_struct: false,
            ..self
        }
    }

    pub const fn check_type(self) -> CompileError {
        if self.has_nested_option {
            return Some(
                "an `Option` in an `Option` cannot be saved, since `None` and `Some(None)` are both `null`; use one `Option`, or an enum",
            );
        }
        None
    }

    pub const fn check_bound(self, Bound { whole, real }: Bound) -> CompileError {
        let fits = match self.class {
            Class::Other => {
                return Some(
                    "`min` and `max` apply to numbers; to bound a newtype, put them on its own field",
                );
            }
            Class::Counted | Class::String => {
                return Some("`min` and `max` apply to numbers; use `min_len` or `max_len` here");
            }
            Class::Integer { .. } if whole as f64 != real => {
                return Some("this field is an integer, so its bound must be a whole number");
            }
            Class::Decimal if Millionths::from_f64(real).is_none() => {
                return Some(
                    "a `Decimal`'s bound has at most nine digits before the point and six after",
                );
            }
            Class::Decimal => true,
            Class::Integer { min, max, .. } => min <= whole && whole <= max,
            Class::Float { max } => real.abs() <= max,
        };
        if fits { None } else { Some("this bound is outside the range of the field's type") }
    }

    pub const fn check_length(self) -> CompileError {
        match self.class {
            Class::Counted | Class::String => None,
            Class::Other => Some("`min_len` and `max_len` apply to a `String`, `Vec`, set or map"),
            _ => Some("a number has no length; use `min` or `max` here"),
        }
    }

    pub const fn check_step(self, step: Bound) -> CompileError {
        match self.class {
            Class::Integer { takes_step: true, .. } | Class::Decimal if step.real > 0.0 => {
                self.check_bound(step)
            }
            Class::Integer { takes_step: true, .. } | Class::Decimal => Some("a step is above 0"),
            Class::Float { .. } => Some("a float cannot keep to a step exactly; use a `Decimal`"),
            _ => Some("`multiple_of` applies to a plain integer or a `Decimal`"),
        }
    }

    pub const fn check_pattern(self) -> CompileError {
        match self.class {
            Class::String => None,
            _ => Some(
                "`pattern` applies to a string; for the elements of a list, make them a newtype",
            ),
        }
    }

    /// Checks the only field of a tagged variant, which has to be a struct so that the tag can join its keys.
    pub const fn check_struct(self) -> CompileError {
        match self.is_struct {
            true => None,
            false => Some(
                "with `tag`, a variant is an object; give this field a name, or make it a struct",
            ),
        }
    }

    /// Checks that zero or empty, which a client sees in place of a hidden field, is within the limits.
    pub const fn check_blank(limits: &Limits) -> CompileError {
        let is_too_low = matches!(limits.min, Some(min) if min.real > 0.0) || limits.length.min > 0;
        let is_too_high = matches!(limits.max, Some(max) if max.real < 0.0);
        if is_too_low || is_too_high {
            return Some(
                "a client sees this field's default, which is outside its limits; give it another with `default = ..`",
            );
        }
        None
    }

    pub const fn check_order(limits: &Limits) -> CompileError {
        if let (Some(min), Some(max)) = (limits.min, limits.max)
            && (min.real > max.real || min.whole > max.whole)
        {
            return Some("`min` is above `max`, so no value would fit");
        }
        match limits.length.max {
            Some(max) if limits.length.min > max => {
                Some("`min_len` is above `max_len`, so no value would fit")
            }
            _ => None,
        }
    }
}
