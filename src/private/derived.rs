//! What `#[derive(Values)]` implements, so that a test can build a type whose fields it cannot see.

use super::{Failed, no_such_row};

/// Which value to build: the index of a variant or of a listed value, and a choice for each part. The
/// parts of an enum are the fields of all its variants.
pub struct Choice<'a>(pub usize, pub &'a [Choice<'a>]);

impl Choice<'_> {
    /// The first value of a part, and of everything in it.
    pub const FIRST: Self = Self(0, &[]);

    #[must_use]
    pub fn part(&self, position: usize) -> &Self {
        self.1.get(position).unwrap_or(&Self::FIRST)
    }
}

#[diagnostic::on_unimplemented(message = "`{Self}` does not have `#[derive(pairwise::Values)]`")]
pub trait Values: Sized {
    /// Fails if a listed string cannot be parsed.
    fn build(choice: &Choice<'_>) -> Result<Self, Failed>;

    /// Whether the values of a list all differ, if that can be told. `route` has the position of each
    /// part on the way to the list.
    fn are_distinct(route: &[usize]) -> Option<bool>;
}

pub fn are_distinct<T>(
    indices: &[usize],
    value: &dyn Fn(usize) -> Result<T, Failed>,
    are_equal: &dyn Fn(&T, &T) -> Option<bool>,
) -> Option<bool> {
    let mut earlier = Vec::new();
    for &index in indices {
        let next = value(index).ok()?;
        for other in &earlier {
            if are_equal(other, &next)? {
                return Some(false);
            }
        }
        earlier.push(next);
    }
    Some(true)
}

/// The value of a variant's field in a row without that variant.
#[must_use]
pub fn absent<T>() -> T {
    no_such_row()
}
