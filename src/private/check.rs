//! Checks what the macro believed of a row, from the spelling of its values, against the values.

use std::any::type_name;
pub use std::any::type_name_of_val;
use std::fmt::Display;
use std::ops::Deref;
pub use std::process::{ExitCode, Termination};
use std::str::FromStr;

pub use super::derived::Values;

/// The result of a test that cannot tell.
pub const UNKNOWN: Option<bool> = None;

/// What the macro expects of one row.
pub struct Beliefs<'a> {
    pub must_panic: bool,
    /// For each check, the result that it should have, if the macro relied on one.
    pub results: &'a [Option<bool>],
    /// A line for each parameter, which is `key = value` for those that a check tests.
    pub values: &'a str,
}

/// What to say of a check that fails: some text, the row's values of some parameters, and more text.
pub struct Message {
    pub before: &'static str,
    pub parameters: &'static [usize],
    pub after: &'static str,
}

impl Beliefs<'_> {
    /// Whether any check has another result than it should. That is a panic, unless a panic would
    /// pass the row.
    #[track_caller]
    #[must_use]
    pub fn are_wrong(&self, results: &[Option<bool>], messages: &[Message]) -> bool {
        let is_wrong = |(believed, found): (&Option<bool>, &Option<bool>)| {
            believed.is_some() && found.is_some() && believed != found
        };
        let Some(check) = self.results.iter().zip(results).position(is_wrong) else { return false };
        let Message { before, parameters, after } = messages[check];
        let values = parameters.iter().filter_map(|&index| self.values.lines().nth(index));
        let message = format!("{before}{}{after}", Vec::from_iter(values).join(", "));
        assert!(self.must_panic, "{message}");
        eprintln!("{message}");
        true
    }
}

/// Two values to compare. Where their types have no such operator its method does not apply, and
/// rustc goes on to that of [`Incomparable`]. So values need no trait.
pub struct Operands<'a, A: ?Sized, B: ?Sized>(pub &'a A, pub &'a B);

impl<A: PartialEq<B> + ?Sized, B: ?Sized> Operands<'_, A, B> {
    pub fn have_equality(&self) -> bool {
        true
    }

    pub fn are_equal(&self) -> Option<bool> {
        Some(*self.0 == *self.1)
    }
}

impl<A: PartialOrd<B> + ?Sized, B: ?Sized> Operands<'_, A, B> {
    pub fn are_less(&self) -> Option<bool> {
        Some(*self.0 < *self.1)
    }

    pub fn are_less_or_equal(&self) -> Option<bool> {
        Some(*self.0 <= *self.1)
    }
}

impl<A: ?Sized, B: ?Sized> Deref for Operands<'_, A, B> {
    type Target = Incomparable;

    fn deref(&self) -> &Incomparable {
        &Incomparable
    }
}

pub struct Incomparable;

impl Incomparable {
    pub fn have_equality(&self) -> bool {
        false
    }

    pub fn are_equal(&self) -> Option<bool> {
        None
    }

    pub fn are_less(&self) -> Option<bool> {
        None
    }

    pub fn are_less_or_equal(&self) -> Option<bool> {
        None
    }
}

/// A constant that a rule may mean, and the listed value that it means otherwise.
pub struct Either<'a, A, B>(pub &'a A, pub B);

impl<T: Clone> Either<'_, T, T> {
    pub fn into_choice(self) -> T {
        self.0.clone()
    }
}

/// The method that rustc turns to when the constant is of another type.
pub trait Otherwise<B> {
    fn into_choice(self) -> B;
}

impl<A, B> Otherwise<B> for Either<'_, A, B> {
    fn into_choice(self) -> B {
        self.1
    }
}

/// Gives `value` the type of `_example`, by inference or coercion.
pub fn like<T>(_example: &T, value: T) -> T {
    value
}

/// `text` as a value of the type of `_example`.
pub fn parsed<T: FromStr>(_example: &T, text: &str) -> Option<T> {
    text.parse().ok()
}

pub fn are_one_type<A: ?Sized, B: ?Sized>() -> Option<bool> {
    Some(type_name::<A>() == type_name::<B>())
}

pub fn displays_as(value: &dyn Display, text: &str) -> Option<bool> {
    Some(value.to_string() == text)
}
