//! What a test can know about its own row.

use std::fmt;

/// The row that a test is running. An argument marked `#[row]` receives it.
///
/// ```test_harness
/// use pairwise::{Row, pairwise};
///
/// #[pairwise(text = [zero = "0", #[invalid] word = "zero"], radix = [2, 10])]
/// fn parses(#[row] row: Row, text: &str, radix: u32) {
///     assert_eq!(u8::from_str_radix(text, radix).is_err(), row.is_invalid());
///     assert!(row.name().starts_with(&format!("text_{}__radix_{radix}", row.label("text"))));
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub(crate) name: &'static str,
    pub(crate) id: &'static str,
    pub(crate) labels: &'static [(&'static str, &'static str)],
    pub(crate) is_invalid: bool,
}

impl Row {
    /// The test's name, without its module. It is unique in the function and can be a file name.
    #[must_use]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Twelve hexadecimal digits that stand for the row's values, for where its name is too long,
    /// such as after a snapshot's own name. A row keeps its id as long as it keeps its values' names.
    #[must_use]
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The label of a parameter's value: the one it was given, or else its short spelling, such as
    /// `Safari` for `Browser::Safari`. Any of a group of linked columns finds their shared label.
    ///
    /// # Panics
    ///
    /// When there is no such parameter.
    #[must_use]
    #[track_caller]
    pub fn label(&self, parameter: &str) -> &'static str {
        let is_named =
            |name: &str| name.trim_matches(['(', ')']).split(", ").any(|key| key == parameter);
        match self.labels().find(|(name, _)| *name == parameter || is_named(name)) {
            Some((_, label)) => label,
            None => panic!("there is no parameter `{parameter}` in the row `{self}`"),
        }
    }

    /// Each parameter's name and its value's label, in order.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = (&'static str, &'static str)> + use<> {
        self.labels.iter().copied()
    }

    /// Whether one of the values is marked `#[invalid]`, or an `invalid(when = ..)` holds.
    #[must_use]
    pub fn is_invalid(&self) -> bool {
        self.is_invalid
    }
}

/// Writes the labels, such as `browser = Safari, language = en`.
impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, label)) in self.labels().enumerate() {
            write!(f, "{}{name} = {label}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
