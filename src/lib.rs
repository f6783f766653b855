//! Turns one test function into the few tests that hold every pair of its values.
//!
//! ```test_harness
//! use pairwise::pairwise;
//!
//! #[derive(Debug, PartialEq)]
//! enum Browser { Chrome, Firefox, Safari }
//! #[derive(Debug, PartialEq)]
//! enum Os { Windows, MacOs, Linux }
//!
//! #[pairwise(
//!     browser = [Browser::Chrome, Browser::Firefox, Browser::Safari],
//!     os = [Os::Windows, Os::MacOs, Os::Linux],
//!     language = ["en", "de"],
//!     constraint = browser == Safari => os == MacOs,
//! )]
//! fn home_page(browser: Browser, os: Os, language: &str, is_signed_in: bool) {
//!     assert!(browser != Browser::Safari || os == Os::MacOs);
//! }
//! ```
//!
//! [`macro@pairwise`] is the attribute, [`Values`] takes values from a type, [`model!`] shares parameters between functions, and [`Row`]
//! tells a test which row it is.
//!
//! The default feature `run-time` allows `in` and `where`, whose tests choose their own rows. Without
//! it the tests do not link the engine, which then is built only once under `--release`.

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[cfg(feature = "run-time")]
mod labelled;
mod row;

/// Makes one `#[test]` for each row of a small suite that covers the function's parameters.
///
/// ```test_harness
/// #[pairwise::pairwise(width = [0, 1, 80], fill = [' ', '0'], constraint = fill == '0' => width > 0)]
/// fn pads(width: usize, fill: char, is_left: bool) {
///     let padding = fill.to_string().repeat(width);
///     let line = if is_left { format!("{padding}x") } else { format!("x{padding}") };
///     assert_eq!(line.len(), width + 1);
/// }
/// ```
///
/// Each key with a list or a range gives values to the argument of that name, and a `bool` takes
/// both. Each `constraint` is a Rust condition that holds in every row, where `a => b` means "if a,
/// then b". `name in values` takes any `IntoIterator`, and `where condition` any Rust.
/// `strength = 3` covers triples in place of pairs.
///
/// `docs/attribute.md` in the repository has every option, and `docs/constraints.md` the language.
pub use pairwise_macros::pairwise;

/// Defines parameters and rules once, for many functions to use with `model = name`.
///
/// ```test_harness
/// use pairwise::pairwise;
///
/// pairwise::model! {
///     pub(crate) buffers {
///         capacity = [0, 1, 4096],
///         length = [0, 1, 100],
///         constraint = length <= capacity,
///     }
/// }
///
/// #[pairwise(model = buffers, byte = [0x00, 0xff])]
/// fn fills_in_place(capacity: usize, length: usize, byte: u8) {
///     let mut buffer = Vec::with_capacity(capacity);
///     let before = buffer.capacity();
///     buffer.resize(length, byte);
///     assert_eq!(buffer.capacity(), before);
/// }
/// ```
///
/// A model is imported like any other item. The names in its values are looked up where it is used.
pub use pairwise_macros::model;

#[cfg(feature = "run-time")]
pub use labelled::Labelled;
/// Lets `name = Type::*` take its values from a type: every variant of an enum, and every field of a struct.
///
/// ```test_harness
/// #[derive(pairwise::Values, PartialEq)]
/// enum Os { Linux, MacOs, Windows }
///
/// #[derive(pairwise::Values)]
/// enum Compression { Off, Zstd { #[values(1, 9, 19)] level: u8 } }
///
/// #[derive(pairwise::Values)]
/// struct Config { os: Os, compression: Compression, is_streaming: bool }
///
/// #[pairwise::pairwise(config = Config::*, constraint = config.os == Windows => !config.is_streaming)]
/// fn starts(config: Config) {
///     assert!(config.os != Os::Windows || !config.is_streaming);
/// }
/// ```
///
/// A field that is a `bool`, an `Option`, a tuple or another derived type needs nothing. Any other takes
/// `#[values(..)]`, or `#[values(skip)]` for its `Default`, which also leaves out a variant.
pub use pairwise_macros::Values;
pub use row::Row;

/// Compiles and runs the examples in the README and the manual.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/first-steps.md")]
    mod first_steps {}
    #[doc = include_str!("../docs/attribute.md")]
    mod attribute {}
    #[doc = include_str!("../docs/constraints.md")]
    mod constraints {}
    #[doc = include_str!("../docs/derive.md")]
    mod derive {}
    #[doc = include_str!("../docs/migrating.md")]
    mod migrating {}
    #[doc = include_str!("../docs/run-time.md")]
    mod run_time {}
    #[doc = include_str!("../docs/plans.md")]
    mod plans {}
}
