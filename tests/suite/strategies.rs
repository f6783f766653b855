//! Sub-models, base choice and orthogonal arrays.

use pairwise::pairwise;
use pretty_assertions::assert_eq;

use crate::checkout::{Browser, Os, Payment, free};
use crate::listing::{count_with, names, pairs, prefixes};

#[pairwise(model = free, submodel(browser, os, payment, strength = 2))]
fn costly(_browser: Browser, _os: Os, _payment: Payment, _language: &str) {}

#[test]
fn a_submodel_has_few_configurations_each_crossed_with_the_rest() {
    let tests = names("strategies::costly");
    assert_eq!((prefixes(&tests, 3).len(), tests.len()), (9, 18));
}

#[pairwise(a = [0, #[base] 1, 2], b = [0, 1], strategy = base_choice)]
fn based(_a: u8, _b: u8) {}

#[pairwise(model = free, strategy = base_choice)]
fn based_checkout(_browser: Browser, _os: Os, _payment: Payment, _language: &str) {}

#[test]
fn base_choice_changes_one_value_at_a_time() {
    assert_eq!(names("strategies::based"), ["a_0__b_0", "a_1__b_0", "a_1__b_1", "a_2__b_0"]);
    assert_eq!(names("strategies::based_checkout").len(), 8);
}

#[pairwise(a = 0..2, b = 0..2, c = 0..2, d = 0..2, e = 0..2, strategy = orthogonal)]
fn balanced(_a: u8, _b: u8, _c: u8, _d: u8, _e: u8) {}

#[test]
fn an_orthogonal_array_holds_each_pair_equally_often() {
    let tests = names("strategies::balanced");
    assert_eq!((tests.len(), pairs(&tests).len()), (8, 40));
    for (first, second) in pairs(&tests) {
        let with_first: Vec<String> =
            tests.iter().filter(|name| name.contains(first)).cloned().collect();
        assert_eq!(count_with(&with_first, second), 2);
    }
}

#[pairwise(model = free, rows = 20)]
fn sized(_browser: Browser, _os: Os, _payment: Payment, _language: &str) {}

#[pairwise(rows = [1, 2], columns = 1..=3, rows = 8)]
fn grid(_rows: u8, _columns: u8, _is_wrapped: bool) {}

#[test]
fn a_function_has_as_many_rows_as_it_asks_for() {
    let tests = names("strategies::sized");
    assert_eq!((tests.len(), pairs(&tests).len()), (20, 45));
    assert_eq!(names("strategies::grid").len(), 8);
}
