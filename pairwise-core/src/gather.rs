//! `collect` and `extend` for vectors, in forms that are quick to compile.
//!
//! The standard ones specialise on the iterator, which compiles some sixteen functions for each
//! use. These compile about four, and every user builds them before their first test.

/// [`Iterator::collect`] into a vector.
pub trait IntoVec: Iterator + Sized {
    /// The items, in order.
    fn into_vec(mut self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        #[expect(clippy::while_let_on_iterator, reason = "`for` compiles an `into_iter` too")]
        while let Some(item) = self.next() {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> IntoVec for I {}

/// [`Extend::extend`] for a vector.
pub trait PushAll<T> {
    /// Adds the items at the end.
    fn push_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> PushAll<T> for Vec<T> {
    fn push_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}
