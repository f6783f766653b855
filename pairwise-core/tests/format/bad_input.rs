use pairwise_core::format::{ReadOptions, read_model, read_rows};
use pairwise_core::{Kind, limits};

use crate::{AWKWARD, faults, model};

#[track_caller]
fn assert_over_a_limit(text: &str) {
    let error = read_model(text, &ReadOptions::default()).map(drop).unwrap_err();
    assert_eq!(error.diagnostics().last().unwrap().kind, Kind::Limit, "{error}");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    for (open, close) in
        [("(", ")"), ("NOT ", ""), ("([A] = 1 OR [A] = 2 AND ", ")"), ("(IF ", " THEN 1 = 1)")]
    {
        let nested =
            |depth| format!("A: 1, 2\n{}[A] = 1{};", open.repeat(depth), close.repeat(depth));
        assert!(model(&nested(limits::NESTING)).constraints[0].holds(&[0]));
        assert_over_a_limit(&nested(100_000));
    }
    assert_over_a_limit(&format!("[Parameter]\nA: 1\n[Constraint]\n{}A = 1", "- ".repeat(100_000)));
}

#[test]
fn long_chains_stay_off_the_stack() {
    let pict = format!("A: 1, 2\n{}[A] = 1;", "[A] = 2 OR ".repeat(10_000));
    assert!(model(&pict).constraints[0].holds(&[0]));
    for (link, end) in [("A = 1 && ", "true"), ("A + ", "0 = 10000")] {
        let acts = format!("[Parameter]\nA: 1\n[Constraint]\n{}{end}", link.repeat(10_000));
        assert!(model(&acts).constraints[0].holds(&[0]));
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let numbers = |count: usize| (0..count).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    assert_over_a_limit(&format!("A: {}", numbers(limits::VALUES + 1)));
    assert_over_a_limit(
        &(0..=limits::PARAMETERS).map(|n| format!("P{n}: x\n")).collect::<String>(),
    );
    let like = format!("A: {}\n[A] LIKE \"*{}b\";", "a".repeat(100_000), "a".repeat(50_000));
    assert_over_a_limit(&like);
}

#[test]
fn rows_past_the_limit_are_refused_and_blank_ones_do_not_count() {
    const COLUMNS: usize = 15_000;
    let most = limits::CELLS / COLUMNS;
    let rows = format!("A{}\n{}", ",".repeat(COLUMNS - 1), "x\n\n".repeat(most));
    let text = rows + "y\n";
    let error = read_rows(&text, &model("A: x, y"), &ReadOptions::default()).unwrap_err();
    assert_eq!(error.diagnostics()[0].kind, Kind::Limit);
    assert_eq!(faults(&text, &error)[0].1, "y");
}

/// Any outcome will do, but for a panic or an error that points outside the text.
#[test]
fn damaged_files_never_panic() {
    let samples = [
        "@quoted\nA @ 2: \"x\" | y (2), ~é\nB: 1, 2e3, <A>\nN: 1, 2\n{A, B} @ 2\n\
         IF [A] LIKE \"x*\" OR IsNegative(A) THEN ([N] + -1) WITHIN {0, 9} > [A] AS {1, 2} \
         ELSE [B] NOT IN {\"\\u{31}\"};\n@base [N] = 1;",
        "[Parameter]\nA (enum): x, [y]; z\nN (int): 1, 2\n[Relation]\nR: (A, N, 2)\n\
         [Constraint]\n!(A = \"x\") => N * 2 > 1\n[Test Set]\nA,N\nx,*",
        "Title\nA,\"N\"\n\"x\",1\r\n~é;2\n",
    ];
    let (options, mut random) = (ReadOptions::default(), fastrand::Rng::with_seed(3));
    let rows_model = model(samples[0]);
    for sample in samples.iter().cycle().take(6000) {
        let mut text = sample.to_string();
        for _ in 0..random.usize(1..4) {
            let start =
                pairwise_core::internal::names::start(&text, random.usize(..=text.len())).len();
            let end = pairwise_core::internal::names::start(&text, start + random.usize(..4)).len();
            text.replace_range(start..end, random.choice(AWKWARD).unwrap());
        }
        let errors =
            [read_model(&text, &options).err(), read_rows(&text, &rows_model, &options).err()];
        assert!(errors.iter().flatten().all(|error| !faults(&text, error).is_empty()));
    }
}

#[test]
fn a_test_set_without_parameters_is_an_error() {
    let error = read_model("[Parameter]\n[Test Set]\na,b", &ReadOptions::default()).unwrap_err();
    assert!(error.to_string().contains("no parameters"));
}
