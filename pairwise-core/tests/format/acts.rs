use pairwise_core::{Group, RequiredRow, Strength};
use pretty_assertions::assert_eq;

use crate::{assert_refused, model, valid_rows, value_names};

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
    assert_eq!(
        model.groups,
        [Group { parameters: vec![0, 1, 2], strength: Some(Strength::Of(3)) }]
    );
    assert_eq!(model.required, [RequiredRow { cells: vec![(0, 1), (2, 1)], is_optional: true }]);
}

#[test]
fn constraints() {
    for (rule, rows) in [
        (r#"E = "a" => N > 2"#, "a3 b-1 b2 b3"),
        (r#"E == "a" => N != 2 => N = -1"#, "a-1 a2 b-1 b2 b3"),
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
