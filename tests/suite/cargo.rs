//! What only a real build shows: failures, editions, variables and rebuilds.

use pretty_assertions::{assert_eq, assert_ne};

use crate::scratch::Scratch;

#[test]
fn a_failing_row_prints_its_values_as_written() {
    let source = r#"#![cfg(test)]
        use pairwise::pairwise;

        #[pairwise(size = [big = vec![0; 1 << 4]], (a, b) = [(Some(-1), "x, \"y\"\n")])]
        fn panics(size: Vec<u8>, a: Option<i8>, b: &str) { panic!("{size:?} {a:?} {b}") }

        #[pairwise]
        fn returns(flag: bool) -> Result<(), &'static str> { if flag { Err("no") } else { Ok(()) } }

        #[pairwise(should_panic(when = flag))]
        fn only_returns(flag: bool) -> Result<(), ()> { if flag { Err(()) } else { Ok(()) } }

        #[pairwise]
        #[should_panic]
        fn never_called(#[values("nowhere")] _address: std::net::Ipv4Addr) { panic!() }
    "#;
    let run = Scratch::new("failing", source).run("cargo test");
    run.fails_with(
        "pairwise row panics::size_big__a_b_some_neg_1_x_y\n  size = big = vec![0; 1 << 4]\n  \
         (a, b) = (Some(-1), \"x, \\\"y\\\"\\n\")\n",
    );
    run.fails_with("pairwise row returns::flag_true\n  flag = true\nError: \"no\"\n");
    run.fails_with("`address` cannot be parsed from \"nowhere\"");
    run.fails_with("2 passed; 4 failed");
    assert!(!run.text.contains("flag = false"));
}

#[test]
fn a_renamed_dependency_works_in_edition_2021_under_strict_lints() {
    let source = r#"//! Strict.
        #![forbid(unsafe_code, nonstandard_style, unused, non_ascii_idents, missing_docs)]
        #![deny(warnings, unreachable_pub, unused_qualifications, unused_results, clippy::pedantic, clippy::nursery)]
        #![no_implicit_prelude]

        ::combine::model! { pub sizes { size = [1, crate::LARGE] } }

        /// Named by the exported model.
        pub const LARGE: u8 = 9;

        #[::combine::pairwise(crate = ::combine, model = sizes, r#gen = ["a", "b"])]
        fn renamed(size: u8, gen: &str) { ::std::assert!(size > 0 && !gen.is_empty()); }
    "#;
    let scratch = Scratch::with("renamed", "2021", "[dependencies]\ncombine", source);
    let other_crate =
        "#[combine::pairwise(crate = combine, model = renamed::sizes)] fn outside(_size: u8) {}";
    scratch.write("tests/other.rs", other_crate);
    let tests = scratch.list("");
    assert_eq!((tests.len(), &*tests[5]), (6, "outside::size_large"));
}

#[test]
fn a_plain_build_neither_compiles_the_body_nor_generates_rows() {
    let source = "#[pairwise::pairwise(a = [])] fn broken(a: u8) { missing(a) }";
    let scratch = Scratch::with("plain", "2024", "[dependencies]\npairwise", source);
    assert!(!scratch.run("cargo build").passes().contains("warning"));
    scratch.run("cargo test").fails_with("`a` has no values");
}

const CUBES: &str = "#![cfg(test)]
    use pairwise::pairwise;

    #[pairwise(a = 0..3, b = 0..3, c = 0..3, constraint = a == 0 => b != 0)]
    fn pairs(_a: u8, _b: u8, _c: u8) {}

    #[pairwise(strength = 3)]
    fn triples(_a: bool, _b: bool, _c: bool) {}

    #[pairwise(strategy = base_choice)]
    fn based(_a: bool, _b: bool) {}
";

#[test]
fn variables_raise_the_strength_and_vary_the_rows() {
    let scratch = Scratch::new("variables", CUBES);
    let usual = scratch.list("");
    assert_eq!(scratch.list("PAIRWISE_STRENGTH=all").len(), 24 + 8 + 4);
    assert_eq!(scratch.list("PAIRWISE_STRENGTH=1 PAIRWISE_SEED="), usual);
    assert_ne!(scratch.list("PAIRWISE_SEED=5"), usual);
    let run = scratch.run("PAIRWISE_STRENGTH=7 PAIRWISE_SEED=x cargo test");
    run.fails_with("`PAIRWISE_STRENGTH` is `7`; set it to 1 to 6, or `all`");
    run.fails_with("`PAIRWISE_SEED` is `x`; set it to a whole number");
}

#[test]
fn a_strength_that_one_function_cannot_have_fails_only_that_function() {
    let source = format!(
        "{CUBES} #[pairwise(max_tests = 6)] fn capped(_a: bool, _b: bool, _c: bool) {{}}
        #[pairwise(n in 0..2, max_tests = 6)] fn late(_n: u8, _b: bool, _c: bool) {{}}"
    );
    let run = Scratch::new("capped", &source).run("PAIRWISE_STRENGTH=all cargo test");
    run.fails_with("test capped::_strength ... FAILED");
    run.fails_with(
        "the limit is 6; raise `max_tests`, or lower `strength` (`PAIRWISE_STRENGTH` is all)",
    );
    run.fails_with("test late::rows ... FAILED");
    run.fails_with("40 passed; 2 failed");
}

#[test]
fn rows_can_be_shown_and_exported() {
    let scratch = Scratch::new("shown", CUBES);
    let text = scratch.run("PAIRWISE_SHOW=1 cargo test triples::_show").passes();
    assert!(text.contains("triples: 8 rows cover all 8 triples"), "{text}");
    assert!(text.contains("  a      b      c\n  false  false  false\n"), "{text}");
    assert!(text.contains("1 passed"), "{text}");

    _ = scratch.run("PAIRWISE_EXPORT=out cargo test pairs::_export").passes();
    assert!(scratch.read("out/shown.pairs.pict").contains("a: 0, 1, 2\n"));
    assert!(scratch.read("out/shown.pairs.tsv").starts_with("a\tb\tc\n"));
}

#[test]
fn editing_a_model_file_rebuilds() {
    let source = "#[cfg(test)] #[pairwise::pairwise(model = \"m.pict\")] fn f(_os: &str) {}";
    let scratch = Scratch::new("edited", source);
    scratch.write("m.pict", "OS: Linux\n");
    assert_eq!(scratch.list(""), ["f::os_linux"]);

    let from_windows = "\u{feff}OS: Linux, Windows\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write("m.pict", from_windows.collect::<Vec<u8>>());
    assert_eq!(scratch.list(""), ["f::os_linux", "f::os_windows"]);

    scratch.write("m.pict", "OS: Linux, Windows\n[OS] <> \"Linx\";\n");
    scratch.run("cargo test").fails_with("m.pict:2:9: ");

    for other in
        ["\u{feff}<?xml version=\"1.0\"?><System/>", "PK\x03\x04", "c 1 a\n\np cnf 2 1\n1 2 0\n"]
    {
        scratch.write("m.pict", other);
        scratch.run("cargo test").fails_with("; run `pairwise convert \"m.pict\" -o ");
    }

    scratch.write("m.pict", "OS: Linux Windows\n");
    scratch.run("cargo test").fails_with("nothing varies");

    scratch.write("m.pict", "OS: Linux, Windows\nArch: x86\n");
    scratch.run("cargo test").fails_with("m.pict:2:1: the function has no argument `arch`");

    scratch.write("src/lib.rs", source.replace("_os: &str", "_os: &str, _result: u8"));
    scratch.write("m.pict", "OS: Linux, Windows\n$Result: 0, 256\n");
    scratch.run("cargo test").fails_with("m.pict:2:13: `result` is a `u8`, which cannot be `256`");

    scratch.write(
        "m.pict",
        "OS: Linux, Windows\n$Result: 0, 1\n[OS] = \"Windows\" OR [$Result] = 0;\n",
    );
    scratch.run("cargo test").fails_with("no rule decides `$Result` when OS = Windows");
}
