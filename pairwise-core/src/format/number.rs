//! Values that read as numbers.

use std::cmp::Ordering;

/// A number as a model writes it. Integers stay exact beyond the 53 bits of a float.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    nearest: f64,
    /// Its exact value, if it is whole.
    pub integer: Option<i128>,
}

impl Number {
    /// Reads what C's `strtod` reads, as PICT tells numbers from text by it. NaN and hexadecimal
    /// fractions are left out.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse::<i128>() {
            return Some(integer.into());
        }
        if let Some((sign @ ("" | "+" | "-"), digits)) =
            text.split_once("0x").or_else(|| text.split_once("0X"))
            && !digits.starts_with(['+', '-'])
        {
            return i128::from_str_radix(&format!("{sign}{digits}"), 16).ok().map(Self::from);
        }
        let nearest = text.parse::<f64>().ok().filter(|number| !number.is_nan())?;
        let is_whole = nearest.fract() == 0.0 && nearest.abs() < 1e15;
        Some(Self { nearest, integer: is_whole.then_some(nearest as i128) })
    }

    /// A spelling that equal numbers share.
    pub fn canonical(self) -> String {
        self.integer.map_or_else(|| self.nearest.to_string(), |integer| integer.to_string())
    }

    /// A total order, since no number is NaN.
    pub fn compare(&self, other: &Self) -> Ordering {
        // Large integers can round to the same float, and then differ in what rounding took off.
        let excess = |n: &Self| n.integer.map_or(0, |integer| integer - n.nearest as i128);
        match self.nearest.partial_cmp(&other.nearest) {
            Some(Ordering::Equal) | None => excess(self).cmp(&excess(other)),
            Some(ordering) => ordering,
        }
    }
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        Self { nearest: integer as f64, integer: Some(integer) }
    }
}
