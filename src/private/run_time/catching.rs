//! Runs one row, and outlives its panic.

use std::any::Any;
use std::cell::Cell;
use std::future::poll_fn;
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Once;
use std::task::Poll;

use pairwise_core::internal::exchange::Panic;

use crate::__private::TestResult;

/// What a row returned, or its panic.
pub type Caught = Result<TestResult, Panic>;

thread_local! {
    /// Where this thread last panicked.
    static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    /// Whether this thread runs an extra row, whose failure is not worth printing.
    pub static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

pub fn catch(row: impl FnOnce() -> TestResult) -> Caught {
    note_locations();
    catch_unwind(AssertUnwindSafe(row)).map_err(located)
}

pub async fn catch_async(row: impl Future<Output = TestResult>) -> Caught {
    note_locations();
    let mut row = pin!(row);
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| row.as_mut().poll(context))) {
        Ok(progress) => progress.map(Ok),
        Err(payload) => Poll::Ready(Err(located(payload))),
    })
    .await
}

/// Only a panic hook learns a panic's location. This one then calls the hook that it replaces,
/// unless the row is an extra one.
fn note_locations() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            // A thread that is ending has no variables left.
            _ = LOCATION.try_with(|last| last.set(info.location().map(ToString::to_string)));
            if !IS_QUIET.get() {
                previous(info);
            }
        }));
    });
    LOCATION.set(None);
}

fn located(payload: Box<dyn Any + Send>) -> Panic {
    Panic { location: LOCATION.take(), message: message(&*payload).to_owned() }
}

/// The text of a panic.
pub(super) fn message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic that is not text")
}
