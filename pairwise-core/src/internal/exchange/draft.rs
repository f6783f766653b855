//! What the macro tells the test of a function with `in` or `where`, which finishes the model.

use super::wire::{Wire, wire};
use crate::{Condition, Model, Options, Strength};

/// A model that lacks the values after `in` and the rules that only Rust can evaluate.
pub struct Draft {
    /// A parameter written with `in` has one stand-in value. After the function's parameters comes an
    /// *answer column* for each `when` or guard that is in Rust, which is `false` or `true` as that
    /// condition is.
    pub model: Model,
    /// How to generate its rows.
    pub options: Options,
    /// The strength to add rows for, after those of the strategy.
    pub completion: Option<Strength>,
    /// What the body's skips ask of the rows.
    pub skips: Skips,
    /// The rows that must panic.
    pub panics: Condition,
    /// One for each check of the macro's reading of the rules.
    pub beliefs: Vec<Belief>,
}

/// What is left to do about the ways in which a body skips its work, besides its outcome rules.
#[derive(Clone)]
pub struct Skips {
    /// The parameters that decide a skip whose condition is unknown. Each combination of their values
    /// gets a complete suite of the rest.
    pub deciders: Vec<usize>,
    /// The rows that are not known to skip the work. A suite without one tests nothing.
    pub working: Condition,
}

/// What the macro expects of a comparison that it read from the spelling of the values.
#[derive(Clone)]
pub struct Belief {
    /// The rows where it should be false.
    pub is_false: Condition,
    /// The rows where it should be true. In the remaining rows it may be either.
    pub is_true: Condition,
}

wire!(struct Draft { model, options, completion, skips, panics, beliefs });
wire!(struct Skips { deciders, working });
wire!(struct Belief { is_false, is_true });

impl Skips {
    /// The error for a suite in which no row is [`working`](Self::working).
    pub const NO_WORK: &str = "every row skips the work of this test, so it tests nothing; \
                               correct the condition, or list a value that gets past it";
}

impl Belief {
    /// That it is true in just these rows.
    pub fn exactly(is_true: &Condition) -> Self {
        Self { is_false: !is_true.clone(), is_true: is_true.clone() }
    }

    /// That it is false in these rows.
    pub fn false_in(is_false: Condition) -> Self {
        Self { is_false, is_true: Condition::constant(false) }
    }

    /// The same belief, with each of its conditions rewritten.
    #[must_use]
    pub fn map(&self, rewrite: &mut dyn FnMut(&Condition) -> Condition) -> Self {
        Self { is_false: rewrite(&self.is_false), is_true: rewrite(&self.is_true) }
    }

    /// What is expected in one row, if anything.
    pub fn in_row(&self, row: &[usize]) -> Option<bool> {
        if self.is_true.holds(row) { Some(true) } else { self.is_false.holds(row).then_some(false) }
    }
}
