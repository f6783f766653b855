//! Expansions of input that is too large, or too random, to keep as a trybuild case.

use pretty_assertions::assert_eq;
use proc_macro2::{TokenStream, TokenTree};

use crate::environment::Environment;
use crate::expand;
use crate::syntax::Phrase;

/// The number of tests, or the first error.
fn expand(arguments: &str, signature: &str) -> Result<usize, String> {
    // Half of the stack that rustc gives a macro.
    let thread = std::thread::Builder::new().stack_size(4 << 20);
    std::thread::scope(|scope| {
        thread.spawn_scoped(scope, || run_stages(arguments, signature)).unwrap().join().unwrap()
    })
}

fn run_stages(arguments: &str, signature: &str) -> Result<usize, String> {
    let item = format!("fn f{signature} {{}}").parse().unwrap();
    let first = expand::first(arguments.parse().unwrap(), item);
    first_error(&first)?;
    let Some(TokenTree::Group(input)) = first.into_iter().last() else { panic!("no second stage") };
    let second = expand::second(input.stream(), &Environment(|_| None));
    first_error(&second)?;
    Ok(second.to_string().matches("v1 :: test]").count())
}

fn first_error(output: &TokenStream) -> Result<(), String> {
    let mut tokens = output.clone().into_iter();
    tokens.find(|token| matches!(token, TokenTree::Ident(name) if name == "compile_error"));
    tokens.nth(1).map_or(Ok(()), |message| Err(message.to_string()))
}

#[track_caller]
fn assert_refused(arguments: &str, signature: &str, expected: &str) {
    let message = expand(arguments, signature).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

/// The result for a rule on `n` and `m`, which is the same with and without quotes.
fn with_rule(rule: &str) -> Result<usize, String> {
    let [plain, quoted] = [rule.to_owned(), format!("{rule:?}")].map(|rule| {
        expand(&format!("n = 0..3, m = 0..3, constraint = {rule}"), "(n: i64, m: i64)")
    });
    assert_eq!(plain.as_ref().ok(), quoted.as_ref().ok());
    plain
}

fn bools(count: usize) -> String {
    format!("({})", (0..count).map(|index| format!("b{index}: bool,")).collect::<String>())
}

#[test]
fn deep_nesting_is_refused_however_it_is_written() {
    const DEPTH: usize = 100_000;
    let rules = [
        format!("{}n != m{}", "(".repeat(DEPTH), ")".repeat(DEPTH)),
        format!("{}(n != m)", "!".repeat(DEPTH)),
        format!("n{} > m", " as i64".repeat(300)),
        format!("n{} > m", ".len()".repeat(300)),
        format!("{}{{ true }}", "if n == m { false } else ".repeat(300)),
        format!("{}n{}", "n => n || n && n == n << n + n * (".repeat(250), ")".repeat(250)),
    ];
    for rule in rules {
        assert!(with_rule(&rule).unwrap_err().contains("more than 256 levels"));
    }
    let quoted = format!("n in 0..3, where \"{}n > 0{}\"", "(".repeat(DEPTH), ")".repeat(DEPTH));
    assert_refused(&quoted, "(n: u8)", "more than 256 levels");
    let list = format!("n = [{}1{}]", "(".repeat(DEPTH), ")".repeat(DEPTH));
    assert_refused(&list, "(n: u8)", "more than 256 levels");
}

#[test]
fn nesting_within_the_limit_works() {
    let rule = format!("{}n != m{}", "n < 9 && (".repeat(200), ")".repeat(200));
    assert_eq!(with_rule(&rule), Ok(6));
    assert_eq!(
        expand(&format!("n = [{}1{}]", "Some(".repeat(200), ")".repeat(200)), "(n: N)"),
        Ok(1)
    );
}

#[test]
fn long_chains_do_not_overflow_the_stack() {
    assert_eq!(with_rule(&format!("{}n != m", "n > m || ".repeat(10_000))), Ok(6));
    assert_eq!(with_rule(&format!("n{} != m", " + 1 - 1".repeat(5_000))), Ok(6));
    assert_eq!(expand(&format!("n = [{}1]", "-".repeat(50_000)), "(n: i8)"), Ok(1));
    assert_refused(&format!("n = [{}1]", "|a, b| ".repeat(5_000)), "(n: N)", "not one expression");
}

#[test]
fn huge_suites_are_refused() {
    assert_refused("strength = all", &bools(64), "max_tests");
    assert_refused("strength = 6", &bools(200), "lower `strength`");
    let values: String = (0..10_001).map(|value| format!("{value},")).collect();
    assert_refused(&format!("n = [{values}]"), "(n: u16)", "more than 10000 values");
    let ranges: String = (0..2_000).map(|index| format!("b{index} = 0..10_000,")).collect();
    assert_refused(&ranges, &bools(2_000), "more than 100000 values");
    let sum = "if b0 && b1 { 1 } else { 0 } + ".repeat(40);
    assert_refused(&format!("constraint = {sum} 0 < 9"), &bools(2), "more than 1024 cases");
}

#[test]
fn max_tests_raises_the_cap() {
    assert_refused("n = 0..5001", "(n: u16)", "max_tests");
    assert_eq!(expand("n = 0..5001, max_tests = 5001", "(n: u16)"), Ok(5001));
}

#[test]
fn a_list_splits_only_between_values() {
    let values = [
        "|a, b: Map<K, V>| -> Map<K, V> { a }",
        "move || a | b || c",
        "|| |a, b| a",
        "a < b",
        "a << 1",
        "a as u8 > b",
        "a as u8 * 2 << b",
        "a as *const Map<K, V>",
        "f()? | a? <= b",
        "<Map<K, V> as From<(A, B)>>::from::<fn(A) -> B, C>(x)",
        "&raw const a",
        "'outer: loop {}",
        "if let Some(a) = b { a } else { c }",
    ];
    for value in values {
        assert_eq!(expand(&format!("n = [{value}, 0, &{value}]"), "(n: N)"), Ok(3), "{value}");
    }
    let types = "&'a mut dyn Fn(A) -> Map<K, V>, for<'a, 'b> unsafe extern \"C\" fn(&'a A), [A; 2]";
    assert_eq!(expand(&format!("T = [{types}]"), "<T>()"), Ok(3));
}

#[test]
fn values_are_spelt_as_rustfmt_would() {
    let values = [
        "&mut Vec::<Option<u8>>::new()",
        "-1 - -x * *y",
        "Point { x: 1.5, ..Default::default() }",
        "vec![(1,), (2,); N << 1]",
        "move |a, b: &str| a < b && !f(a)?.is_empty()",
        "<T as Trait>::MAX",
        "&'static [u8]",
        "Box<dyn Fn(u8) -> u8 + Send>",
        "0..=len",
        "Range { start: 0, end: 1 }",
    ];
    for value in values {
        let tokens: Vec<TokenTree> = value.parse::<TokenStream>().unwrap().into_iter().collect();
        assert_eq!(Phrase::value(&tokens).spelling(), value);
    }
}

#[test]
fn damaged_attributes_give_tests_or_an_error() {
    let attribute = r#"n = [ 0 , #[invalid] big = - 1 , #[alias(3)] 2 ] , ( s , o ) = [ ( "a" , None ) ,
        ( "é" , Some ( 1 ) ) ] , T = [ u8 , Map < A , B > ] , constraint = n * 2 / ( n as i16 + 2 ) > 0 =>
        matches ! ( ( s , o ) , ( _ , Some ( 0 ..= 1 ) | None ) if f ) , constraint = "if f { s . len ( ) > 0 }
        else { [ 0 , 2 ] . contains ( & n ) || o . is_none ( ) || T == u8 }" , include ( n = 0 ) ,
        group ( n , s , f , strength = 3 ) , ignore ( when = is_invalid ( ) , reason = "" ) , seed = 1"#;
    let signature = "<T>(n: i8, s: &str, o: Option<u8>, f: bool)";
    assert!(expand(attribute, signature).is_ok(), "{:?}", expand(attribute, signature));

    let words: Vec<&str> = attribute.split_whitespace().collect();
    let mut state = 1u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut outcomes = [0, 0];
    for _ in 0..1_500 {
        let mut damaged = words.clone();
        for _ in 0..=random(3) {
            damaged[random(words.len())] =
                if random(3) == 0 { "" } else { words[random(words.len())] };
        }
        let text = damaged.join(" ");
        if text.parse::<TokenStream>().is_ok() {
            let result = expand(&text, signature);
            assert_ne!(result, Ok(0), "{text}");
            outcomes[usize::from(result.is_ok())] += 1;
        }
    }
    assert!(outcomes[0] > 300 && outcomes[1] > 5, "{outcomes:?}");
}

#[test]
fn an_operation_on_variants_is_not_a_variant() {
    for value in ["Os::A - Os::B", "Os::A | Os::B"] {
        let list = format!("#[exhaustive] os = [{value}]");
        assert_refused(&list, "(os: Os)", "needs each value to be written as a variant");
    }
}

#[test]
fn a_test_attribute_is_added_only_where_no_other_makes_the_test() {
    let added = |header: &str| {
        let first =
            expand::first(TokenStream::new(), format!("{header} f(a: bool) {{}}").parse().unwrap());
        let Some(TokenTree::Group(input)) = first.into_iter().last() else {
            panic!("no second stage")
        };
        let second = expand::second(input.stream(), &Environment(|_| None));
        first_error(&second).map(|()| second.to_string().matches("v1 :: test]").count())
    };
    assert_eq!(added("#[wasm_bindgen_test] fn"), Ok(2));
    for header in [
        "#[wasm_bindgen_test] async fn",
        "#[wasm_bindgen_test(unsupported = test)] fn",
        "#[proptest] fn",
        "#[proptest(async = \"tokio\")] async fn",
    ] {
        assert_eq!(added(header), Ok(0), "{header}");
    }
}
