//! Other crates' attributes. Each row must be listed exactly once.

use std::sync::atomic::{AtomicBool, Ordering};

use pairwise::pairwise;
use pretty_assertions::assert_eq;
use rstest::{fixture, rstest};
use serial_test::serial;
use tokio::runtime::{Handle, RuntimeFlavor};

use crate::listing::{ignored, names};

#[pairwise]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn tokio_below(flag: bool) -> Result<(), tokio::task::JoinError> {
    assert_eq!(Handle::current().runtime_flavor(), RuntimeFlavor::MultiThread);
    assert_eq!(tokio::spawn(async move { flag }).await?, flag);
    Ok(())
}

#[tokio::test]
#[pairwise]
async fn tokio_above(flag: bool) {
    assert_eq!(tokio::spawn(async move { flag }).await.unwrap(), flag);
}

#[pairwise(test_attr(tokio::test(flavor = "current_thread")))]
async fn explicit(_flag: bool) {
    tokio::task::yield_now().await;
}

#[pairwise]
#[test]
fn plain_below(_flag: bool) {}

#[pairwise]
#[test_log::test]
fn logged_below(_flag: bool) {}

#[test_log::test]
#[pairwise]
fn logged_above(_flag: bool) {}

#[pairwise]
#[test_log::test(tokio::test)]
async fn logged_tokio_below(_flag: bool) {
    tokio::task::yield_now().await;
}

#[test_log::test(tokio::test)]
#[pairwise]
async fn logged_tokio_above(_flag: bool) {
    tokio::task::yield_now().await;
}

#[test_log::test]
#[pairwise]
#[tokio::test]
async fn logged_then_tokio(_flag: bool) {
    tokio::task::yield_now().await;
}

#[pairwise]
#[test_log::test]
#[tokio::test]
async fn both_below(_flag: bool) {
    tokio::task::yield_now().await;
}

mod imported {
    use test_log::test;

    #[pairwise::pairwise]
    #[test]
    fn renamed_test(_flag: bool) {}

    #[pairwise::pairwise]
    #[test(tokio::test)]
    async fn renamed_async_test(_flag: bool) {
        tokio::task::yield_now().await;
    }
}

fn work_alone() {
    static IS_BUSY: AtomicBool = AtomicBool::new(false);
    assert!(!IS_BUSY.swap(true, Ordering::SeqCst));
    std::thread::sleep(std::time::Duration::from_millis(5));
    IS_BUSY.store(false, Ordering::SeqCst);
}

#[pairwise]
#[serial]
fn one_at_a_time(_flag: bool) -> std::io::Result<()> {
    work_alone();
    Ok(())
}

#[pairwise]
#[serial]
#[tokio::test]
async fn serial_then_tokio(_flag: bool) {
    tokio::task::yield_now().await;
    work_alone();
}

#[tokio::test]
#[pairwise]
#[serial]
async fn tokio_then_serial(_flag: bool) {
    work_alone();
}

#[should_panic(expected = "always")]
#[pairwise]
fn panics_above(_flag: bool) {
    panic!("always");
}

#[pairwise]
#[should_panic(expected = "always")]
fn panics_below(_flag: bool) -> Result<(), String> {
    panic!("always");
}

#[pairwise]
#[ignore = "shows that a row can be ignored"]
fn skipped(_flag: bool) {}

#[pairwise]
#[cfg(false)]
fn absent(flag: Unknown) {}

/// Documented.
#[expect(unused_variables, reason = "the lint must be met on the function, and only there")]
#[pairwise(flag = [false = 300, true = 1], module = renamed)]
#[allow(overflowing_literals)]
#[deny(warnings)]
fn linted(flag: u8) {}

#[fixture]
fn base(#[default(10)] start: u8) -> u8 {
    start
}

#[fixture]
fn is_ready() -> bool {
    true
}

#[fixture]
#[allow(clippy::unused_async)]
async fn later() -> u8 {
    3
}

#[fixture]
fn fresh<T: Default>() -> Vec<T> {
    vec![T::default()]
}

const START: u8 = 20;

#[pairwise(flag = [false, true])]
#[rstest]
fn fixtures(
    base: u8,
    #[from(base)]
    #[with(self::START)]
    mut other: u8,
    is_ready: bool,
    _flag: bool,
) {
    other += 1;
    assert_eq!((base, other, is_ready), (10, 21, true));
}

#[pairwise]
#[rstest]
#[tokio::test]
async fn async_fixtures(
    #[future] later: u8,
    #[future(awt)]
    #[from(later)]
    now: u8,
    #[values(false, true)] _flag: bool,
) {
    assert_eq!(later.await, now);
}

#[pairwise(T = [u8, String])]
#[rstest]
fn generic_fixture<T: Default + PartialEq>(fresh: Vec<T>, _base: u8) {
    assert!(fresh == [T::default()]);
}

#[test]
fn each_row_is_listed_once() {
    let functions = "tokio_below tokio_above explicit plain_below logged_below logged_above \
        logged_tokio_below logged_tokio_above imported::renamed_test imported::renamed_async_test \
        one_at_a_time serial_then_tokio tokio_then_serial panics_above panics_below skipped renamed \
        fixtures async_fixtures logged_then_tokio both_below";
    for function in functions.split(' ') {
        assert_eq!(
            names(&format!("attributes::{function}")),
            ["flag_false", "flag_true"],
            "{function}"
        );
    }
    assert_eq!(names("attributes::generic_fixture"), ["t_string", "t_u8"]);
    assert_eq!(ignored("attributes"), ["skipped::flag_false", "skipped::flag_true"]);
    assert_eq!(names("attributes::absent"), [""; 0]);
}

#[pairwise]
#[googletest::gtest]
fn under_gtest(flag: bool) -> googletest::Result<()> {
    googletest::verify_that!(u8::from(flag), googletest::matchers::le(1))
}

#[pairwise]
#[tracing_test::traced_test]
fn traced(flag: bool) {
    tracing::info!("flag is {flag}");
    assert!(logs_contain(&format!("is {flag}")) && !logs_contain(&format!("is {}", !flag)));
    logs_assert(|lines: &[&str]| if lines.len() == 1 { Ok(()) } else { Err(flag.to_string()) });
}

#[test]
fn attributes_that_wrap_the_body_run_each_row_once() {
    for function in ["attributes::under_gtest", "attributes::traced"] {
        assert_eq!(names(function), ["flag_false", "flag_true"]);
    }
}
