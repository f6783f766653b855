//! Bodies that return early.

#![allow(clippy::needless_return, clippy::many_single_char_names, reason = "the shapes under test")]

use std::collections::BTreeSet;

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::listing::{names, pairs};

/// The pairs of the rows that get past every guard, and the number of rows that do not.
fn reach(function: &str) -> (usize, usize) {
    let tests = names(&format!("early_returns::{function}"));
    let (stopped, whole): (Vec<_>, Vec<_>) =
        tests.iter().partition(|name| name.ends_with("__returns"));
    (pairs(whole).len(), stopped.len())
}

fn is_available() -> bool {
    std::hint::black_box(true)
}

#[pairwise(source = 0..3, target = 0..4)]
fn guarded(#[row] row: Row, source: u8, target: u8, is_forced: bool) {
    if !is_available() {
        return;
    }
    if !is_forced && (source != 1 || target == 2) {
        assert!(row.name().ends_with("__returns"));
        return;
    }
    assert!(!row.name().ends_with("__returns"));
}

#[pairwise(limit = [None, Some(1), Some(2)], n = 0..3)]
fn chained(#[row] row: Row, limit: Option<u8>, n: u8, is_on: bool) -> Result<(), String> {
    let Some(limit) = limit else { return Ok(()) };
    if n > 2 {
        return Err("not listed".into());
    }
    if let 0 = n {
        return Ok(());
    } else if is_on && n == 1 {
        return Ok(());
    }
    assert!(limit > 0 && !row.name().ends_with("__returns"));
    Ok(())
}

#[pairwise(a = 0..3, b = 0..3)]
fn dividing(#[row] row: Row, a: u8, b: u8, _c: bool) {
    if b == 0 {
        return;
    }
    if a / b == 1 {
        return;
    }
    assert!(!row.name().ends_with("__returns"));
}

#[test]
fn every_pair_that_can_get_past_the_guards_does() {
    // Of 26 pairs, `!is_forced` cannot be with two of the sources or with one target.
    assert_eq!(reach("guarded").0, 23);
    assert!(reach("guarded").1 > 0);
    assert_eq!(reach("dividing").0, 4 + 6 + 4);
    assert_eq!(reach("chained").0, 4 + 4 + 3);
    let tests = names("early_returns::chained");
    let past_the_first = tests.iter().filter(|name| !name.starts_with("limit_none"));
    assert_eq!(pairs(past_the_first).len(), 6 + 4 + 6);
}

fn is_supported(a: u8, b: u8) -> bool {
    (a + b).is_multiple_of(2)
}

#[pairwise(a = 0..2, b = 0..3, c = 0..3, d = 0..3, e = 0..3, f = 0..3, early_return(a, b))]
fn declared(a: u8, b: u8, c: u8, d: u8, e: u8, f: u8) {
    if !is_supported(a, b) {
        return;
    }
    assert!(c + d + e + f <= 8);
}

#[pairwise(a = 0..2, b = 0..3, c = 0..3, early_return(a), strategy = base_choice)]
fn based(a: u8, _b: u8, _c: u8) {
    if !is_supported(a, 1) {
        return;
    }
}

#[pairwise(
    a = 0..3, b = 0..3, c = 0..3, d = 0..3, strength = 3, early_return(_a),
    constraint = a == 2 => b != 0,
    include(b = 1, c = 1, d = 1, e = true),
    should_panic(when = a == 0 && b == 0 && c == 0 && d == 0 && e),
)]
#[allow(clippy::used_underscore_binding)]
fn with_rules(_a: u8, b: u8, c: u8, d: u8, e: bool) {
    if !is_supported(_a, 0) {
        return;
    }
    assert!(_a + b + c + d > 0 || !e);
}

#[test]
fn rules_hold_under_each_combination_of_the_deciders() {
    let tests = names("early_returns::with_rules");
    let count = |part: &str| tests.iter().filter(|name| name.contains(part)).count();
    assert_eq!([count("a_1__"), count("a_2__b_0"), count("__panics")], [27, 0, 1]);
    assert!(count("b_1__c_1__d_1__e_true") > 0);
}

#[test]
fn each_combination_of_the_deciders_gets_a_complete_suite() {
    let tests = names("early_returns::declared");
    for prefix in (0..6).map(|n| format!("a_{}__b_{}__", n / 3, n % 3)) {
        let rest: Vec<String> =
            tests.iter().filter_map(|name| name.strip_prefix(&prefix)).map(str::to_owned).collect();
        assert_eq!((pairs(&rest).len(), rest.len()), (54, 9));
    }
    let tests = names("early_returns::based");
    let with_a: BTreeSet<_> =
        pairs(&tests).into_iter().filter(|pair| pair.0.starts_with('a')).collect();
    assert_eq!(with_a.len(), 12);
}

#[pairwise(n = [1, 2, #[invalid] 0])]
fn harmless(#[row] row: Row, n: u8, a: bool, b: bool, _c: bool) -> Result<(), u8> {
    fn inner(a: bool) -> u8 {
        if a {
            return 1;
        }
        2
    }
    let closure = |x: u8| -> u8 {
        if b {
            return x;
        }
        inner(a)
    };
    let future = async move {
        if a {
            return;
        }
    };
    drop(future);
    if [n].iter().any(|&x| return x > 2 || closure(x) > 2) {
        return Err(n);
    }
    if row.is_invalid() {
        return Ok(());
    }
    return Ok(());
}

#[pairwise]
fn recovers(#[row] row: Row, a: bool, b: bool, _c: bool) -> Result<(), u8> {
    if a && b {
        assert!(row.name().ends_with("__returns"));
        return Err(1).or_else(|code| if code == 1 { Ok(()) } else { Err(code) });
    }
    assert!(!row.name().ends_with("__returns"));
    Ok(())
}

#[pairwise(n = 0..3)]
fn fails_beside_a_recovery(n: u8, a: bool, _b: bool) -> Result<(), u8> {
    let least = match n {
        3.. => return Err(n),
        _ => a.then_some(0).or(Some(n)),
    };
    assert!(least <= Some(n));
    Ok(())
}

#[pairwise(early_return())]
fn undecided(a: bool, b: bool, c: bool) {
    let sum = u8::from(a) + u8::from(b) + u8::from(c);
    if !is_available() {
        return;
    }
    assert!(sum < 4);
}

#[pairwise(a = 0..3, b = 0..3, only = [1])]
fn full_product(a: u8, b: u8, only: u8) {
    if !is_supported(a, b + only) {
        return;
    }
}

#[test]
fn a_return_that_hides_nothing_costs_no_rows() {
    assert_eq!(names("early_returns::undecided").len(), 4);
    assert_eq!(names("early_returns::full_product").len(), 9);
    assert_eq!(reach("harmless").1, 0);
}
