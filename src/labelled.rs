//! A value after `in` with a label of the user's own.

/// A label and a value, as an item after `in`. The argument gets the value, and the label names its
/// rows, as `big` does in the list `[big = vec![7; 800]]`.
///
/// ```test_harness
/// use pairwise::{Labelled, Row, pairwise};
///
/// #[pairwise(input in (1..4).map(|kib| Labelled(format!("{kib} KiB"), vec![0; kib << 10])))]
/// fn hashes(#[row] row: Row, input: Vec<u8>) {
///     assert_eq!(row.label("input"), format!("{} KiB", input.len() >> 10));
/// }
/// ```
// It must not be `Debug`: that is how `Entry` tells it from a bare value.
#[allow(missing_debug_implementations)]
#[derive(Clone, Copy)]
pub struct Labelled<L, T>(pub L, pub T);
