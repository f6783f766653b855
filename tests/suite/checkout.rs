//! The running example, at each strength.

use pairwise::pairwise;
use pretty_assertions::{assert_eq, assert_ne};

use crate::listing::{names, pairs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Browser {
    Chrome,
    Firefox,
    Safari,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "macOS is its name")]
pub enum Os {
    Windows,
    MacOs,
    Linux,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payment {
    Card,
    Wallet,
    Invoice,
}

pairwise::model! {
    pub(crate) free {
        browser = [Browser::Chrome, Browser::Firefox, Browser::Safari],
        os = [Os::Windows, Os::MacOs, Os::Linux],
        payment = [Payment::Card, Payment::Wallet, Payment::Invoice],
        language = ["en", "de"],
    }
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Firefox, Browser::Safari],
    os = [Os::Windows, Os::MacOs, Os::Linux],
    payment = [Payment::Card, Payment::Wallet, Payment::Invoice],
    language = ["en", "de"],
    constraint = "browser == Safari => os == MacOs",
)]
fn quoted(browser: Browser, os: Os, _payment: Payment, _language: &str) {
    assert!(browser != Browser::Safari || os == Os::MacOs);
}

macro_rules! with_options {
    ($($name:ident($($option:tt)*);)*) => {$(
        #[pairwise(model = free, $($option)*)]
        fn $name(_browser: Browser, _os: Os, _payment: Payment, language: &str) {
            assert_eq!(language.len(), 2);
        }
    )*};
}

with_options! {
    unquoted(constraint = browser == Safari => os == MacOs);
    unconstrained();
    strength_1(strength = 1);
    strength_3(strength = 3);
    strength_6(strength = 6);
    every_row(strength = all, constraint = browser == Safari => os == MacOs);
    seeded(seed = 7, constraint = browser == Safari => os == MacOs);
    fast(effort = fast, constraint = browser == Safari => os == MacOs);
    high(effort = high, constraint = browser == Safari => os == MacOs);
}

#[test]
fn eleven_tests_hold_all_43_pairs() {
    let tests = names("checkout::quoted");
    assert_eq!((tests.len(), pairs(&tests).len()), (11, 43));
    assert_eq!(tests, names("checkout::unquoted"));
}

#[test]
fn strength_sets_the_size() {
    let size = |function| names(&format!("checkout::{function}")).len();
    let functions = ["strength_1", "unconstrained", "strength_3", "strength_6", "every_row"];
    assert_eq!(functions.map(size), [3, 9, 27, 54, 42]);
}

#[test]
fn every_seed_and_effort_is_complete() {
    for function in ["seeded", "fast", "high"] {
        assert_eq!(pairs(&names(&format!("checkout::{function}"))).len(), 43);
    }
    assert_ne!(names("checkout::seeded"), names("checkout::quoted"));
}

#[test]
fn the_readme_shows_the_real_tests() {
    let shown = include_str!("../../README.md").lines();
    let shown =
        shown.filter_map(|line| line.strip_prefix("test checkout::")?.strip_suffix(" ... ok"));
    assert_eq!(shown.collect::<Vec<_>>(), names("checkout::quoted"));
}
