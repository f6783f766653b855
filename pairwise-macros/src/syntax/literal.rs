//! The values that the macro can compare and order by itself.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use syn::Lit;

use super::NoValue;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Char(char),
    Float(f64),
    /// A number, and its type where a suffix gives one.
    Integer(i128, Option<Integer>),
    Text(String),
}

impl Literal {
    /// `None` for malformed literals, byte strings, and numbers past `i128`.
    pub fn parse(text: &str) -> Option<Self> {
        // The two usual kinds skip syn, which is slow in an unoptimised build.
        if let Ok(number) = text.parse() {
            return Some(Self::Integer(number, None));
        }
        if let Some(plain) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            && !plain.contains('\\')
        {
            return Some(Self::Text(plain.to_owned()));
        }
        Some(match syn::parse_str(text).ok()? {
            Lit::Str(text) => Self::Text(text.value()),
            Lit::Char(character) => Self::Char(character.value()),
            Lit::Byte(byte) => Self::Integer(byte.value().into(), Integer::named("u8")),
            Lit::Int(int) if int.suffix().starts_with('f') => {
                Primitive::named(int.suffix())?.parse(int.base10_digits())?
            }
            Lit::Int(int) => Self::Integer(int.base10_parse().ok()?, Integer::named(int.suffix())),
            Lit::Float(float) => {
                let ty = Primitive::named(float.suffix()).unwrap_or(Primitive::F64);
                ty.parse(float.base10_digits())?
            }
            _ => return None,
        })
    }

    /// The value of a path such as `u8::MAX` or `f64::NAN`.
    pub fn constant(path: &[String]) -> Option<Self> {
        let [modules @ .., ty, name] = path else { return None };
        if !modules.iter().all(|module| matches!(&**module, "std" | "core" | "primitive")) {
            return None;
        }
        let (ty, name) = (Primitive::named(ty)?, name.as_str());
        if let Primitive::Integer(ty) = ty {
            return match name {
                "MIN" => Some(Self::Integer(*ty.range().start(), Some(ty))),
                "MAX" if !ty.exceeds_i128() => Some(Self::Integer(*ty.range().end(), Some(ty))),
                _ => None,
            };
        }
        let (max, epsilon) = match ty {
            Primitive::F32 => (f32::MAX.into(), f32::EPSILON.into()),
            Primitive::F64 => (f64::MAX, f64::EPSILON),
            _ => return None,
        };
        Some(Self::Float(match name {
            "MIN" => -max,
            "MAX" => max,
            "EPSILON" => epsilon,
            "INFINITY" => f64::INFINITY,
            "NEG_INFINITY" => f64::NEG_INFINITY,
            "NAN" => f64::NAN,
            _ => return None,
        }))
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Self::Float(number) if number.is_nan())
    }

    /// `None` when the two are of different kinds, or one is NaN.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => Some(a.cmp(b)),
            (Self::Char(a), Self::Char(b)) => Some(a.cmp(b)),
            (Self::Float(a), Self::Float(b)) => a.partial_cmp(b),
            (Self::Integer(a, _), Self::Integer(b, _)) => Some(a.cmp(b)),
            (Self::Text(a), Self::Text(b)) => Some(a.cmp(b)),
            _ => None,
        }
    }

    /// Text that is the same for literals that are equal, and unlike any path.
    pub fn key(&self) -> String {
        match self {
            Self::Bool(truth) => truth.to_string(),
            Self::Char(character) => format!("'{character}'"),
            // Adding zero turns -0.0 into 0.0.
            Self::Float(number) => format!("{:+?}", number + 0.0),
            Self::Integer(number, _) => number.to_string(),
            Self::Text(text) => format!("\"{text}\""),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Bool(_) => "a bool",
            Self::Char(_) => "a char",
            Self::Float(_) => "a float",
            Self::Integer(..) => "an integer",
            Self::Text(_) => "a string",
        }
    }
}

/// A type whose values the macro can work out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    Bool,
    Char,
    F32,
    F64,
    Integer(Integer),
    /// `str`, or a type that owns one and compares as it does.
    Text,
}

impl Primitive {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "bool" => Self::Bool,
            "char" => Self::Char,
            "f32" => Self::F32,
            "f64" => Self::F64,
            "str" | "String" => Self::Text,
            _ => Self::Integer(Integer::named(name)?),
        })
    }

    pub fn integer(self) -> Option<Integer> {
        if let Self::Integer(ty) = self { Some(ty) } else { None }
    }

    /// What the type's `FromStr` makes of some text.
    pub fn parse(self, text: &str) -> Option<Literal> {
        Some(match self {
            Self::Bool => Literal::Bool(text.parse().ok()?),
            Self::Char => Literal::Char(text.parse().ok()?),
            Self::F32 => Literal::Float(text.parse::<f32>().ok()?.into()),
            Self::F64 => Literal::Float(text.parse().ok()?),
            Self::Integer(ty) => {
                Literal::Integer(text.parse().ok().filter(|n| ty.range().contains(n))?, None)
            }
            Self::Text => Literal::Text(text.to_owned()),
        })
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Integer(ty) => return ty.fmt(f),
            Self::Text => "str",
        })
    }
}

/// A primitive integer type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integer {
    is_signed: bool,
    /// What follows the `i` or `u` in its name. Empty for [`Integer::UNKNOWN`].
    width: &'static str,
}

impl Integer {
    /// Stands for a type that the macro cannot see, such as an alias. It has the range of `i128`.
    pub const UNKNOWN: Self = Self { is_signed: true, width: "" };

    /// The type that Rust gives an integer when nothing else decides.
    pub const I32: Self = Self { is_signed: true, width: "32" };

    pub fn named(name: &str) -> Option<Self> {
        let rest = name.strip_prefix(['i', 'u'])?;
        let width =
            ["8", "16", "32", "64", "128", "size"].into_iter().find(|width| *width == rest)?;
        Some(Self { is_signed: name.starts_with('i'), width })
    }

    pub fn bits(self) -> u32 {
        match self.width.as_bytes() {
            [b'8'] => 8,
            [b'1', _] => 16,
            [b'3', _] => 32,
            // Rows must not depend on the target, so a pointer is always 64 bits wide.
            [b'6' | b's', ..] => 64,
            _ => 128,
        }
    }

    /// Whether it is `u128`, whose upper half the macro cannot hold.
    pub fn exceeds_i128(self) -> bool {
        !self.is_signed && self.bits() == 128
    }

    /// Its values, as far as an `i128` holds them.
    pub fn range(self) -> RangeInclusive<i128> {
        let max = i128::MAX >> (127u32 + u32::from(self.is_signed)).saturating_sub(self.bits());
        if self.is_signed { -max - 1..=max } else { 0..=max }
    }

    /// What it means that a result is outside [`range`](Self::range), perhaps by being above it.
    pub fn overflow(self, is_above: bool) -> NoValue {
        if self == Self::UNKNOWN || is_above && self.exceeds_i128() {
            NoValue::Unknown
        } else {
            NoValue::Misfit(Primitive::Integer(self))
        }
    }

    /// The low bits of a number as `ty` reads them, which is what `as` gives. `None` means `i32`.
    pub fn wrap_in(ty: Option<Self>, number: i128) -> Result<i128, NoValue> {
        let ty = ty.unwrap_or(Self::I32);
        let spare = 128 - ty.bits();
        let top = number << spare;
        match ty {
            Self::UNKNOWN => Err(NoValue::Unknown),
            _ if ty.is_signed => Ok(top >> spare),
            _ => (top.cast_unsigned() >> spare).try_into().or(Err(NoValue::Unknown)),
        }
    }

    /// The type of an operation on the two. Rust would refuse two different types, and the wider
    /// is what a cast would have given.
    pub fn unify(self, other: Self) -> Self {
        match (self, other) {
            (Self::UNKNOWN, known) | (known, Self::UNKNOWN) => known,
            _ if self.holds(other) => self,
            _ if other.holds(self) => other,
            _ => Self { is_signed: true, width: "128" },
        }
    }

    pub fn holds(self, other: Self) -> bool {
        self.range().contains(other.range().start()) && self.range().contains(other.range().end())
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.width)
    }
}
