//! The adaptive search on faults of each kind. The benchmarks' tests plant many more at random.

use fastrand::Rng;
use pairwise_core::internal::include_advice;
use pairwise_core::{
    Condition, Effort, Findings, Isolation, Model, Options, Outcome, OutcomeRule, Row, Symptom,
    generate,
};
use pretty_assertions::assert_eq;

fn suite(model: &Model) -> Vec<Row> {
    generate(model, &Options::default().with_effort(Effort::Fast)).unwrap().rows
}

/// Runs the rows, and then the probes in rounds of `width`. A failing row gives its place.
fn search(
    mut isolation: Isolation,
    rows: &[Row],
    width: usize,
    mut run: impl FnMut(&Row) -> Result<(), &'static str>,
) -> Findings {
    let mut rows = rows.to_vec();
    while !rows.is_empty() {
        for row in &rows {
            match run(row) {
                Err("") => isolation.record(row, false),
                result => isolation.record_result(
                    row,
                    result.map_err(|place| Symptom::new(place.into(), format!("at\n  {place}"))),
                ),
            }
        }
        rows = isolation.probes(width);
        assert!(rows.len() <= width);
    }
    isolation.findings()
}

fn check(has_passed: bool, place: &'static str) -> Result<(), &'static str> {
    has_passed.then_some(()).ok_or(place)
}

fn checkout() -> Model {
    let mut model = Model::new();
    model.add_parameter("browser", ["Chrome", "Firefox", "Safari"]);
    model.add_parameter("os", ["Windows", "MacOs", "Linux"]);
    model.add_parameter("payment", ["Card", "Wallet", "Invoice"]);
    model.add_parameter("language", ["en", "de"]);
    model.add_constraint(Condition::is(0, 2).implies(Condition::is(1, 1)));
    model
}

fn with_sizes(sizes: &[usize]) -> Model {
    let mut model = Model::new();
    for (index, &size) in sizes.iter().enumerate() {
        model.add_parameter(format!("p{index}"), 0..size);
    }
    model
}

fn uniform(parameters: usize, values: usize) -> Model {
    with_sizes(&vec![values; parameters])
}

fn find_among(model: &Model, rows: &[Row], mut passes: impl FnMut(&Row) -> bool) -> Findings {
    search(Isolation::new(model, 100), rows, 1, |row| check(passes(row), ""))
}

fn find(model: &Model, passes: impl FnMut(&Row) -> bool) -> Findings {
    find_among(model, &suite(model), passes)
}

fn find_places(model: &Model, run: impl FnMut(&Row) -> Result<(), &'static str>) -> Findings {
    search(Isolation::new(model, 100), &suite(model), 1, run)
}

fn holds(row: &[usize], cells: &[pairwise_core::Choice]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

fn causes(model: &Model, findings: &Findings) -> Vec<String> {
    let mut causes = Vec::from_iter(findings.causes.iter().map(|c| model.describe_terms(&c.terms)));
    causes.sort();
    causes
}

fn report(model: &Model, findings: &Findings) -> String {
    findings.report(model, "f", "row", &|cause| include_advice(&model.describe(&cause.combination)))
}

#[test]
fn the_report_names_the_cause_and_counts_its_rows() {
    let (model, mut failing) = (checkout(), std::collections::HashSet::new());
    let findings = find_places(&model, |row| {
        failing.extend((row[1..3] == [2, 2]).then(|| row.clone()));
        check(row[1..3] != [2, 2], "pay.rs:9")
    });
    let expected = format!(
        "f: 1 of {} rows failed
  cause: os = Linux, payment = Invoice    (explains 1 row; all {} rows tried with it failed)
  fails with:  at pay.rs:9
  to keep testing it:  include(os = Linux, payment = Invoice)",
        suite(&model).len(),
        failing.len()
    );
    assert_eq!(report(&model, &findings), expected);
}

#[test]
fn a_fault_over_sets_of_values_is_one_cause() {
    let model = with_sizes(&[8, 6, 4, 4]);
    let text = report(&model, &find(&model, |row| !(row[0] > 4 && row[1] != 0)));
    let line = "cause: p0 in [5, 6, 7], p1 != 0    (explains 15 rows; all 15 combinations failed)";
    assert!(text.starts_with(&format!("f: 15 of 48 rows failed\n  {line}\n")), "{text}");
    assert_eq!(text.lines().count(), 3);
}

#[test]
fn a_term_that_the_suite_does_not_show_is_found() {
    let model = with_sizes(&[4, 4, 4, 4]);
    let rows = suite(&model);
    let spared = (rows[0][2] + 1) % 4;
    let findings = find(&model, |row| row[..2] != rows[0][..2] || row[2] == spared);
    let expected = format!("p0 = {}, p1 = {}, p2 != {spared}", rows[0][0], rows[0][1]);
    assert_eq!(causes(&model, &findings), [expected]);
}

#[test]
fn the_report_counts_the_combinations_that_were_tried_and_allowed() {
    let (mut model, mut tried) = (uniform(5, 6), std::collections::HashSet::new());
    model.add_constraint(Condition::is(0, 1).implies(!Condition::is(1, 1)));
    let findings = find(&model, |row| {
        assert!(row[..2] != [1, 1]);
        tried.extend((!row[..3].contains(&0)).then(|| row[..3].to_vec()));
        row[..3].contains(&0)
    });
    let (text, tried) = (report(&model, &findings), tried.len());
    assert_eq!(causes(&model, &findings), ["p0 != 0, p1 != 0, p2 != 0"]);
    assert!(
        text.contains(&format!("; {tried} of 120 combinations tried, and all failed)")),
        "{text}"
    );
}

#[test]
fn a_value_that_a_constraint_rules_out_does_not_lengthen_a_term() {
    let mut model = uniform(4, 5);
    model.add_constraint(Condition::is(0, 1).implies(!Condition::is(1, 3)));
    let findings = find(&model, |row| row[0] != 1 || row[1] == 0);
    assert_eq!(causes(&model, &findings), ["p0 = 1, p1 != 0"]);
}

#[test]
fn two_boxes_that_overlap_are_two_causes() {
    let model = with_sizes(&[5, 5, 2, 6, 6]);
    let is_in = |row: &Row, start| row[..2].iter().all(|value| (start..start + 3).contains(value));
    let findings = find(&model, |row| row[2] == 0 || !(is_in(row, 0) || is_in(row, 1)));
    let expected =
        ["p0 in [0, 1, 2], p1 in [0, 1, 2], p2 = 1", "p0 in [1, 2, 3], p1 in [1, 2, 3], p2 = 1"];
    assert_eq!(causes(&model, &findings), expected);
}

#[test]
fn rows_that_fail_at_different_places_have_different_causes() {
    let model = uniform(5, 4);
    let findings = find_places(&model, |row| {
        check(row[..2] != [1, 2], "first").and(check(row[..2] != [1, 3], "second"))
    });
    assert_eq!(causes(&model, &findings), ["p0 = 1, p1 = 2", "p0 = 1, p1 = 3"]);
    let masked = find_places(&model, |row| check(row[0] != 1, "a").and(check(row[1] != 2, "b")));
    assert_eq!(causes(&model, &masked), ["p0 = 1", "p1 = 2"]);
    assert!(masked.causes.iter().all(|cause| cause.messages.len() == 1));
}

#[test]
fn one_fault_that_shows_at_two_places_is_one_cause_with_both_messages() {
    let model = uniform(5, 4);
    let place = |row: &Row| ["even", "odd"][row.iter().sum::<usize>() % 2];
    let mut findings = find_places(&model, |row| check(row[0] < 2 || row[1] == 0, place(row)));
    assert_eq!(causes(&model, &findings), ["p0 in [2, 3], p1 != 0"]);
    findings.causes[0].messages.sort();
    assert_eq!(findings.causes[0].messages, ["at\n  even", "at\n  odd"]);
}

#[test]
fn a_relation_is_its_parameters_and_an_example() {
    let model = with_sizes(&[6, 8, 6, 8, 3]);
    let findings = find(&model, |row| row[0] >= row[2]);
    let [cause] = &*findings.causes else { panic!("{findings:?}") };
    assert!(matches!(*cause.combination, [(0, a), (2, b)] if a < b), "{cause:?}");
    let (example, failed) = (model.describe(&cause.combination), findings.failed);
    let line = format!("these parameters, such as {example}    (explains {failed} rows)\n");
    assert_eq!(model.describe_terms(&cause.shared), "p0 != 5, p2 != 0");
    assert!(report(&model, &findings).contains(&line), "{}", report(&model, &findings));
}

#[test]
fn rows_that_poison_a_lock_get_no_false_cause() {
    let model = uniform(3, 3);
    // With one lock, or one for each value of the last parameter, and with or without places.
    for (locks, [fault, lock]) in [(3, ["assert", "lock"]), (1, ["assert", "lock"]), (1, ["", ""])]
    {
        let rows = suite(&model);
        for culprit in &rows[usize::from(fault.is_empty())..] {
            let mut is_poisoned = [false; 3];
            let findings = search(Isolation::new(&model, 100).in_one_process(), &rows, 1, |row| {
                check(!is_poisoned[row[2] % locks], lock)?;
                is_poisoned[row[2] % locks] = row[..2] == culprit[..2];
                check(row[..2] != culprit[..2], fault)
            });
            let text = report(&model, &findings);
            assert!(findings.causes.is_empty() && text.contains("affect each other"), "{text}");
            assert_eq!(findings.unexplained.len(), findings.failed);
        }
    }
}

#[test]
fn rows_of_the_suite_that_another_made_fail_do_not_widen_its_cause() {
    let (model, mut runs, mut is_poisoned) = (uniform(5, 3), 0, false);
    let rows = suite(&model);
    let fault = [(0, rows[3][0]), (1, rows[3][1])];
    let findings = find(&model, |row| {
        (runs, is_poisoned) = (runs + 1, is_poisoned || holds(row, &fault));
        !holds(row, &fault) && !(is_poisoned && runs <= rows.len())
    });
    assert_eq!(causes(&model, &findings), [model.describe(&fault)]);
    assert_eq!(findings.causes[0].explained + findings.flaky.len(), findings.failed);
}

#[test]
fn a_suite_that_passes_needs_no_probe() {
    assert_eq!(find(&checkout(), |_| true).extra_runs, 0);
}

#[test]
fn a_row_that_does_not_fail_again_is_flaky() {
    let (model, mut runs) = (checkout(), 0);
    let findings = find(&model, |_| {
        runs += 1;
        runs != 3
    });
    assert_eq!(findings.flaky, [suite(&model)[2].clone()]);
    assert_eq!((findings.causes.len(), findings.extra_runs), (0, 1));
    assert!(report(&model, &findings).contains("\n  flaky: browser = "));
}

#[test]
fn a_test_that_fails_at_random_seldom_gets_a_cause() {
    let model = uniform(8, 3);
    let is_blamed = |seed: &u64| {
        let mut random = Rng::with_seed(*seed);
        !find(&model, |_| random.usize(..4) > 0).causes.is_empty()
    };
    let blamed = (0..50).filter(is_blamed).count();
    assert!(blamed <= 1, "{blamed}");
}

#[test]
fn a_flaky_row_does_not_hide_a_cause() {
    let (model, mut runs) = (uniform(6, 3), 0);
    let findings = find(&model, |row| {
        runs += 1;
        runs != 1 && !holds(row, &[(2, 2), (4, 1)])
    });
    assert_eq!(causes(&model, &findings), ["p2 = 2, p4 = 1"]);
    assert_eq!(findings.flaky.len(), 1);
}

#[test]
fn nothing_is_blamed_where_only_the_rows_of_the_suite_can_pass() {
    let model = uniform(6, 3);
    let rows = suite(&model);
    for width in [1, 48] {
        let findings = search(Isolation::new(&model, 200), &rows, width, |row| {
            check(rows[1..].contains(row), "")
        });
        assert!(findings.causes.is_empty() && findings.extra_runs <= 32 + width, "{findings:?}");
        assert!(report(&model, &findings).ends_with("every new row fails, whatever its values"));
    }
}

#[test]
fn when_every_row_fails_no_value_is_blamed() {
    let model = checkout();
    let text = report(&model, &find(&model, |_| false));
    assert!(text.contains("cause: no value    (all ") && !text.contains("include"));
}

#[test]
fn a_cause_can_be_larger_than_the_strength() {
    for (parameters, size) in [(10, 5), (60, 3), (200, 2)] {
        let model = uniform(parameters, 2);
        let rows = suite(&model);
        let fault: Vec<_> = (0..size).map(|at| (2 * at, rows[3][2 * at])).collect();
        let findings = find_among(&model, &rows, |row| !holds(row, &fault));
        assert_eq!(causes(&model, &findings), [model.describe(&fault)]);
    }
}

#[test]
fn a_suite_of_thousands_of_rows_takes_few_more() {
    let (model, mut random) = (uniform(20, 3), Rng::with_seed(0));
    let rows: Vec<Row> = (0..5_000).map(|_| (0..20).map(|_| random.usize(..3)).collect()).collect();
    let findings = find_among(&model, &rows, |row| row[19] != 0);
    assert_eq!(causes(&model, &findings), ["p19 = 0"]);
    assert!(findings.extra_runs <= 10);
}

/// `p0 = 2` is invalid, and the rows with `p1 = 2` and `p2 < 2` should panic.
fn with_early_stops() -> Model {
    let mut model = uniform(6, 3);
    model.parameters[0].values[2].is_invalid = true;
    let condition = Condition::is(1, 2).and(!Condition::is(2, 2));
    model.outcomes.push(OutcomeRule::new(condition, Outcome::Panics));
    model
}

#[test]
fn a_row_that_stops_early_clears_nothing() {
    let model = with_early_stops();
    let stops = |row: &Row| row[0] == 2 || model.outcomes[0].condition.holds(row);
    for (first, second) in [(0, 0), (0, 1), (1, 2), (2, 0), (2, 2)] {
        let fault = [(3, first), (4, second)];
        let findings = find(&model, |row| stops(row) || !holds(row, &fault));
        assert_eq!(causes(&model, &findings), [model.describe(&fault)]);
    }
}

#[test]
fn where_every_row_fails_that_gets_past_a_guard_the_cause_is_the_way_past() {
    let mut model = uniform(4, 3);
    let is_past = Condition::is(1, 2).and(!Condition::is(2, 0));
    model.outcomes.push(OutcomeRule::new(!is_past.clone(), Outcome::Returns));
    assert_eq!(causes(&model, &find(&model, |row| !is_past.holds(row))), ["p1 = 2, p2 != 0"]);
    let text = report(&model, &find(&model, |row| !is_past.holds(row) || row[0] != 1));
    assert!(text.contains("cause: p0 = 1    (") && text.contains(" that stopped early)"), "{text}");
}

#[test]
fn the_cause_of_a_row_that_fails_to_stop_says_why_it_should() {
    let model = with_early_stops();
    let panics = |row: &Row| model.outcomes[0].condition.holds(row);
    let accepted = find(&model, |row| !(row[0] == 2 && row[5] == 1) || panics(row));
    assert_eq!(causes(&model, &accepted), ["p0 = 2, p5 = 1"]);
    let calm = find(&model, |row| !(row[1] == 2 && row[2] == 0) || row[0] == 2);
    assert_eq!(causes(&model, &calm), ["p1 = 2, p2 = 0"]);
}

#[test]
fn the_search_ends_with_its_budget_or_when_probes_are_skipped() {
    let model = uniform(20, 3);
    let rows = suite(&model);
    let passes = |row: &Row| row[..2] != rows[0][..2];
    for (budget, is_answered, ending) in
        [(2, true, "within 2 more runs\n  suspect: "), (100, false, "could not go on")]
    {
        let mut isolation = Isolation::new(&model, budget);
        rows.iter().for_each(|row| isolation.record(row, passes(row)));
        let mut asked = 0;
        while let [row] = &isolation.probes(1)[..] {
            asked += 1;
            if is_answered {
                isolation.record(row, passes(row));
            }
        }
        let findings = isolation.findings();
        assert!(asked <= budget && findings.causes.is_empty());
        assert!(report(&model, &findings).contains(ending), "{}", report(&model, &findings));
    }
}
#[test]
fn a_relation_of_many_values_explains_all_its_rows() {
    let model = with_sizes(&[27, 27, 2]);
    let findings = find(&model, |row| row[0] != row[1]);
    let [cause] = &*findings.causes else { panic!("{findings:?}") };
    assert_eq!((cause.explained, cause.terms.len(), cause.shared.len()), (27, 2, 0));
}

#[test]
fn a_long_range_is_shortened_and_one_cut_short_says_so() {
    let model = with_sizes(&[40, 2, 4]);
    assert_eq!(causes(&model, &find(&model, |row| row[0] < 25)), ["p0 in [25, 26, .., 39]"]);
    let model = with_sizes(&[200, 3, 3]);
    let text = report(&model, &find(&model, |row| row[0] < 20 || row[1..] != [1, 1]));
    assert!(text.contains("failed; some other values are untried)"), "{text}");
}
