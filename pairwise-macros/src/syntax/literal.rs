//! The values that the macro can compare and order by itself.

use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use syn::Lit;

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
            Lit::Int(int) if int.suffix().starts_with('f') => Self::Float(int.base10_parse().ok()?),
            Lit::Int(int) => Self::Integer(int.base10_parse().ok()?, Integer::named(int.suffix())),
            Lit::Float(float) => Self::Float(float.base10_parse().ok()?),
            _ => return None,
        })
    }

    /// `None` when the two are of different kinds.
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
            Self::Float(number) => format!("{:?}", number + 0.0),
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

/// A primitive integer type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integer {
    is_signed: bool,
    bits: u32,
    is_pointer_sized: bool,
}

impl Integer {
    /// Stands for a type that the macro cannot see, such as an alias.
    pub const WIDEST: Self = Self { is_signed: true, bits: 128, is_pointer_sized: false };

    pub fn named(name: &str) -> Option<Self> {
        let bits = match name.strip_prefix(['i', 'u'])? {
            "8" => 8,
            "16" => 16,
            "32" => 32,
            // Rows must not depend on the target, so a pointer is always 64 bits wide.
            "64" | "size" => 64,
            "128" => 128,
            _ => return None,
        };
        Some(Self {
            is_signed: name.starts_with('i'),
            bits,
            is_pointer_sized: name.ends_with("size"),
        })
    }

    /// Its values, as far as an `i128` holds them.
    pub fn range(self) -> RangeInclusive<i128> {
        let max = i128::MAX >> (127u32 + u32::from(self.is_signed)).saturating_sub(self.bits);
        if self.is_signed { -max - 1..=max } else { 0..=max }
    }

    /// `MIN` or `MAX`.
    pub fn constant(self, name: &str) -> Option<i128> {
        match name {
            "MIN" => Some(*self.range().start()),
            "MAX" if self.is_signed || self.bits < 128 => Some(*self.range().end()),
            _ => None,
        }
    }

    /// What `as` makes of a number, if an `i128` holds that.
    pub fn wrap(self, number: i128) -> Option<i128> {
        let spare = 128 - self.bits;
        let top = number << spare;
        if self.is_signed {
            Some(top >> spare)
        } else {
            (top.cast_unsigned() >> spare).try_into().ok()
        }
    }

    /// A type that holds the values of both.
    pub fn widen(self, other: Self) -> Self {
        [self, other]
            .into_iter()
            .find(|ty| ty.holds(self) && ty.holds(other))
            .unwrap_or(Self::WIDEST)
    }

    pub fn holds(self, other: Self) -> bool {
        self.range().contains(other.range().start()) && self.range().contains(other.range().end())
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_signed { "i" } else { "u" })?;
        if self.is_pointer_sized { f.write_str("size") } else { self.bits.fmt(f) }
    }
}
