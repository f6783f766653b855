//! An alias runs, and only where Rust finds that the rules allow it.

use pairwise::pairwise;
use pretty_assertions::assert_eq;

use crate::listing::{count_with, names};

#[pairwise(n = [#[alias(100)] 1, 50], m = 0..3, constraint = on => n < 10)]
fn ordered(n: u8, on: bool, _m: u8) {
    assert!(!on || n < 10);
}

#[pairwise(
    host = [#[alias("B")] "a", "c"],
    m = 0..3,
    constraint = m == 0 => host == "a",
    constraint = m == 1 => host == "B",
)]
fn either_form(host: &str, m: u8) {
    assert!((m != 0 || host == "a") && (m != 1 || host == "B"));
}

// No row of a pairwise suite need have the one combination that allows the alias.
#[pairwise(n = [#[alias(100)] 1, 2], a = 0..4, b = 0..4, constraint = n > 9 => a == 3 && b == 2 && c)]
fn narrow(n: u8, a: u8, b: u8, c: bool) {
    assert!(n <= 9 || a == 3 && b == 2 && c);
}

#[pairwise(host = [#[alias("B")] local = "a", "c"], constraint = host == local || on)]
fn labelled(host: &str, on: bool) {
    assert!(host != "c" || on);
}

#[pairwise(n = [#[alias(100)] 1, 2], a = 0..3, b = 0..3)]
fn guarded(n: u8, a: u8, b: u8) {
    if n > 9 && a > 0 {
        return;
    }
    assert!(b < 3);
}

#[test]
fn every_alias_runs() {
    for (function, alias) in [
        ("ordered", "n_100"),
        ("either_form", "host_b"),
        ("narrow", "n_100"),
        ("labelled", "host_b"),
        ("guarded", "n_100"),
    ] {
        assert!(count_with(&names(&format!("aliases::{function}")), alias) > 0, "in {function}");
    }
}

#[test]
fn an_alias_does_not_take_a_row_through_a_guard() {
    let tests = names("aliases::guarded");
    let with_alias = tests.iter().filter(|name| name.starts_with("n_100__"));
    assert_eq!(with_alias.filter(|name| !name.contains("a_0")).count(), 0);
}
