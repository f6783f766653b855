//! What `in` shares with a list: constraints, values that depend on others, and labels.

use std::collections::BTreeSet;
use std::sync::Mutex;

use pairwise::__private::run_time::Share;
use pairwise::{Labelled, Row, Values, pairwise};
use pretty_assertions::assert_eq;

use crate::scratch::Scratch;

/// It has no `PartialEq`, and no variant is imported.
#[derive(Clone, Copy, Debug, Values)]
enum Codec {
    Plain,
    Lz4,
    Zstd,
}

const CODECS: [Codec; 3] = [Codec::Plain, Codec::Lz4, Codec::Zstd];

impl Codec {
    fn levels(self) -> std::ops::RangeInclusive<u8> {
        self as u8..=2 * self as u8
    }
}

#[derive(Values)]
enum Compression {
    Off,
    On {
        #[values(1, 9)]
        level: u8,
    },
}

#[derive(Values)]
struct Config {
    codec: Codec,
    compression: Compression,
}

/// A module with a function of these options and arguments, and a test of the rows that it runs.
macro_rules! rows_of {
    ($name:ident [$($options:tt)*] [$($arguments:tt)*] $body:block $expected:expr) => {
        mod $name {
            use super::*;

            static ROWS: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

            #[pairwise($($options)*)]
            fn f(#[row] row: Row, $($arguments)*) {
                $body
                let labels = Vec::from_iter(row.labels().map(|(_, label)| label));
                _ = ROWS.lock().unwrap().insert(labels.join(" "));
            }

            #[test]
            fn has_just_these_rows() {
                __pairwise_f_rows(Share::Usual).unwrap();
                let rows = ROWS.lock().unwrap().clone();
                super::assert_eq!(rows, $expected.split("; ").map(str::to_owned).collect());
            }
        }
    };
}

rows_of!(variants [
    codec in CODECS, os = ["linux", "mac"],
    constraint = codec == Lz4 => os == linux,
    constraint = "!matches!(codec, Lz4 | Zstd) => os != linux",
] [_codec: Codec, _os: &str] {} "Plain mac; Lz4 linux; Zstd linux; Zstd mac");

rows_of!(nested_variants [
    codec in [None, Some(Codec::Lz4), Some(Codec::Zstd)], n in 0..3,
    constraint = (codec, n) != (Some(Lz4), 0),
    constraint = if matches!(codec, None | Some(Zstd)) { n < 2 },
    constraint = [None, Some(Codec::Lz4)].contains(&codec) || (n == 1) == (codec == Some(Zstd)),
] [_codec: Option<Codec>, _n: u8] {} "None 0; None 1; Some(Lz4) 1; Some(Lz4) 2; Some(Zstd) 1");

rows_of!(words_and_arithmetic [
    language in ["en", "de"], step = [0, 2],
    constraint = language == de => step != 0 && 4 / step > 1,
] [_language: &str, _step: u8] {} "en 0; en 2; de 2");

rows_of!(fields_of_a_variant [
    config = Config::*, size in [1, 2], strength = all,
    constraint = config.codec == Lz4,
    constraint = config.compression.level == 9 => size > 1,
] [config: Config, size: u8] {
    assert!(matches!(config.codec, Codec::Lz4));
    assert!(size > 1 || !matches!(config.compression, Compression::On { level: 9 }));
} "Lz4 Off 1; Lz4 Off 2; Lz4 On 1 1; Lz4 On 1 2; Lz4 On 9 2");

rows_of!(on_a_list [codec = [Codec::Lz4, Codec::Zstd], level in codec.levels()] [codec: Codec, level: u8] {
    assert!(codec.levels().contains(&level));
} "Lz4 1; Lz4 2; Zstd 2; Zstd 3; Zstd 4");

rows_of!(on_a_type [codec = Codec::*, level in codec.levels(), constraint = level != 3] [codec: Codec, level: u8] {
    assert!(codec.levels().contains(&level));
} "Plain 0; Lz4 1; Lz4 2; Zstd 2; Zstd 4");

rows_of!(chained_and_borrowed [
    letter in word.chars(), word in text.split(' '), text in ["a bc".to_owned(), "bc".to_owned()], strength = all,
] [text: &str, word: &str, letter: char] {
    assert!(text.contains(word) && word.contains(letter));
} "'a' a a bc; 'b' bc a bc; 'c' bc a bc; 'b' bc bc; 'c' bc bc");

rows_of!(panicking_where_forbidden [
    a = [0, 1], b in [0, 1], c in [1 / (a + b)], constraint = a + b > 0, strength = all,
] [a: u8, b: u8, _c: u8] { assert!(a + b > 0); } "0 1 1; 1 0 1; 1 1 0");

#[pairwise(codec in CODECS, n = [1, 2], should_panic(when = codec == Lz4 && u8::is_power_of_two(n + 1)))]
fn a_when_names_variants_and_calls_any_code(codec: Codec, n: u8) {
    assert!(!matches!((codec, n), (Codec::Lz4, 1)));
}

const SAMPLES: &[Labelled<&str, &str>] = &[Labelled("blank", " "), Labelled("tab", "\t")];

rows_of!(given_labels [
    text in SAMPLES, size in [Labelled("small", 1), Labelled("big", 99)],
    constraint = text == tab => size == big, include(size = 99, text = blank),
] [text: &str, size: u8] { assert!(text == " " || size == 99); } "blank small; blank big; tab big");

#[pairwise(input in [vec![], vec![7u8; 800], vec![7; 801]], include(input = vec![7; 801]))]
fn short_labels(#[row] row: Row, input: &[u8]) {
    let start = if input.is_empty() { "empty" } else { "[7, 7, 7, 7, 7, 7, 7, 7, 7, 7, .. #" };
    assert!(row.label("input").starts_with(start) && row.name().len() < 40, "{row}");
}

/// An older Rust wrote the plan, and its `Debug` escaped neither of these characters.
#[test]
fn a_plan_with_whole_forms_keeps_its_tests() {
    let source = |more: &str| {
        format!(
            r#"#[cfg(test)] #[pairwise::pairwise(input in [vec![], vec![7u8; 40], vec![7; 41], {more}],
                text in ["a\u{{3164}}!", "\u{{ffa0}}", "plain"], plan = "f.tsv")]
            fn f(_input: Vec<u8>, _text: &str) {{}}"#
        )
    };
    let (scratch, plan) =
        (Scratch::new("old_labels", &source("")), include_str!("../plans/whole_forms.tsv"));
    scratch.write("f.tsv", plan);
    let sevens = "7_".repeat(20);
    let inputs =
        [format!("{sevens}16a5f7ac"), format!("{sevens}8a0a5b71"), "lbracket_rbracket".into()];
    let passed = scratch.run("cargo test").passes();
    assert!(passed.contains("10 passed"));
    for input in inputs {
        for text in ["a_u3164", "plain", "uffa0"] {
            assert!(passed.contains(&format!("f::input_{input}__text_{text} ... ok")), "{passed}");
        }
    }
    scratch.write("src/lib.rs", source("vec![8; 900]"));
    _ = scratch.run("PAIRWISE_UPDATE=1 cargo test _update_plan").passes();
    assert!(scratch.read("f.tsv").strip_prefix(plan).unwrap().len() < 200);
    assert!(scratch.run("cargo test").passes().contains("13 passed"));
}

#[test]
fn dependent_values_are_planned_and_mistakes_are_named() {
    let source = r#"#![cfg(test)]
        use pairwise::pairwise;
        #[derive(pairwise::Values, Clone, Copy)] enum Size { Zero, One }
        #[derive(pairwise::Values)] enum Mode { Off, On { is_fast: bool } }
        #[pairwise(size in 1..4, at in 0..size, os = ["a", "b"], constraint = at == 2 => os == a, plan = "f.tsv")]
        fn planned(size: u8, at: u8, os: &str) { assert!(at < size && (at < 2 || os == "a")); }
        #[pairwise(size = Size::*, at in 0..size as u8)] fn empty(size: Size, _at: u8) { _ = size; }
        #[pairwise(text in ["one", "two"], constraint = text == onee => flag)] fn misspelt(_text: &str, _flag: bool) {}
        #[pairwise(mode = Mode::*, n in 0..2)] fn absent(mode: Mode, _n: u8) { assert!(matches!(mode, Mode::On { .. })); }
    "#;
    let scratch = Scratch::new("dependent", source);
    _ = scratch.run("PAIRWISE_UPDATE=1 cargo test _update_plan").passes();
    assert!(scratch.run("cargo test planned").passes().contains("size_3__at_2__os_a ... ok"));
    let run = scratch.run("cargo test");
    for expected in [
        "size = Zero",
        "\n  at in 0..size as u8",
        "`text` has no value `onee`; did you mean `one`?",
        "absent::mode_off__n_0\n  mode = Mode::Off\n  n = 0\n",
        "PAIRWISE_ROW=absent::mode_off__n_0 cargo",
        "cause: mode = Off ",
    ] {
        run.fails_with(expected);
    }
    _ = scratch
        .run("PAIRWISE_ROW=absent::mode_on__mode_is_fast_true__n_1 cargo test absent")
        .passes();
    scratch
        .run("PAIRWISE_ROW=absent::mode_off__n_1 cargo test absent")
        .fails_with("failed: absent::mode_off__n_1");
}

#[pairwise(
    config = Config::*,
    limit in [5_u8, 10],
    constraint = !matches!(config.compression, On { level } if level > limit),
)]
fn a_field_of_a_variant_is_compared_with_an_iterated_value(config: Config, limit: u8) {
    assert!(!matches!(config.compression, Compression::On { level: 9 }) || limit == 10);
}
