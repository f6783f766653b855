//! Each condition is given both to the macro and to rustc, which must agree on every row.

// The conditions are written to exercise the language, not to be tidy.
#![allow(clippy::all, clippy::pedantic, unused_parens, unused_variables)]

use pairwise::pairwise;
use pretty_assertions::assert_eq;

use crate::checkout::Os::{self, Linux, MacOs};
use crate::listing::names;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Off,
    Fixed(u8),
    Range { low: u8 },
}

const LIMIT: u32 = 10;
const DEFAULT_MODE: Mode = Mode::Fixed(1);

mod limits {
    pub const LIMIT: u32 = 20;
    pub const SPARE: u32 = 30;
}

/// The macro cannot see through these.
type Byte = u8;
type Real = f32;

/// The row where `escape` is true keeps every value in use. In the others the condition must hold,
/// and there must be as many of them as rustc finds.
macro_rules! agree {
    ($a:ident: $a_type:ty = $a_list:tt, $b:ident: $b_type:ty = $b_list:tt; $($name:ident: $condition:expr;)*) => {$(
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            #[pairwise($a = $a_list, $b = $b_list, strength = all, constraint = escape || $condition)]
            fn rows($a: $a_type, $b: $b_type, escape: bool) {
                assert!(escape || $condition);
            }

            #[test]
            fn none_is_missing() {
                let (first, second): (&[$a_type], &[$b_type]) = (&$a_list, &$b_list);
                let rows = first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
                let valid = rows.filter(|&($a, $b)| $condition).count();
                assert!(0 < valid && valid < first.len() * second.len());
                let tests = names(concat!(module_path!(), "::rows"));
                std::assert_eq!(tests.len(), first.len() * second.len() + valid);
            }
        }
    )*};
}

agree! {
    a: i32 = [-7, 0, 0x10], b: i32 = [0, 2, 16];
    equal_by_value: a == 16 && b != 0b10;
    ordered: a < 0 || 2 <= b && !(a > 1 << 3);
    between_parameters: a == b;
    ordered_parameters: a >= b;
    arithmetic: a * 2 + b - 1 > -a;
    guarded_division: b != 0 && (a / b == -3 || a % b == 0);
    conditional: if a == 0 { b == 0 } else if a < 0 { true } else { b > 2 };
    conditional_number: a + if b > a { b } else { 1 } == if b == 2 { -5 } else { 17 };
    patterns: matches!(a, ..0 | 16) && matches!(b, 1..=2);
    tuple_patterns: matches!((a, b), (0, _) | (_, 2) | (-7, 16..) if a != b);
    tuples: (a, b) != (0, 2);
    containment: [0, 16].contains(&a) && !(1..16).contains(&b) || [(-7, 2)].contains(&(a, b));
    equal_conditions: (a == 0) == (b > 0);
}

agree! {
    small: u8 = [0, 200, u8::MAX], flag: bool = [false, true];
    bare_bool: !flag || small == 255;
    casts: small as u32 * 2 + flag as u32 > 400 && u16::from(small) + 100 > 300;
    wrapping_cast: (small as i8) < -1 || flag == false;
    bool_against_condition: flag != (small < u8::MAX);
}

agree! {
    host: Os = [Os::Windows, Os::MacOs, Os::Linux], target: Option<Os> = [None, Some(Os::Linux), Some(Os::MacOs)];
    tails: host == MacOs || host == crate::constraints::Os::Linux;
    nested_tails: target == Some(Linux);
    options: target.is_some() && host != Linux || target.is_none() && host == Linux;
    nested_patterns: matches!(target, Some(Linux | MacOs)) && matches!(host, Os::Windows | Linux);
    conditional_value: host == if target.is_none() { Linux } else { MacOs };
}

agree! {
    mode: Mode = [Mode::Off, Mode::Fixed(1), Mode::Fixed(9), Mode::Range { low: 1 }], other: Mode = [Mode::Fixed(1), Mode::Off];
    variant_fields: matches!(mode, Mode::Fixed(_) | Mode::Range { .. });
    field_ranges: matches!(mode, Mode::Fixed(5..)) || matches!(other, Mode::Fixed(..));
    whole_variants: mode == Mode::Range { low: 1 } || mode == other;
}

agree! {
    path: &str = ["", "/usr/lib", "lib.rs", "a\"b"], ratio: f64 = [-0.5, 0.0, 1e3];
    string_methods: path.starts_with('/') || path.ends_with(".rs") && path.contains("lib") && ratio == 1000.0;
    string_sizes: path.is_empty() || path.len() > 6;
    string_order: path > "b" || path == r#"a"b"#;
    floats: ratio < 0.0 || ratio >= 1e2;
}

agree! {
    n: u32 = [0, LIMIT, limits::LIMIT, limits::SPARE, u32::MAX], m: u32 = [1, LIMIT, 4294967295];
    constants: n == LIMIT || m != LIMIT && n != 0;
    constants_by_path: n == limits::LIMIT || n == crate::constraints::limits::SPARE;
    constants_in_both: n != m;
    constants_in_patterns: matches!(n, 0 | limits::SPARE) && [LIMIT, u32::MAX].contains(&m);
}

agree! {
    mask: u32 = [0, 6, u32::MAX << 8, !0], places: u8 = [0, 1, 31, 32];
    shifts_lose_bits: mask < u32::MAX && mask != 0xffff_ff00;
    shifted_parameters: places < 32 && (mask << places == 1 << 31 || mask >> places == 3);
    shifted_literal: places != 32 && 1 << places < 0;
    bits: mask & 4 != 0 && mask | 1 != !0 || mask ^ places as u32 == 7;
    inverted: !mask == 255 || !places > 250;
}

agree! {
    a: i32 = [-1, 1 << 31, 5, 300], b: u8 = [!0, 3, 200u32 as u8, -100i8 as u8];
    shift_changes_sign: a > 0 && b == 255;
    narrowed_choice: (if a > b as i32 { 200 } else { 1 }) as i8 > 0;
    narrowed_result: a > 0 && (a + b as i32) as u8 > 100;
    sign_extended: b as i8 as u32 > 255 && a as u64 > 1 << 40;
}

agree! {
    a: f32 = [16777216.0, -0.0, 0.1, f32::NAN], b: f32 = [16777217.0, 0.0, f32::INFINITY, f32::NAN];
    floats_equal: a == b;
    floats_unequal: a != b && a != 16777217.0;
    floats_ordered: a < b;
    floats_not_ordered: !(a >= b) && !(b > 0.1);
    float_methods: a.is_nan() || a.is_finite() && !b.is_infinite();
}

agree! {
    a: Byte = [1, 1 << 6, 200], x: Real = [0.1, 0.25, 3.0];
    aliased_types: a > 1 << 5 && x <= 0.1 || a / 2 == 100;
}

agree! {
    a: u8 = [0, 1, 4], b: Option<u8> = [None::<u8>, Some(0), Some(5)];
    binding_hides_parameter: matches!(a + 1, b if b > 1);
    binding_of_field: matches!(b, Some(b) if b > a);
    binding_with_pattern: matches!((a, b), (n @ 1.., Some(m @ (0 | 5))) if n + m > 4);
    bindings_in_alternatives: matches!((a, b), (n, None) | (_, Some(n)) if n == 4 || n == 5);
    unused_bindings: matches!(b, Some(_n)) && b != None;
}

agree! {
    mode: Mode = [Mode::Off, DEFAULT_MODE, Mode::Fixed(9), Mode::Range { low: 1 }, Mode::Range { low: 7 }], pair: (u8, bool) = [(1, true), (7, false)];
    constant_of_the_variant: matches!(mode, Mode::Fixed(9) | Mode::Off);
    struct_fields: matches!(mode, Mode::Range { low: 2.., .. }) || matches!(pair, (_, true));
    struct_bindings: matches!((mode, pair), (Mode::Range { low }, (n, flag)) if low == n && !flag);
}

agree! {
    a: bool = [false, true], bytes: &[u8] = [&[] as &[u8], &[1], b"ab"];
    eager_logic: a & (bytes == &[1]) | !a & (bytes != &[1]);
    exclusive_or: a ^ (bytes == b"ab") ^ true;
}

agree! {
    a: Option<(u8, f32)> = [None, Some((16, 0.0)), Some((0x10, -0.0)), Some((1, 0.5))], b: Option<(u8, f32)> = [None, Some((0b10000, 0.0))];
    one_value_in_two_spellings: a != Some((16, 0.0));
    two_spellings_in_two_lists: a == b;
}

#[pairwise(strength = all, constraint = low < high && ratio > 0.5)]
fn parsed(
    #[values("2", "10")] low: u32,
    #[values("9", "100", 3)] high: u32,
    #[values("1e0")] ratio: f64,
) {
    assert!(low < high);
}

#[test]
fn parsed_strings_compare_as_what_they_become() {
    assert_eq!(names("constraints::parsed").len(), 4);
}

#[pairwise(
    language = ["en", "de"],
    size = [small = 1, big = 1 << 20],
    T = [u8, Vec<u8>, Result<u8, u8>],
    strength = all,
    constraint = language == de => size > small,
    constraint = T == Result<u8, u8> => size == big => language == "en",
    constraint = "if T == Vec<u8> { // a comment
        language == r\"en\" && size < 1_024
    }",
)]
fn beyond_rust<T>(language: &str, size: usize) {}

#[test]
fn labels_bare_words_types_and_implications() {
    assert_eq!(
        names("constraints::beyond_rust"),
        [
            "language_de__size_big__t_u8",
            "language_en__size_big__t_result_u8_u8",
            "language_en__size_big__t_u8",
            "language_en__size_small__t_result_u8_u8",
            "language_en__size_small__t_u8",
            "language_en__size_small__t_vec_u8",
        ]
    );
}

#[pairwise(constraint = a => b, constraint = b => c)]
fn implied(a: bool, b: bool, c: bool) {
    assert!(!a || c);
}

#[test]
fn what_rules_only_imply_is_left_out_and_nothing_else() {
    assert_eq!(crate::listing::pairs(&names("constraints::implied")).len(), 9);
}

#[pairwise(T = [u8, !], n = 0..2, constraint = T == ! => n == 0, constraint = "T != ! || n < 1")]
fn never<T>(n: u8) {
    assert!(size_of::<T>() > 0 || n == 0);
}

#[test]
fn a_rule_may_name_the_never_type() {
    assert_eq!(crate::listing::names("constraints::never").len(), 3);
}
