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

/// The row where `escape` is true keeps every value in use. In the others the condition must hold,
/// and there must be as many of them as rustc finds.
macro_rules! agree {
    ($a:ident: $a_type:ty = $a_list:tt, $b:ident: $b_type:ty = $b_list:tt; $($name:ident: $condition:expr;)*) => {$(
        mod $name {
            use super::{names, pairwise, Linux, MacOs, Mode, Os};

            #[pairwise($a = $a_list, $b = $b_list, strength = all, constraint = escape || $condition)]
            fn rows($a: $a_type, $b: $b_type, escape: bool) {
                assert!(escape || $condition);
            }

            #[test]
            fn none_is_missing() {
                let _ = (Linux, MacOs, Mode::Off, Os::Windows);
                let (first, second): (&[$a_type], &[$b_type]) = (&$a_list, &$b_list);
                let rows = first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
                let valid = rows.filter(|&($a, $b)| $condition).count();
                assert!(0 < valid && valid < first.len() * second.len());
                let tests = names(concat!(module_path!(), "::rows"));
                assert_eq!(tests.len(), first.len() * second.len() + valid);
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
