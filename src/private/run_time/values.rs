//! The values of a parameter that is written with `in`.

use std::fmt::{Debug, Display};

use pairwise_core::limits;

use super::labels::{self, Label};
use crate::__private::Failed;
use crate::Labelled;

pub struct List<T> {
    pub values: Vec<T>,
    pub labels: Vec<Label>,
}

/// What an iterator gives: a value, with or without a label.
#[diagnostic::on_unimplemented(
    message = "the values after `in` must be `Debug`, and `{Self}` is not"
)]
pub trait Entry {
    type Value;
    fn split(self) -> (Option<String>, Self::Value);
}

impl<T: Debug> Entry for T {
    type Value = T;
    fn split(self) -> (Option<String>, T) {
        (None, self)
    }
}

impl<L: Display, T> Entry for Labelled<L, T> {
    type Value = T;
    fn split(self) -> (Option<String>, T) {
        (Some(self.0.to_string()), self.1)
    }
}

impl<'e, L: Display, T> Entry for &'e Labelled<L, T> {
    type Value = &'e T;
    fn split(self) -> (Option<String>, &'e T) {
        (Some(self.0.to_string()), &self.1)
    }
}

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
pub fn values<A: Debug>(entries: impl IntoIterator<Item: Entry<Value: Item<A>>>) -> List<A> {
    List::new(
        entries.into_iter().map(Entry::split).map(|(label, item)| (label, item.into_argument())),
    )
}

/// The values as they come.
pub fn items<E: Entry<Value: Debug>>(entries: impl IntoIterator<Item = E>) -> List<E::Value> {
    List::new(entries.into_iter().map(Entry::split))
}

impl<T: Debug> List<T> {
    fn new(entries: impl Iterator<Item = (Option<String>, T)>) -> Self {
        let mut list = Self { values: Vec::new(), labels: Vec::new() };
        // One past the limit is enough to refuse an endless iterator.
        for (given, value) in entries.take(limits::VALUES + 1) {
            list.labels.push(Label::new(given, &value));
            list.values.push(value);
        }
        labels::tell_apart(&mut list.labels);
        list
    }

    pub fn has_label(&self, value: usize, text: &str) -> bool {
        self.labels[value].is(text)
    }
}

/// The value that a plan's label stands for.
pub fn pick<T>(mut list: List<T>, label: &str) -> Result<T, Failed> {
    let gone = || format!("the plan has the value `{label}`, which is gone; update it");
    let index = super::reported(labels::in_plan(&list.labels, label).ok_or_else(gone))?;
    Ok(list.values.swap_remove(index))
}
