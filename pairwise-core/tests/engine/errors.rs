//! Each fault names its cause and its place.

use pairwise_core::{
    Comparison, Condition, Diagnostic, Group, Kind, Model, Operator, Options, Outcome, OutcomeRule,
    Place, RequiredRow, Strength, Term, generate, measure,
};
use pretty_assertions::assert_eq;

use crate::examples::{checkout, number};
use crate::random_model::with_sizes;

fn refusal_with(model: &Model, options: &Options) -> Diagnostic {
    generate(model, options).unwrap_err().diagnostics()[0].clone()
}

fn refusal(model: &Model) -> Diagnostic {
    refusal_with(model, &Options::default())
}

fn at(strength: Strength) -> Options {
    Options::default().with_strength(strength)
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let message = |parameter, value| checkout().is(parameter, value).unwrap_err().to_string();
    assert_eq!(
        message("browser", "Safary"),
        "`browser` has no value `Safary`; did you mean `Safari`?"
    );
    assert_eq!(message("colour", "red"), "there is no parameter `colour`");
}

#[test]
fn faults_of_form_are_reported_together() {
    let mut model = with_sizes(&[2, 0]);
    model.add_parameter("p0", ["a"]);
    model.add_constraint(Condition::is(0, 7));
    model.groups.push(Group::new(vec![0, 0], None));
    let expected = "`p1` has no values\n\
                    there are two parameters named `p0`\n\
                    an index here is not that of a parameter or value of the model\n\
                    `p0` is named twice";
    assert_eq!(generate(&model, &Options::default()).unwrap_err().to_string(), expected);
    assert_eq!(refusal(&Model::new()).message, "there are no parameters");
}

#[test]
fn a_strength_is_one_to_six_or_spans_everything() {
    let model = with_sizes(&[2; 8]);
    assert_eq!(
        refusal_with(&model, &at(Strength::Of(7))).message,
        "there is no strength 7; write 1 to 6, or `all`"
    );
    assert_eq!(refusal_with(&model, &at(Strength::Of(0))).kind, Kind::Model);
    assert_eq!(generate(&model, &at(Strength::Of(8))).unwrap().rows.len(), 256);
}

#[test]
fn only_the_contradicting_constraints_are_blamed() {
    let mut model = checkout();
    for (parameter, value) in [("language", "en"), ("browser", "Safari"), ("os", "Linux")] {
        model.add_constraint(model.is(parameter, value).unwrap());
    }
    let fault = refusal(&model);
    assert_eq!(fault.message, "no row satisfies these 3 constraints together");
    assert_eq!(fault.places, [0, 2, 3].map(Place::Constraint));
}

#[test]
fn an_impossible_required_row_names_its_constraint() {
    let mut model = checkout();
    model.required.push(RequiredRow::new(vec![(0, 2), (1, 2)]));
    let fault = refusal(&model);
    assert_eq!(
        fault.message,
        "no valid row holds `browser = Safari, os = Linux`, because of this constraint"
    );
    assert_eq!(fault.places, [Place::Required(0), Place::Constraint(0)]);
}

#[test]
fn an_outcome_that_no_row_can_have_is_a_fault() {
    let mut model = checkout();
    let condition = Condition::is(0, 2).and(Condition::is(1, 2));
    model.outcomes.push(OutcomeRule::new(condition, Outcome::Ignored));
    assert_eq!(refusal(&model).places, [Place::Outcome(0)]);
}

#[test]
fn division_by_zero_counts_only_in_an_otherwise_valid_row() {
    let mut model = with_sizes(&[3, 3]);
    let quotient = Term::Constant(4).apply(Operator::Divide, number(&model, 1), 0..=255);
    let comparison = Condition::compare(quotient, Comparison::Greater, Term::Constant(1));
    model.add_constraint(comparison.clone());
    assert_eq!(refusal(&model).message, "this divides by zero when p1 = 0");
    model.add_constraint(!Condition::is(1, 0));
    assert_eq!(generate(&model, &Options::default()).unwrap().rows.len(), 6);
    model.constraints = vec![Condition::is(1, 0).or(comparison)];
    assert_eq!(generate(&model, &Options::default()).unwrap().rows.len(), 9);
}

#[test]
fn sizes_past_a_limit_are_refused() {
    assert_eq!(refusal_with(&with_sizes(&[2; 200]), &at(Strength::Of(6))).kind, Kind::Limit);
    assert_eq!(refusal_with(&with_sizes(&[2; 64]), &at(Strength::All)).kind, Kind::Limit);
    assert_eq!(refusal(&with_sizes(&[5_000, 5_000, 2])).kind, Kind::Limit);
    assert_eq!(
        measure(&with_sizes(&[2; 64]), &[], Strength::All).unwrap_err().diagnostics()[0].kind,
        Kind::Limit
    );
    let mut model = with_sizes(&[2]);
    model.add_constraint((0..2_000).fold(Condition::is(0, 0), |inner, _| Condition::all([inner])));
    assert_eq!(refusal(&model).message, "this is nested too deeply; the limit is 256 levels");
}

#[test]
fn a_cap_on_rows_is_exact() {
    let capped = |rows| Options::default().with_max_rows(rows);
    assert_eq!(
        refusal_with(&checkout(), &capped(8)).message,
        "the suite needs at least 9 rows, and the limit is 8"
    );
    assert_eq!(
        refusal_with(&checkout(), &capped(10)).message,
        "the suite needs 11 rows, and the limit is 10"
    );
    assert!(generate(&checkout(), &capped(11)).is_ok());
}

#[test]
fn a_pigeonhole_ends_in_an_error() {
    let mut model = with_sizes(&[19; 20]);
    for (a, b) in (0..20).flat_map(|a| (0..a).map(move |b| (a, b))) {
        model.add_constraint(Condition::compare(
            number(&model, a),
            Comparison::NotEqual,
            number(&model, b),
        ));
    }
    assert!(refusal(&model).message.starts_with("the constraints are too hard"));
}
