//! The names of tests.

use std::time::Duration;

use pairwise::{Row, pairwise};
use pretty_assertions::assert_eq;

use crate::listing::names;

macro_rules! named {
    ($($function:ident: $ty:ty = $values:tt => $names:tt;)*) => {
        $(
            #[pairwise(v = $values)]
            fn $function(_v: $ty) {}
        )*

        #[test]
        fn each_value_has_its_own_name() {
            $(assert_eq!(names(concat!("names::", stringify!($function))), $names);)*
        }
    };
}

named! {
    signs: i32 = [-2, 2, 1_000, 0xff, i32::MIN] => ["v_0xff", "v_1000", "v_2", "v_i32_min", "v_neg_2"];
    floats: f64 = [1.5, 15.0, -0.0, 0.0, 1e-3, f64::NAN] =>
        ["v_0_0", "v_15_0", "v_1_5", "v_1e_neg_3", "v_f64_nan", "v_neg_0_0"];
    cases: &str = ["a", "A", "", " ", "a b", "a-b", "-1", "1"] =>
        ["v_1", "v_a", "v_a_minus_b", "v_a_space_b", "v_empty", "v_neg_1", "v_space", "v_upper_a"];
    scripts: &str = ["日本語", "Ärger", "🦀", "שם"] => ["v_u1f980", "v_u5e9_u5dd", "v_ärger", "v_日本語"];
    characters: char = ['+', '\n', 'x'] => ["v_newline", "v_plus", "v_x"];
    calls: Option<Duration> = [None, Some(Duration::ZERO), Some(Duration::from_secs(1))] =>
        ["v_none", "v_some_from_secs_1", "v_some_zero"];
    owned: String = [String::new(), "x".to_owned(), String::from("y z")] => ["v_new", "v_x", "v_y_z"];
    slices: &[u8] = [&[], &[1, 2], b"ab"] => ["v_1_2", "v_b_ab", "v_ref_empty"];
}

#[pairwise(v = ["empty", "", "a_b", "a_underscore_b", "a b"])]
fn still_alike(_v: &str) {}

#[test]
fn values_that_no_spelling_tells_apart_get_a_digest() {
    let mut tests = names("names::still_alike");
    tests.dedup();
    assert_eq!(tests.len(), 5);
    assert!(tests.iter().all(|name| !name.contains("__")));
}

#[pairwise(r#type = [1], __odd__name_ = [2])]
#[expect(non_snake_case)]
fn r#match(r#type: u8, __odd__name_: u8) {
    assert_eq!(r#type, 1);
}

#[test]
fn a_segment_never_holds_two_underscores() {
    assert_eq!(names("names::r#match"), ["type_1__odd_name_2"]);
}

pairwise::model! {
    wordy {
        first = ["a value that goes on for much longer than anyone would want to read in a name"],
        second = ["another value that goes on for much longer than anyone would want to read"],
        third = ["a third value that goes on for much longer than anyone would want to read"],
    }
}

#[pairwise(model = wordy)]
fn long(#[row] row: Row, _first: &str, _second: &str, _third: &str, _last: bool) {
    assert_eq!(row.name().split("__").count(), 4);
}

#[pairwise(
    model = wordy,
    fourth = ["a fourth value that goes on for much longer than anyone would want to read"],
    fifth = ["a fifth value that goes on for much longer than anyone would want to read"],
)]
fn too_long(_first: &str, _second: &str, _third: &str, _fourth: &str, _fifth: &str, _last: bool) {}

#[test]
fn only_a_shortened_name_has_three_underscores() {
    assert!(names("names::long").iter().all(|name| !name.contains("___")));
    let shortened = names("names::too_long");
    assert_eq!(shortened.len(), 2);
    for name in shortened {
        assert!(name.len() <= 240);
        assert_eq!(name.split_once("___").unwrap().1.len(), 16);
    }
}
