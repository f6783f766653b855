//! Models that have a meaning in PICT, but not the one that their author had in mind.

use pretty_assertions::assert_eq;

use crate::{assert_refused, model, valid_rows, value_names};

#[test]
fn an_invalid_word_leaves_the_numbers_numbers() {
    let text = "A: 2, 10, ~no\nB: 9, 100, ~no\n";
    let rows = |rule: &str| valid_rows(&format!("{text}{rule};"));
    assert_eq!(rows("IsPositive() AND [A] <= [B]"), "29 2100 10100");
    assert_eq!(rows("[A] < 5 AND [B] IN {\"9\", \"NO\"}"), "29 2no");
    assert_eq!(rows("[A] > 5 AND [B] LIKE \"1*\""), "10100 no100");
    assert_eq!(valid_rows("A: 2, 10, nan\n[A] < 5 OR [A] = \"nan\";"), "2 nan");
}

#[test]
fn numbers_are_not_ordered_as_text_unless_they_are_in_quotes() {
    let text = "A: 2, 10, max\nB: 9, max\n";
    assert_refused(&format!("{text}[A] < [B];"), "[A] < [B]", "`10` would be less than `9`");
    assert_refused(&format!("{text}[A] < \"5\";"), "\"5\"", "`10` would be less than `5`");
    assert_eq!(valid_rows(&format!("{text}[A] >= \"m\" AND [B] > \"5\";")), "max9 maxmax");
    assert_eq!(valid_rows("@quoted\nA: \"2\", \"10\"\n[A] < \"2\";"), "10");
}

#[test]
fn a_number_that_fits_two_spellings_is_refused_and_quotes_pick_one() {
    let text = "V: 3.1, 3.10, 3.11\nW: 3.1\n";
    for rule in ["[V] <> 3.10;", "[V] IN {3.11, 3.10};", "[V] >= 3.10;", "@include [V] = 3.10;"] {
        assert_refused(&format!("{text}{rule}"), "3.10", "both `3.1` and `3.10`");
    }
    assert_refused(&format!("{text}[W] = [V];"), "[W] = [V]", "both `3.1` and `3.10`");
    assert_eq!(valid_rows(&format!("{text}[V] <> \"3.1\" AND [V] <> 3.11;")), "3.103.1");
}

#[test]
fn values_that_go_on_in_the_next_line_are_refused() {
    for (first, second) in [
        ("Size: 1, 2, 3", "      4, 5, 6"),
        ("Browser: Chrome,", "Safari, Edge"),
        ("Time: 9:00,", "10:00"),
        ("Time: 9:00, 10:00", "11:00, 12:00"),
        ("Host: a", "  http://b"),
    ] {
        assert_refused(&format!("{first}\n{second}"), second.trim(), "on one line");
    }
    assert_refused("Time,9:00,10:00", "Time,9:00,10:00", "would be named `Time,9`");
    let aligned = model("Browser: a, b,\n     OS: c\nSize, in MB: 1");
    assert_eq!(value_names(&aligned), [&["a", "b", ""][..], &["c"], &["1"]]);
}

#[test]
fn one_comma_of_another_kind_is_refused() {
    for (values, mark) in [("红,绿，蓝", "，"), ("赤、青", "、"), ("a; b", ";"), ("甲；乙", "；")]
    {
        assert_refused(&format!("A:{values}\nB:x,y"), mark, "is part of one");
    }
    let meant = model("A: 雨（小、大）, 、, text/html; q=1");
    assert_eq!(value_names(&meant), [["雨（小、大）", "、", "text/html; q=1"]]);
    assert_eq!(value_names(&model("@quoted\nA: \"你好，世界\", b")), [["你好，世界", "b"]]);
}

#[test]
fn acts_refuses_a_comma_of_another_kind_too() {
    assert_refused("[Parameter]\nA (enum): x，y, z", "，", "is part of one");
    assert_eq!(value_names(&model("[Parameter]\nA (enum): \"x，y\", z")), [["x，y", "z"]]);
}

#[test]
fn a_comma_between_thousands_is_refused() {
    assert_refused("A: 5, 1,000", ",", "write the number without it");
    assert_eq!(
        value_names(&model("A: 1,000,001\nB: 1, 000")),
        [&["1", "000", "001"][..], &["1", "000"]]
    );
}

#[test]
fn versions_are_not_ordered_as_numbers_or_as_text() {
    assert_refused("V: 3.9, 3.10\n[V] >= 3.10;", "3.10", "`3.10` would be less than `3.9`");
    assert_refused("V: 3.8, 3.9, 3.12\n[V] < 3.9;", "3.9", "`3.12` would be less than `3.9`");
    assert_refused("V: 1.2.9, 1.2.11\n[V] > \"1.2.9\";", "\"1.2.9\"", "compare as text");
    assert_eq!(valid_rows("V: 0.5, 0.25, 0.125\n[V] < 0.3;"), "0.25 0.125");
    assert_eq!(valid_rows("V: 3.9, 3.10\n[V] <> 3.9;"), "3.10");
}

#[test]
fn a_comment_may_follow_a_rule_of_acts() {
    assert_eq!(
        valid_rows("[Parameter]\nn (int): 1, 2\n[Constraint]\nn > 1 -- one is too few"),
        "2"
    );
}
