//! Tables and clauses as conditions, and the questions that `Feasibility` answers.

use pairwise_core::format::{ReadOptions, read_model, write_pict};
use pairwise_core::{
    Combination, Condition, Effort, Feasibility, Kind, Options, Outcome, OutcomeRule, TruthTable,
    generate,
};
use pretty_assertions::assert_eq;

use crate::brute_force::{all_rows, holds, valid_rows};
use crate::properties::{check, seeds};
use crate::random_model::{self, Dice, with_sizes};

#[test]
fn tables_work_as_constraints_negated_and_as_outcomes() {
    let mut generated = 0;
    for seed in seeds(120) {
        let dice = &mut Dice::new(seed);
        let mut model = random_model::constrained(dice, 5, 3);
        let count = dice.below(5);
        let table = random_model::table(dice, &model, count, 3);
        let other = random_model::table(dice, &model, 2, 2);
        match seed % 3 {
            0 => model.constraints.push(table),
            1 => model.constraints.push((!table).or(other)),
            _ => model.outcomes.push(OutcomeRule::new(!table, Outcome::Ignored)),
        }
        let options = Options::default().with_effort(Effort::Fast).with_seed(seed);
        generated += usize::from(check(&model, &options).is_some());
    }
    assert!(generated > 60, "{generated}");
}

#[test]
fn clauses_work_as_constraints_and_negated() {
    let mut generated = 0;
    for seed in seeds(80) {
        let dice = &mut Dice::new(seed);
        let mut model = with_sizes(&[2, 3, 2, 2, 2]);
        for _ in 0..5 {
            let cells = (0..=dice.below(4)).map(|_| (dice.below(5), dice.below(2))).collect();
            let clause = Condition::Clause(cells);
            model.add_constraint(if dice.one_in(8) { !clause } else { clause });
        }
        generated += usize::from(check(&model, &Options::default()).is_some());
        let read = read_model(&write_pict(&model).unwrap(), &ReadOptions::default()).unwrap();
        assert_eq!(valid_rows(&read), valid_rows(&model));
    }
    assert!(generated > 30, "{generated}");
}

#[test]
fn a_table_may_have_a_million_tuples() {
    let mut model = with_sizes(&[10; 6]);
    let digits = |tuple: usize| (0..6).map(|place| tuple / 10usize.pow(place) % 10).sum::<usize>();
    let allowed = (0..1_000_000).map(|tuple| digits(tuple) <= 12).collect();
    let table = TruthTable { parameters: (0..6).collect(), sizes: vec![10; 6], allowed };
    model.add_constraint(table.into());
    let suite = generate(&model, &Options::default().with_effort(Effort::Fast)).unwrap();
    assert!(suite.rows.iter().all(|row| row.iter().sum::<usize>() <= 12));
    // Of the 100 pairs of two digits, 21 add up to more than 12.
    assert_eq!(suite.combinations, 15 * 79);
}

#[test]
fn a_table_that_does_not_fit_the_model_is_refused() {
    let misfits: [(&[usize], &[usize], usize); 5] = [
        (&[0, 1], &[2, 3], 5),
        (&[0, 1], &[3, 2], 6),
        (&[0, 0], &[2, 2], 4),
        (&[0, 2], &[2, 3], 6),
        (&[0], &[2, 3], 2),
    ];
    for (parameters, sizes, tuples) in misfits {
        let (parameters, sizes) = (parameters.to_vec(), sizes.to_vec());
        let mut model = with_sizes(&[2, 3]);
        model.add_constraint(TruthTable { parameters, sizes, allowed: vec![true; tuples] }.into());
        let error = generate(&model, &Options::default()).unwrap_err();
        assert_eq!(error.diagnostics()[0].kind, Kind::Model);
    }
}

#[test]
fn a_table_is_written_as_a_rule_with_the_same_rows() {
    for seed in seeds(40) {
        let dice = &mut Dice::new(seed);
        let mut model = with_sizes(&[3, 1, 2, 4]);
        let table = random_model::table(dice, &model, seed as usize % 5, 3);
        model.add_constraint(if seed % 2 == 0 { table } else { !table });
        let read = read_model(&write_pict(&model).unwrap(), &ReadOptions::default()).unwrap();
        assert_eq!(valid_rows(&read), valid_rows(&model));
    }
}

#[test]
fn answers_agree_with_listing_every_row() {
    let (mut feasible, mut infeasible) = (0, 0);
    for seed in seeds(150) {
        let dice = &mut Dice::new(seed);
        let model = random_model::featureful(dice);
        let extra = random_model::table(dice, &model, 2, 5);
        let (all, mut valid) = (all_rows(&model), valid_rows(&model));
        assert_eq!(Feasibility::new(&model).is_ok(), !valid.is_empty());
        valid.retain(|row| extra.holds(row));
        let Some(mut feasibility) = Feasibility::given(&model, &[extra]).unwrap() else {
            assert!(valid.is_empty());
            continue;
        };
        for _ in 0..10 {
            let (source, target) = (&all[dice.below(all.len())], &all[dice.below(all.len())]);
            let cells: Combination =
                source.iter().copied().enumerate().filter(|_| dice.one_in(2)).collect();
            let distance =
                |row: &Vec<usize>| row.iter().zip(target).filter(|(a, b)| a != b).count();
            let least = valid.iter().filter(|row| holds(row, &cells)).map(distance).min();
            assert_eq!(feasibility.allows(&cells).unwrap(), least.is_some());
            let nearest = feasibility.nearest(target, &cells).unwrap();
            assert_eq!(nearest.as_ref().map(distance), least);
            for row in [nearest, feasibility.complete(&cells).unwrap()] {
                assert_eq!(row.is_some(), least.is_some());
                assert!(row.is_none_or(|row| valid.contains(&row) && holds(&row, &cells)));
            }
            *if least.is_some() { &mut feasible } else { &mut infeasible } += 1;
        }
    }
    assert!(feasible > 300 && infeasible > 100, "{feasible} {infeasible}");
}

#[test]
fn a_question_about_another_model_is_an_error() {
    let mut feasibility = Feasibility::new(&with_sizes(&[2, 3])).unwrap();
    assert!(feasibility.allows(&[(0, 2)]).is_err());
    assert!(feasibility.complete(&[(1, 0), (1, 1)]).is_err());
    assert!(feasibility.nearest(&[0], &[]).is_err());
}
