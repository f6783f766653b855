//! The values of a parameter that is written with `in`, and their labels.

use std::collections::HashSet;
use std::fmt::Debug;

use pairwise_core::internal::format::plan;
use pairwise_core::internal::names;
use pairwise_core::{Parameter, limits};

use crate::__private::Failed;

/// An item that gives an argument of type `A`. Many iterators lend their items.
#[diagnostic::on_unimplemented(
    message = "the argument is a `{A}`, but these values are `{Self}`",
    label = "convert them, as with `.into_iter().map(..)`"
)]
pub trait Item<A> {
    fn into_argument(self) -> A;
}

impl<A> Item<A> for A {
    fn into_argument(self) -> A {
        self
    }
}

impl<A: Clone> Item<A> for &A {
    fn into_argument(self) -> A {
        self.clone()
    }
}

/// The values for an argument that owns an `A`.
pub fn values<A: Debug>(values: impl IntoIterator<Item: Item<A>>) -> Vec<A> {
    items(values.into_iter().map(Item::into_argument))
}

/// The values as they come. One past the limit is enough to refuse an endless iterator.
pub fn items<T: Debug>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().take(limits::VALUES + 1).collect()
}

/// A list of values of any type.
pub trait Values {
    fn texts(&self) -> Vec<String>;
    fn is_string(&self, index: usize) -> bool;
}

impl<T: Debug> Values for Vec<T> {
    fn texts(&self) -> Vec<String> {
        self.iter().map(|value| label(value)).collect()
    }

    fn is_string(&self, index: usize) -> bool {
        format!("{:?}", self[index]).starts_with('"')
    }
}

/// What tables and plans call a value: its `Debug` form on one line, and a plain string as it is.
pub fn label(value: &dyn Debug) -> String {
    let text = format!("{value:?}");
    match text.strip_circumfix('"', '"') {
        Some(inside) if names::is_plain_text(inside) => inside.to_owned(),
        _ if text.trim().is_empty() => "_".to_owned(),
        _ => text.trim().replace(char::is_control, " "),
    }
}

/// A parameter with these values. Two that print alike may differ, so the later ones get a number.
/// A plan cannot rely on that, as the next process may be given them in another order.
pub(super) fn parameter(
    name: &str,
    values: &dyn Values,
    has_plan: bool,
) -> Result<Parameter, String> {
    let mut labels = values.texts();
    let mut taken = HashSet::new();
    for (index, label) in labels.iter_mut().enumerate() {
        while !taken.insert(label.clone()) {
            if has_plan {
                return Err(format!(
                    "two values of `{name}` print as `{label}`, so a plan cannot tell them apart; \
                     give each a `Debug` form of its own, or remove the repeat"
                ));
            }
            *label = format!("{label} #{}", index + 1);
        }
    }
    Ok(Parameter::new(name, labels))
}

/// What names a value in `include(..)`. A label that is no plain number or variant goes in quotes.
pub(super) fn as_included(values: &dyn Values, index: usize, label: &str) -> String {
    let is_variant = label.starts_with(char::is_uppercase)
        && label.split(['(', ')']).all(|word| {
            word.chars().all(char::is_alphanumeric)
                && (word.len() < 2 || word.contains(char::is_lowercase))
        });
    let is_code = is_variant || label.parse::<u128>().is_ok() || label.parse::<bool>().is_ok();
    if is_code && !values.is_string(index) || label.starts_with('"') && label.ends_with('"') {
        label.to_owned()
    } else {
        format!("{label:?}")
    }
}

/// The value that a plan's label stands for.
pub fn pick<T: Debug>(mut values: Vec<T>, label: &str) -> Result<T, Failed> {
    let index = position(&values, label)?;
    Ok(values.swap_remove(index))
}

fn position(values: &dyn Values, label: &str) -> Result<usize, Failed> {
    let found = plan::value(&Parameter::new("", values.texts()), label).map(|(value, _)| value);
    super::reported(
        found.ok_or_else(|| format!("the plan has the value `{label}`, which is gone; update it")),
    )
}
