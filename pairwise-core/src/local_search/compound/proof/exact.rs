//! Proves that a few rows cannot cover some pairs, by asking the SAT solver for all of them at once.

use super::conflicts::Pair;
use crate::constraints::sat::{Lit, Sat, Trail};

/// What the solver may learn and how much it may propagate, which take at most about 0.1 s when optimised.
const RESERVE: u64 = 300_000;
const MOST_WORK: u64 = 15_000_000;

/// Whether a short search proves that no `rows` solutions of the trail's clauses hold all the
/// `pairs`. Each pair of the `clique` is given a row, which spares trying the rows in every order.
/// A pair is asked for only once a solution lacks it, so the hardest should come first.
pub(super) fn are_too_few(rows: usize, trail: &Trail, pairs: &[Pair], clique: &[Pair]) -> bool {
    let (mut sat, width) = (Sat::new(), 2 * trail.variables() as u32);
    // With two or more rows that no clique ties down, a proof is either quick or hopeless.
    let share = if rows - clique.len() < 2 { 1 } else { 8 };
    sat.reserve = RESERVE / share;
    (0..rows * trail.variables()).for_each(|_| _ = sat.fresh());
    let in_row = |row: usize, literal: u32| Lit(2 + row as u32 * width + literal);
    for row in 0..rows {
        let mut require = |clause: &[u32]| {
            let clause: Vec<Lit> = clause.iter().map(|&literal| in_row(row, literal)).collect();
            sat.add(&clause);
        };
        trail.literals.items[..trail.first_assumed()].chunks(1).for_each(&mut require);
        trail.for_each_clause(&mut require);
        clique.get(row).into_iter().flatten().for_each(|literal| require(&[literal.0]));
    }
    while sat.trail.work < MOST_WORK / share {
        match sat.solve(&[]) {
            Ok(true) => {}
            answer => return answer.is_ok(),
        }
        let holds =
            |pair: &Pair, row| pair.iter().all(|literal| sat.is_true(in_row(row, literal.0)));
        let mut uncovered = pairs.iter().filter(|pair| !(0..rows).any(|row| holds(pair, row)));
        let Some(pair) = uncovered.next() else { break };
        let holders = Vec::from_fn(rows, |_| sat.fresh());
        for (row, &holds) in holders.iter().enumerate() {
            let [first, second] = pair.map(|literal| in_row(row, literal.0));
            sat.add(&[!holds, first]);
            sat.add(&[!holds, second]);
            sat.add(&[holds, !first, !second]);
        }
        sat.add(&holders);
    }
    false
}
