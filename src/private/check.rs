//! Checks what the macro believed of a row, from the spelling of its values, against the values.
//!
//! A row's *beliefs* are a line of digits. The first says whether the row must panic. Then each
//! check has two: whether its test is believed false, and whether it is believed true. Lines of the
//! form `key = value` may follow, for messages.

use std::any::type_name;
pub use std::any::type_name_of_val;
use std::fmt::Display;
use std::ops::Deref;
pub use std::process::{ExitCode, Termination};
use std::str::FromStr;

/// The result of a test that cannot tell.
pub const UNKNOWN: Option<bool> = None;

pub fn has_belief(beliefs: &str, check: usize) -> bool {
    believes(beliefs, check, false) || believes(beliefs, check, true)
}

fn believes(beliefs: &str, check: usize, truth: bool) -> bool {
    beliefs.as_bytes()[1 + 2 * check + usize::from(truth)] == b'1'
}

/// Whether the result of any check's test is against its belief. That is a panic, unless a panic
/// would pass the row.
///
/// `about` has a paragraph for each check. Its lines are its kind, the rule's text, the comparison
/// or the type that overflows, how to write it with `where`, and each key in it or `key = value`.
#[track_caller]
pub fn fails(beliefs: &str, results: &[Option<bool>], about: &str) -> bool {
    let is_wrong =
        |check: &usize| results[*check].is_some_and(|own| believes(beliefs, *check, !own));
    let Some(check) = (0..results.len()).find(is_wrong) else { return false };
    let message = explain(beliefs, about.split("\n\n").nth(check).unwrap_or_default());
    assert!(beliefs.starts_with('1'), "{message}");
    eprintln!("{message}");
    true
}

fn explain<'a>(beliefs: &'a str, about: &'a str) -> String {
    let mut lines = about.lines();
    let [kind, rule, comparison, advice] = [(); 4].map(|()| lines.next().unwrap_or_default());
    let line_of = |key: &'a str| {
        let mut lines = beliefs.lines().map(str::trim_start);
        lines.find(|line| line.starts_with(&format!("{key} = "))).unwrap_or(key)
    };
    let cells = lines.map(line_of).collect::<Vec<_>>().join(", ");
    let (kind, remedy) = match kind {
        "overflow" => return format!("the rule `{rule}` overflows `{comparison}` for {cells}"),
        "guard" => (kind, "name the parameters that decide the guard with `early_return(..)`"),
        "cell" => (kind, "use a label"),
        _ => ("rule", advice),
    };
    format!(
        "the macro misread the {kind} `{rule}` for {cells}, so the rows may be wrong\n\
         it knows a value only by its spelling, and Rust disagrees about `{comparison}`\n\
         spell each value one way, in the list and in the {kind}, or {remedy}"
    )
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
