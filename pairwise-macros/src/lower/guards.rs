//! Reads the conditions of the guards at the top of the body, such as `if !is_remote { return; }`.

use pairwise_core::Condition;
use proc_macro2::TokenTree;

use super::column::Columns;
use super::condition::Lowerer;
use crate::error::Errors;
use crate::syntax::Phrase;

/// The rows that enter a guard, if the rule language can read its condition.
pub fn read(tokens: &[TokenTree], columns: &Columns) -> Option<Condition> {
    let phrase = Phrase::condition(tokens).ok()?;
    let mut lowerer = Lowerer { columns, source: &phrase.source, errors: &mut Errors::default() };
    lowerer.rule(&phrase.expr).ok()
}
