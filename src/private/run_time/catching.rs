//! Runs one row, and outlives its panic.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::Poll;
use std::thread;

use crate::__private::TestResult;

/// How a row ended.
pub type Ending = thread::Result<TestResult>;

pub fn catch(row: impl FnOnce() -> TestResult) -> Ending {
    catch_unwind(AssertUnwindSafe(row))
}

pub async fn catch_async(row: impl Future<Output = TestResult>) -> Ending {
    let mut row = pin!(row);
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| row.as_mut().poll(context))) {
        Ok(progress) => progress.map(Ok),
        Err(panic) => Poll::Ready(Err(panic)),
    })
    .await
}

/// The text of a panic.
pub(super) fn message(panic: &(dyn std::any::Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic that is not text")
}
