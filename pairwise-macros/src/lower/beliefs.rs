//! What the macro assumed of the values while it read the rules.
//!
//! It knows most values only by their spelling, and two spellings may be one value. So a comparison
//! that rests on spelling leaves a *check*, in which each test compares the real values. What the
//! macro expects of a check in some row is its *belief*.

use pairwise_core::Condition;
use pairwise_core::internal::exchange::Belief;
use proc_macro2::TokenStream;

use crate::error::Site;

/// What the rules leave to be settled after the rows are chosen.
#[derive(Default)]
pub struct Beliefs {
    pub checks: Vec<Check>,
    /// The rules that name a parameter with an alias.
    pub aliased: Vec<AliasedRule>,
}

/// A rule that may be read in two ways: the engine takes a value and its aliases for one, and Rust
/// may tell them apart.
pub struct AliasedRule {
    /// The rule as the engine has it.
    pub by_value: Condition,
    /// The rule as Rust reads it, over [forms](crate::ast::attribute::Parameter::forms).
    pub by_form: Condition,
    pub is_constraint: bool,
    pub spelling: String,
    pub site: Site,
}

/// What a phrase is read as.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Constraint,
    /// `invalid(when = ..)`. In the rules that are read after it, `is_invalid()` is true of its rows.
    Rejection,
    /// `ignore(when = ..)`, whose rows run no check.
    Ignore,
    /// Any other `when`.
    Outcome,
    /// A condition in the body that decides a skip. That is real Rust, so it has no labels or bare
    /// words, and it need not be true of any value.
    Guard,
    /// A value in `include(..)`, or in a list that narrows a model's.
    Cell,
    /// No phrase, but the check that a rule's arithmetic does not overflow.
    Overflow,
}

#[derive(Clone)]
pub struct Check {
    /// An expression of type `Option<bool>`, as [`access`](super::variable::access) describes.
    pub test: TokenStream,
    /// Its conditions are over [forms](crate::ast::attribute::Parameter::forms).
    pub belief: Belief,
    /// The parameters that it tests.
    pub parameters: Vec<usize>,
    /// The `key = value` that it tests, if that is a listed constant rather than the row's value.
    pub cell: Option<String>,
    pub comparison: String,
    pub rule: String,
    pub purpose: Purpose,
    /// Whether the test calls the user's code, and so should run only where something is believed.
    pub runs_code: bool,
}
