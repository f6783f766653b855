//! What `cargo pairwise`, the macro and the generated tests tell each other.
//!
//! | From | To | What | By way of |
//! |---|---|---|---|
//! | The command | The macro | A [`Task`], and [`Probes`] | The task's variable |
//! | The macro | A test with `in` or `where` | A [`Draft`] | A string in the test's code |
//! | The command | The test [`ROWS`] | An [`Order`] | The variable [`ORDER`] |
//! | The command | The test [`ROWS`] | How long a row may take | The variable [`TIMEOUT`] |
//! | The tests | The command | Each [`Message`] | The file that the variable [`JOURNAL`] names |
//!
//! Nothing here is read back from text that is meant for people.

mod description;
mod draft;
#[cfg(feature = "tools")]
mod journal;
mod messages;
mod requests;
mod wire;

pub use description::{Description, ExtraRows, FormId, RowTest, ValueId, WrittenValue};
pub use draft::{Belief, Draft, Skips};
#[cfg(feature = "tools")]
pub use journal::{Binary, Entry, read_journal};
pub use messages::{Message, Panic, RowEnding};
pub use requests::{Only, Order, Probes, ProbesFor};
pub use wire::Wire;

/// A test that each function gets while a variable is set. No row's name begins with `_`.
#[derive(Clone, Copy)]
pub struct Task {
    /// The variable, which the macro reads.
    pub variable: &'static str,
    /// The test's name.
    pub test: &'static str,
}

/// Prints the rows.
pub const SHOW: Task = Task { variable: "PAIRWISE_SHOW", test: "_show" };
/// Writes the model and the rows to the folder that the variable names.
pub const EXPORT: Task = Task { variable: "PAIRWISE_EXPORT", test: "_export" };
/// Writes the plan.
pub const UPDATE: Task = Task { variable: "PAIRWISE_UPDATE", test: "_update_plan" };
/// Sends a [`Description`]. The variable holds [`Probes`].
pub const DESCRIBE: Task = Task { variable: "PAIRWISE_DESCRIBE", test: "_describe" };

/// The one test that runs the rows of a function with `in` or `where`.
pub const ROWS: &str = "rows";
/// The ignored test that runs those that `ignore(..)` applies to. A filter for [`ROWS`] finds it too.
pub const IGNORED_ROWS: &str = "rows_ignored";
/// What a row with a test of its own prints before its name. `docs/attribute.md` promises it.
pub const ANNOUNCEMENT: &str = "pairwise row ";

/// The variable that holds an [`Order`].
pub const ORDER: &str = "PAIRWISE_ORDER";
/// The variable that holds the seconds after which a row has hung, and ends its process.
pub const TIMEOUT: &str = "PAIRWISE_TIMEOUT";
/// The variable that names the file to which tests append their messages. A file outlives a crash,
/// and no test runner hides it or mixes it with other output.
pub const JOURNAL: &str = "PAIRWISE_JOURNAL";
