//! Seeded random models, checked against brute force.

use std::collections::BTreeSet;

use pairwise_core::{
    Choice, Condition, Effort, Kind, Model, Operator, Options, Outcome, Place, Row, Strength,
    Suite, generate, measure,
};
use pretty_assertions::assert_eq;

use crate::brute_force::{all_rows, credits, holds, is_valid, tests_rule, valid_rows};
use crate::random_model::{self, Dice};

/// `PAIRWISE_TEST_SCALE=100` tries a hundred times as many models.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PAIRWISE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap())
}

/// Checks everything that `generate` promises, and returns the suite if there is one.
pub fn check(model: &Model, options: &Options) -> Option<Suite> {
    let valid = valid_rows(model);
    let is_tested = |rule, rows: &[Row]| rows.iter().any(|row| tests_rule(model, rule, row));
    let suite = match generate(model, options) {
        Ok(suite) => suite,
        Err(error) => {
            let fault = &error.diagnostics()[0];
            match (fault.kind, &fault.places[..]) {
                (Kind::Unsatisfiable, places) => assert_minimal(model, places, &[]),
                (Kind::UnusedOutcome, &[Place::Outcome(index)]) => {
                    assert!(!is_tested(index, &valid))
                }
                _ => panic!("{error} for {options:?} and {model:?}"),
            }
            return None;
        }
    };
    let context = format!("{options:?} and {model:?}");
    assert!(suite.rows.iter().all(|row| is_valid(model, row)), "{context}");
    assert_eq!(suite.rows.iter().collect::<BTreeSet<_>>().len(), suite.rows.len(), "{context}");
    let wanted = credits(model, options.strength, &valid);
    assert_eq!(credits(model, options.strength, &suite.rows), wanted, "{context}");
    if model.groups.is_empty() && model.submodels.is_empty() {
        assert_eq!(suite.combinations, wanted.len() as u64, "{context}");
    }
    assert!(suite.lower_bound <= suite.rows.len(), "{context}");
    for (index, rule) in model.outcomes.iter().enumerate() {
        let is_expected = rule.outcome != Outcome::Returns || is_tested(index, &valid);
        assert_eq!(is_tested(index, &suite.rows), is_expected, "{context}");
    }

    let required =
        model.required.iter().enumerate().map(|(i, row)| (Place::Required(i), row.cells.clone()));
    let values = (0..model.parameters.len()).flat_map(|p| {
        (0..model.parameters[p].values.len()).map(move |v| (Place::Value(p, v), vec![(p, v)]))
    });
    for (place, cells) in required.chain(values) {
        let is_possible = valid.iter().any(|row| holds(row, &cells));
        assert_eq!(suite.rows.iter().any(|row| holds(row, &cells)), is_possible, "{context}");
        let notice = suite.notices.iter().find(|notice| notice.places[0] == place);
        assert_eq!(notice.is_none(), is_possible, "{context}");
        notice.into_iter().for_each(|notice| assert_minimal(model, &notice.places[1..], &cells));
    }
    Some(suite)
}

/// The blamed constraints leave the cells in no row, and none of them can be spared.
fn assert_minimal(model: &Model, blamed: &[Place], cells: &[Choice]) {
    let excludes = |spared: Option<&Place>| {
        let is_kept = |place: Place| blamed.contains(&place) && Some(&place) != spared;
        let kept =
            model.constraints.iter().enumerate().filter(|&(i, _)| is_kept(Place::Constraint(i)));
        let model =
            Model::from_parts(model.parameters.clone(), kept.map(|(_, c)| c.clone()).collect());
        !valid_rows(&model).iter().any(|row| holds(row, cells))
    };
    assert!(excludes(None), "{blamed:?} do not exclude {cells:?} in {model:?}");
    assert!(
        blamed.iter().all(|place| !excludes(Some(place))),
        "{blamed:?} are too many in {model:?}"
    );
}

#[test]
fn suites_are_valid_and_complete_at_every_strength() {
    let (mut generated, mut with_implied_exclusions) = (0, 0);
    for seed in seeds(210) {
        let dice = &mut Dice::new(seed);
        let strength = 1 + seed as usize % 7;
        let parameters = (strength + dice.below(4)).min(8);
        let model = random_model::constrained(
            dice,
            parameters,
            if parameters > 5 { 2 + usize::from(parameters < 8) } else { 4 },
        );
        let strength = if strength == 7 { Strength::All } else { Strength::Of(strength) };
        let effort = if seed % 4 == 0 && parameters < 7 { Effort::Normal } else { Effort::Fast };
        if check(
            &model,
            &Options::default().with_strength(strength).with_effort(effort).with_seed(seed),
        )
        .is_some()
        {
            generated += 1;
            with_implied_exclusions += usize::from(has_implied_exclusion(&model));
        }
    }
    assert!(
        generated > 140 && with_implied_exclusions > 25,
        "{generated} {with_implied_exclusions}"
    );
}

/// Whether the constraints together exclude a pair that none does alone.
fn has_implied_exclusion(model: &Model) -> bool {
    let pairs = |model: &Model| credits(model, Strength::Of(2), &all_rows(model));
    let alone = |constraint: &Condition| {
        pairs(&Model::from_parts(model.parameters.clone(), vec![constraint.clone()]))
    };
    let each = model.constraints.iter().map(alone);
    let allowed = each.reduce(|mut all, pairs| {
        all.retain(|pair, _| pairs.contains_key(pair));
        all
    });
    allowed.is_some_and(|allowed| allowed.len() > pairs(model).len())
}

#[test]
fn features_work_in_any_combination() {
    let mut generated = 0;
    for seed in seeds(400) {
        let dice = &mut Dice::new(seed);
        let model = random_model::featureful(dice);
        let strength = dice.pick(&[1, 2, 2, 2, 3, 6].map(Strength::Of));
        let effort = dice.pick(&[Effort::Fast, Effort::Fast, Effort::Normal]);
        generated += usize::from(
            check(
                &model,
                &Options::default().with_strength(strength).with_effort(effort).with_seed(seed),
            )
            .is_some(),
        );
    }
    assert!(generated > 200, "{generated}");
}

#[test]
fn a_suite_fed_back_as_required_rows_reproduces_itself() {
    for seed in seeds(200) {
        let mut model = random_model::featureful(&mut Dice::new(seed));
        let options = Options::default().with_effort(Effort::Fast);
        let Ok(first) = generate(&model, &options) else { continue };
        let require =
            |row: &Row| pairwise_core::RequiredRow::new(row.iter().copied().enumerate().collect());
        model.required = first.rows.iter().map(require).collect();
        assert_eq!(generate(&model, &options.with_seed(1)).unwrap().rows, first.rows, "{model:?}");
    }
}

#[test]
fn measuring_finds_exactly_what_is_missing_or_broken() {
    for seed in seeds(200) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::featureful(dice);
        model.groups.clear();
        model.submodels.clear();
        let (strength, all) = (Strength::Of(1 + dice.below(3)), all_rows(&model));
        let rows: Vec<Row> =
            (0..dice.below(12)).map(|_| all[dice.below(all.len())].clone()).collect();
        let wanted = credits(&model, strength, &all);
        let Ok(coverage) = measure(&model, &rows, strength) else {
            assert!(wanted.is_empty(), "{model:?}");
            continue;
        };
        let earned = credits(&model, strength, &rows);
        let missing: Vec<_> = wanted
            .iter()
            .filter(|(cells, outcome)| earned.get(*cells) != Some(outcome))
            .map(|(cells, _)| cells)
            .collect();
        let mut listed: Vec<_> = coverage.missing.iter().collect();
        listed.sort();
        assert_eq!(listed, missing, "{model:?}");
        assert_eq!(
            (coverage.feasible, coverage.covered),
            (wanted.len() as u64, (wanted.len() - missing.len()) as u64)
        );
        let broken: BTreeSet<usize> =
            coverage.violations.iter().map(|violation| violation.row).collect();
        assert_eq!(broken, (0..rows.len()).filter(|&row| !is_valid(&model, &rows[row])).collect());
    }
}

#[test]
fn no_suite_is_smaller_than_the_lower_bound() {
    let mut beyond_the_largest_pair = 0;
    for seed in seeds(150) {
        let dice = &mut Dice::new(seed);
        let parameters = 3 + dice.below(3);
        let model =
            random_model::constrained(dice, parameters, if parameters == 3 { 3 } else { 2 });
        let Ok(suite) = generate(&model, &Options::default()) else { continue };
        let valid = valid_rows(&model);
        let pairs: Vec<_> = credits(&model, Strength::Of(2), &valid).into_keys().collect();
        let mask = |row: &Row| {
            pairs.iter().enumerate().map(|(bit, pair)| u64::from(holds(row, pair)) << bit).sum()
        };
        let masks: Vec<u64> = valid.iter().map(mask).collect();
        assert!(!can_cover((1 << pairs.len()) - 1, &masks, suite.lower_bound - 1), "{model:?}");
        let sharing = |pair: &Vec<Choice>| {
            pairs.iter().filter(|other| (other[0].0, other[1].0) == (pair[0].0, pair[1].0)).count()
        };
        beyond_the_largest_pair +=
            usize::from(pairs.iter().all(|pair| sharing(pair) < suite.lower_bound));
    }
    assert!(beyond_the_largest_pair > 10, "{beyond_the_largest_pair}");
}

fn can_cover(left: u64, masks: &[u64], rows: usize) -> bool {
    let mut holders = masks.iter().filter(|&&mask| mask & left & left.wrapping_neg() != 0);
    left == 0 || rows > 0 && holders.any(|mask| can_cover(left & !mask, masks, rows - 1))
}

#[test]
fn arithmetic_agrees_with_evaluating_every_row() {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    let (mut faulty, mut sound) = (0, 0);
    for seed in seeds(30) {
        let dice = &mut Dice::new(seed);
        // Too many cases for a table, so that the solver gets a circuit.
        let mut model = random_model::with_sizes(&[21, 20, 20]);
        let limit = dice.pick(&[127, 1 << 31, i128::MAX]);
        let constraint = std::iter::repeat_with(|| {
            random_model::comparison(
                dice,
                &model,
                &[Add, Subtract, Multiply, Divide, Remainder],
                2,
                limit,
            )
        })
        .find(|constraint| constraint.parameters().len() == 3)
        .unwrap();
        let is_faulty = all_rows(&model).iter().any(|row| constraint.evaluate(row).is_err());
        model.add_constraint(constraint);
        let options = Options::default().with_effort(Effort::Fast);
        if is_faulty {
            assert_eq!(
                generate(&model, &options).unwrap_err().diagnostics()[0].kind,
                Kind::Arithmetic
            );
            faulty += 1;
        } else {
            let pairs = credits(&model, Strength::Of(2), &all_rows(&model));
            assert_eq!(
                generate(&model, &options).map_or(0, |suite| suite.combinations),
                pairs.len() as u64,
                "{model:?}"
            );
            sound += 1;
        }
    }
    assert!(faulty > 5 && sound > 5, "{faulty} {sound}");
}

/// Many narrow rules over many columns, so that repairs run out of attempts and the solver answers.
#[test]
fn dense_rules_are_solved_exactly() {
    let mut generated = 0;
    for seed in seeds(6) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::with_sizes(&[2; 13]);
        for _ in 0..24 {
            let mut cell = || Condition::is(dice.below(13), dice.below(2));
            // Parity hides a contradiction until every cell of it is decided.
            let (first, second, third, fourth) = (cell(), cell(), cell(), cell());
            let parity = first.then_else(second.clone(), !second).then_else(third.clone(), !third);
            model.add_constraint(parity.or(fourth));
        }
        let options = Options::default().with_effort(Effort::Fast).with_seed(seed);
        generated += usize::from(check(&model, &options).is_some());
    }
    assert!(generated > 2, "{generated}");
}

#[test]
fn an_encoded_model_decodes_to_itself() {
    use pairwise_core::internal::exchange::Wire;

    for seed in seeds(200) {
        let mut model = random_model::featureful(&mut Dice::new(seed));
        model.parameters[0].values[0].aliases = vec![String::new(), "7 é ".to_owned()];
        let strength = [Strength::All, Strength::Of(3)][seed as usize % 2];
        let options = Options::default()
            .with_strength(strength)
            .with_seed(seed)
            .with_effort(Effort::High)
            .with_max_rows(9);
        assert_eq!(Options::decode(&options.encode()), Some(options));
        let text = model.encode();
        assert_eq!(pairwise_core::Model::decode(&text), Some(model));
        assert_eq!(pairwise_core::Model::decode(&text[..text.len() - 1]), None);
    }
}
