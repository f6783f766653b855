//! Rows that are required, invalid, panicking or ignored, and groups.

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::checkout::{Browser, Os, Payment, free};
use crate::listing::{count_with, ignored, names, pairs, prefixes};

#[pairwise(
    model = free,
    strength = 1,
    include(browser = Safari, os = Linux, payment = Card, language = de),
    include(browser = Safari, payment = Invoice),
)]
fn included(#[row] row: Row, browser: Browser, _os: Os, _payment: Payment, language: &str) {
    assert_eq!(row.label("browser"), format!("{browser:?}"));
    assert_eq!(row.labels().last(), Some(("language", language)));
    assert!(row.to_string().starts_with(&format!("browser = {browser:?}, os = ")));
    assert!(names("rows::included").contains(&row.name().to_owned()));
}

#[test]
fn included_rows_appear() {
    let tests = names("rows::included");
    assert!(tests.contains(&"browser_safari__os_linux__payment_card__language_de".to_owned()));
    assert!(pairs(&tests).contains(&("browser_safari", "payment_invoice")));
}

#[pairwise(n = [1, 2])]
fn identified(#[row] row: Row, n: usize) {
    // Snapshots are filed under these, so they may never change.
    assert_eq!(row.id(), ["482de7cb3e0a", "22213e4bc61c"][n - 1]);
}

#[pairwise(n = [1])]
#[should_panic(expected = "there is no parameter `m` in the row `n = 1`")]
fn unknown_label(#[row] row: Row, _n: u8) {
    let _ = row.label("m");
}

#[pairwise(
    a = [1, 2, #[invalid] 0],
    b = [1, 2, #[invalid] 0],
    should_panic(when = a.is_invalid(), expected = "a is zero"),
    should_panic(when = is_invalid(), expected = "divide by zero"),
)]
fn invalid(#[row] row: Row, a: u8, b: u8, _c: bool) -> Result<(), String> {
    assert!(row.is_invalid() == (a * b == 0) && a + b > 0);
    assert!(a != 0, "a is zero");
    if a / b <= 2 { Ok(()) } else { Err("too large".into()) }
}

#[test]
fn an_invalid_value_meets_each_valid_one_and_hides_none() {
    let tests = names("rows::invalid");
    assert_eq!(pairs(&tests).len(), 8 + 6 + 6);
    assert_eq!(pairs(tests.iter().filter(|name| !name.ends_with("__invalid__panics"))).len(), 12);
}

#[pairwise(
    a = 0..3,
    b = 0..3,
    c = 0..3,
    ignore(when = a == 0 && b == 0, reason = "too slow"),
    should_panic(when = b == 1 && c == 1),
)]
fn outcomes(a: u8, b: u8, c: u8) {
    assert!(a + b > 0 && (b, c) != (1, 1));
}

#[test]
fn ordinary_rows_hold_all_that_they_can() {
    let (tests, ignored) = (names("rows::outcomes"), ignored("rows::outcomes"));
    assert!(!ignored.is_empty() && ignored.iter().all(|name| name.starts_with("a_0__b_0")));
    let ordinary =
        tests.iter().filter(|name| !ignored.contains(name) && !name.ends_with("b_1__c_1__panics"));
    assert_eq!((pairs(ordinary).len(), pairs(&tests).len()), (25, 27));
}

#[pairwise(should_panic(when = a && b, expected = "one"), should_panic(when = c && d, expected = "two"))]
fn overlapping(a: bool, b: bool, c: bool, d: bool) {
    assert!(!(a && b), "one");
    assert!(!(c && d), "two");
}

#[test]
fn each_rule_has_a_row_where_it_alone_applies() {
    let tests = names("rows::overlapping");
    let rules = |name: &String| (name.contains("a_true__b_true"), name.contains("c_true__d_true"));
    assert!(
        [(true, false), (false, true)]
            .iter()
            .all(|own| tests.iter().any(|name| rules(name) == *own))
    );
}

#[pairwise(invalid(when = truncate && !write), should_panic(when = is_invalid() && append))]
fn rejected(#[row] row: Row, truncate: bool, write: bool, append: bool, _read: bool) {
    assert_eq!(row.is_invalid(), truncate && !write);
    assert!(!(row.is_invalid() && append));
}

#[test]
fn an_invalid_combination_is_tried_and_earns_no_credit() {
    let tests = names("rows::rejected");
    let (invalid, valid): (Vec<_>, Vec<_>) =
        tests.iter().partition(|name| name.contains("__invalid"));
    assert!(invalid.iter().any(|name| name.ends_with("__invalid")));
    assert!(invalid.iter().any(|name| name.ends_with("__invalid__panics")));
    assert_eq!(pairs(valid).len(), 23);
}

#[pairwise(old = 0..3, group(a, b, c, strength = 3), strength = 1)]
fn grouped(_a: bool, _b: bool, _c: bool, _old: u8, _d: bool) {}

#[test]
fn a_group_is_combined_and_the_rest_are_tried_once() {
    let tests = names("rows::grouped");
    let triples: Vec<String> =
        tests.iter().map(|name| name["old_0__".len()..].to_owned()).collect();
    assert_eq!((tests.len(), prefixes(&triples, 3).len()), (8, 8));
    assert!(["old_0", "old_1", "old_2"].iter().all(|old| count_with(&tests, old) > 0));
}
