//! Models whose rules tie most values to others, as those of real configuration spaces do.

use pairwise_core::{
    Choice, Comparison, Condition, Effort, Model, Operator, Options, RequiredRow, Row, Strength,
    Term, generate, measure,
};

use crate::brute_force::{credits, valid_rows};
use crate::properties::{check, seeds};
use crate::random_model::{Dice, with_sizes};

/// A tree of features, where a child needs its parent and some are alternatives, with a few clauses.
fn feature_model(dice: &mut Dice, features: usize) -> Model {
    let mut model = with_sizes(&vec![2; features]);
    let mut clause = |cells: &[Choice]| model.add_constraint(Condition::Clause(cells.into()));
    for child in 1..features {
        let parent = dice.below(child);
        clause(&[(child, 0), (parent, 1)]);
        match dice.below(6) {
            0 => clause(&[(child, 1), (parent, 0)]),
            1 | 2 if parent + 1 < child => {
                clause(&[(child, 0), (child - 1, 0)]);
                clause(&[(child, 1), (child - 1, 1), (parent, 0)]);
            }
            3 => clause(&[(); 3].map(|()| (dice.below(features), dice.below(2)))),
            _ => {}
        }
    }
    model
}

#[test]
fn feature_models_are_covered_with_their_required_rows() {
    let mut generated = 0;
    for seed in seeds(60) {
        let dice = &mut Dice::new(seed);
        let mut model = feature_model(dice, 9);
        for _ in 0..dice.below(3) {
            let cells = (dice.pick(&[0, 6, 7])..9).map(|p| (p, dice.below(2))).collect();
            model.required.push(RequiredRow::optional(cells));
        }
        let strength = Strength::Of(2 + usize::from(seed % 5 == 0));
        let effort = dice.pick(&[Effort::Fast, Effort::Normal]);
        let options =
            Options::default().with_strength(strength).with_effort(effort).with_seed(seed);
        generated += usize::from(check(&model, &options).is_some());
    }
    assert!(generated > 50, "{generated}");
}

/// Whether at most `most` of the rows hold all the pairs. Each row and `lacking` is a set of them.
fn can_cover(rows: &[u128], lacking: u128, most: usize) -> bool {
    let holders = |pair: u32| rows.iter().filter(move |&&row| row >> pair & 1 == 1);
    let pairs = (0..128).filter(|pair| lacking >> pair & 1 == 1);
    let Some(rarest) = pairs.min_by_key(|&pair| holders(pair).count()) else { return true };
    most > 0 && holders(rarest).any(|row| can_cover(rows, lacking & !row, most - 1))
}

#[test]
fn no_suite_is_below_the_lower_bound() {
    let mut proved = 0;
    for seed in seeds(40) {
        let model = feature_model(&mut Dice::new(seed), 8);
        let Ok(suite) = generate(&model, &Options::default()) else { continue };
        let valid = valid_rows(&model);
        let pairs = Vec::from_iter(credits(&model, Strength::Of(2), &valid).into_keys());
        let held = |row: &Row| {
            let holds = |index: &usize| pairs[*index].iter().all(|&(p, v)| row[p] == v);
            (0..pairs.len()).filter(holds).map(|index| 1u128 << index).sum()
        };
        let rows = Vec::from_iter(valid.iter().map(held));
        assert!(!can_cover(&rows, (1 << pairs.len()) - 1, suite.lower_bound - 1), "{model:?}");
        proved += usize::from(suite.is_minimal() && suite.rows.len() > 4);
    }
    assert!(proved > 20, "{proved}");
}

#[test]
fn a_thousand_features_take_few_rows() {
    let model = feature_model(&mut Dice::new(3), 1_000);
    let fast = generate(&model, &Options::default().with_effort(Effort::Fast)).unwrap();
    assert!(measure(&model, &fast.rows, Strength::Of(2)).unwrap().is_complete());
    assert!(fast.rows.len() < 200, "{}", fast.rows.len());
}

#[test]
fn sums_of_many_parameters_mean_what_they_say() {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    for seed in seeds(12) {
        let dice = &mut Dice::new(seed);
        // Both have too many cases for a table, and the second has too many values for a diagram.
        let sizes = if seed % 3 > 0 { vec![4, 4, 4, 4, 4, 3, 3] } else { vec![10, 10, 10, 9] };
        let mut model = with_sizes(&sizes);
        let mut sum = Term::Constant(dice.below(7) as i128 - 3);
        for (parameter, &size) in sizes.iter().enumerate() {
            let term = Term::Lookup { parameter, numbers: (0..size as i128).collect() };
            let factor = Term::Constant(dice.pick(&[-2, 1, 1, 3]));
            let (left, right) = if dice.one_in(2) { (term, factor) } else { (factor, term) };
            let product = left.apply(Operator::Multiply, right, -999..=999);
            sum = sum.apply(dice.pick(&[Operator::Add, Operator::Subtract]), product, -999..=999);
        }
        let comparison = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual];
        let limit = Term::Constant(dice.below(9) as i128 - 4);
        model.add_constraint(Condition::compare(sum, comparison[seed as usize / 2 % 6], limit));
        let (strength, effort) = (Strength::All, Effort::Fast);
        let all = generate(&model, &Options::default().with_strength(strength).with_effort(effort));
        assert_eq!(all.map_or(Vec::new(), |suite| suite.rows), valid_rows(&model));
    }
}
