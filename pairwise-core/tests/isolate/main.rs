//! The adaptive search, against planted faults.

mod planted;

use fastrand::Rng;
use pairwise_core::{Condition, Findings, Isolation, Model, Outcome, OutcomeRule, Row};
use planted::{Setting, holds, score, search, suite};
use pretty_assertions::assert_eq;

const ONE_FAULT: Setting = Setting { parameters: 3..=20, size: 1..=3, faults: 1, width: 1 };

#[test]
fn one_fault_is_named_exactly() {
    let score = score(&ONE_FAULT, 100);
    assert!(score.exact >= 99, "{score:?}");
}

#[test]
fn two_faults_are_both_named() {
    let score = score(&Setting { faults: 2, parameters: 3..=14, ..ONE_FAULT }, 100);
    assert!(score.exact >= 95, "{score:?}");
}

#[test]
fn a_pair_among_twenty_parameters_takes_at_most_ten_runs() {
    let score = score(&Setting { parameters: 20..=20, size: 2..=2, ..ONE_FAULT }, 40);
    assert!(score.exact == 40 && score.runs <= 10 * 40, "{score:?}");
}

#[test]
fn wide_rounds_seldom_take_more_than_two() {
    let score = score(&Setting { parameters: 3..=12, width: 48, ..ONE_FAULT }, 60);
    assert!(score.exact == 60 && score.over_two_rounds <= 1, "{score:?}");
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

fn uniform(parameters: usize, values: usize) -> Model {
    let mut model = Model::new();
    for index in 0..parameters {
        model.add_parameter(format!("p{index}"), (0..values).map(|value| value.to_string()));
    }
    model
}

fn find(model: &Model, passes: impl FnMut(&Row) -> bool) -> Findings {
    search(model, &suite(model).unwrap(), 1, passes).0
}

fn causes(model: &Model, findings: &Findings) -> Vec<String> {
    let mut causes: Vec<_> =
        findings.causes.iter().map(|c| model.describe(&c.combination)).collect();
    causes.sort();
    causes
}

fn report(model: &Model, findings: &Findings) -> String {
    findings.report(model, "checkout", "row", &|cause| {
        pairwise_core::internal::include_advice(&model.describe(&cause.combination))
    })
}

#[test]
fn the_report_names_the_cause_and_counts_its_runs() {
    let (model, mut failures) = (checkout(), 0);
    let rows = suite(&model).unwrap().len();
    let findings = find(&model, |row| {
        failures += usize::from(row[1..3] == [2, 2]);
        row[1..3] != [2, 2]
    });
    let (failed, more) = (findings.failed, failures - findings.failed);
    let expected = format!(
        "checkout: {failed} of {rows} rows failed
  cause: os = Linux, payment = Invoice    (confirmed in {more} more runs)
  to keep testing it:  include(os = Linux, payment = Invoice)"
    );
    assert_eq!(report(&model, &findings), expected);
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
    assert_eq!(findings.flaky, [suite(&model).unwrap()[2].clone()]);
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
    let rows = suite(&model).unwrap();
    for width in [1, 48] {
        let findings = search(&model, &rows, width, |row| rows[1..].contains(row)).0;
        assert!(findings.causes.is_empty() && findings.extra_runs <= 16 + width, "{findings:?}");
        assert!(report(&model, &findings).ends_with("every extra run fails, whatever its values"));
    }
}

#[test]
fn when_every_row_fails_no_value_is_blamed() {
    let model = checkout();
    let text = report(&model, &find(&model, |_| false));
    assert!(text.contains("cause: no value, as every row fails") && !text.contains("include"));
}

#[test]
fn a_fault_over_a_range_of_values_is_a_cause_for_each() {
    let model = uniform(6, 4);
    let findings = find(&model, |row| !(row[1] >= 2 && row[3] == 0));
    assert_eq!(causes(&model, &findings), ["p1 = 2, p3 = 0", "p1 = 3, p3 = 0"]);
}

#[test]
fn a_cause_can_be_larger_than_the_strength() {
    for (parameters, size) in [(10, 5), (60, 3), (200, 2)] {
        let model = uniform(parameters, 2);
        let rows = suite(&model).unwrap();
        let fault: Vec<_> = (0..size).map(|at| (2 * at, rows[3][2 * at])).collect();
        let findings = search(&model, &rows, 1, |row| !holds(row, &fault)).0;
        assert_eq!(causes(&model, &findings), [model.describe(&fault)]);
    }
}

#[test]
fn a_suite_of_thousands_of_rows_takes_few_more() {
    let (model, mut random) = (uniform(20, 3), Rng::with_seed(0));
    let rows: Vec<Row> = (0..5_000).map(|_| (0..20).map(|_| random.usize(..3)).collect()).collect();
    let findings = search(&model, &rows, 1, |row| row[19] != 0).0;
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
    let rows = suite(&model).unwrap();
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
