use pairwise_core::format::{ReadOptions, read_model};
use pairwise_core::{Group, RequiredRow, Strength};
use pretty_assertions::assert_eq;

use crate::{all_rows, assert_refused, model, valid_rows, value_names};

const HEAD: &str = "[Parameter]\nE (enum) : a, b\nN (int) : -1, 2, 3\n[Constraint]\n";

#[test]
fn sections() {
    let model = model(
        "[System]\nName: demo\n\n[Parameter]\n-- a note\nOS (enum) : Linux, [macOS] ; BeOS\n\
         N (int): 1, 2\nOn (boolean) : true, false\n[Relation]\nR1 : (OS, N, On, 3)\n\
         [Test Set]\nOS,N,On\n-- a note\nmacOS,*,false\n",
    );
    assert_eq!(
        value_names(&model),
        [&["Linux", "macOS", "BeOS"][..], &["1", "2"], &["true", "false"]]
    );
    let values = &model.parameters[0].values;
    assert!(values[1].is_base && values[2].is_invalid && !values[1].is_invalid);
    assert_eq!(model.groups, [Group::new(vec![0, 1, 2], Some(Strength::Of(3)))]);
    assert_eq!(model.required, [RequiredRow::optional(vec![(0, 1), (2, 1)])]);
}

#[test]
fn constraints() {
    for (rule, rows) in [
        (r#"E = "a" => N > 2"#, "a3 b-1 b2 b3"),
        (r#"E == "a" => N != 2 => N = -1"#, "a-1 a2 b-1"),
        (r#"!((E) = ("a")) && 2 <= N || false"#, "b2 b3"),
        ("1 + N * 2 = 7 && E = b", "b3"),
        ("(1 + N) * 2 - 6 / N % 2 = 5 && E = a", "a2"),
        ("-N > 0", "a-1 b-1"),
    ] {
        assert_eq!(valid_rows(&format!("{HEAD}{rule}")), rows, "{rule}");
    }
}

#[test]
fn booleans_stand_alone() {
    let text =
        "[Parameter]\nA (boolean): TRUE, FALSE\nB (boolean): true, false\n[Constraint]\nA && !B";
    assert_eq!(valid_rows(text), "TRUEfalse");
}

#[test]
fn letter_case_matters_where_it_tells_names_apart() {
    assert_eq!(valid_rows("[parameter]\nx (enum): a, A\n[constraint]\nx = \"A\""), "A");
}

#[test]
fn mistakes() {
    assert_refused(&format!("{HEAD}E = \"c\""), "\"c\"", "`E` has no value `c`");
    assert_refused(&format!("{HEAD}Nn > 1"), "Nn", "did you mean `N`?");
    assert_refused(&format!("{HEAD}N > 1 N"), "N", "the end of the line");
    assert_refused(&format!("{HEAD}[Relations]"), "[Relations]", "did you mean `Relation`?");
    assert_refused(&format!("{HEAD}[Test Set]\nE,N\na,4"), "4", "`N` has no value `4`");
    assert_refused("[Parameter]\nN (int) : 1, x", "x", "not a number");
    assert_refused("[Parameter]\nN (float) : 1", "float", "not a type");
}

#[test]
fn a_number_must_be_a_value_unless_it_is_a_bound_or_a_sum() {
    let text = |rule| format!("[Parameter]\nN (int): 1, 2\n[Constraint]\n{rule}");
    assert_refused(&text("N != 3"), "3", "`N` has no value `3`");
    assert_eq!(valid_rows(&text("N > 3 || N + 1 = 3")), "2");
}

const BOOLEANS: &str = "[Parameter]\na (boolean): TRUE, FALSE\nb (boolean): true, false\n\
                        c (boolean): True, False\nx (enum): x, X\n[Constraint]\nx = x\n";

#[test]
fn boolean_rules_agree_with_rust_whatever_the_letter_case() {
    type Rule = fn(bool, bool, bool) -> bool;
    let rules: [(&str, Rule); 8] = [
        ("a => b => c", |a, b, c| a && !b || c),
        ("a => (b => c)", |a, b, c| !a || !b || c),
        ("a => b => c => a", |a, _, c| a || !c),
        ("a != b && c = TRUE", |a, b, c| a != b && c),
        ("(a && b) = c", |a, b, c| (a && b) == c),
        ("a = !b", |a, b, _| a != b),
        ("C1: ~a || (b => c) != false", |a, b, c| !a || !b || c),
        ("a = b = c", |a, b, c| (a == b) == c),
    ];
    for (text, rule) in rules {
        let model = model(&format!("{BOOLEANS}{text}"));
        for row in all_rows(&model) {
            let expected = rule(row[0] == 0, row[1] == 0, row[2] == 0);
            assert_eq!(model.constraints[1].holds(&row), expected, "{text} in {row:?}");
        }
    }
}

#[test]
fn a_long_chain_is_refused_as_deep_nesting_is() {
    for link in [" => a", " = !a", " = a"] {
        let text = format!("{BOOLEANS}a{}", link.repeat(5000));
        let error = read_model(&text, &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains("nested over the limit"), "{error}");
    }
}

#[test]
fn a_bare_word_that_is_a_value_and_a_parameter() {
    let text = |rule| {
        format!(
            "[Parameter]\nM (enum): Fast, Slow\nfast (boolean): true, false\n\
                               slow (enum): Fast, Slow\n[Constraint]\n{rule}"
        )
    };
    assert_eq!(
        valid_rows(&text("(M = Fast => fast) && slow = Fast")),
        "FasttrueFast SlowtrueFast SlowfalseFast"
    );
    assert_eq!(valid_rows(&text("(fast) = M && fast && M != slow")), "FasttrueSlow");
    assert_eq!(valid_rows(&text("M = Slow && fast")), "SlowtrueFast SlowtrueSlow");
}

#[test]
fn a_test_set_needs_no_header() {
    let head = "[Parameter]\nM (enum): Fast, Slow\nfast (boolean): true, false\n[Test Set]\n";
    let cells = |rows| {
        Vec::from_iter(model(&format!("{head}{rows}")).required.into_iter().map(|row| row.cells))
    };
    assert_eq!(cells("Fast,false\n*,TRUE"), [vec![(0, 0), (1, 1)], vec![(1, 0)]]);
    assert_eq!(cells("fast,M\nfalse,Fast"), [vec![(0, 0), (1, 1)]]);
    assert_refused(&format!("{head}Slow,maybe"), "maybe", "`fast` has no value `maybe`");
}
