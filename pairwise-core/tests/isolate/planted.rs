//! Seeded constrained models with planted faults, and how well the search finds those.
//!
//! The tests run a few of each kind, and the benchmarks many.

use fastrand::Rng;
use pairwise_core::{
    Combination, Condition, Effort, Feasibility, Findings, Isolation, Model, Options, Row, generate,
};

pub const BUDGET: usize = 100;

/// A kind of experiment.
#[derive(Clone)]
pub struct Setting {
    pub parameters: std::ops::RangeInclusive<usize>,
    /// How many values a fault has.
    pub size: std::ops::RangeInclusive<usize>,
    pub faults: usize,
    /// How many probes a round may have.
    pub width: usize,
}

/// Totals over the experiments in which the suite met every fault.
#[derive(Debug, Default)]
pub struct Score {
    pub experiments: usize,
    /// Those in which every fault was named, and no cause was wrong.
    pub exact: usize,
    /// Those in which a cause was too large, or was in a valid row that passes.
    pub wrong: usize,
    pub runs: usize,
    pub rounds: usize,
    pub over_two_rounds: usize,
}

pub fn holds(row: &[usize], cells: &[(usize, usize)]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

/// Runs the suite and then the probes. Returns the findings, and the number of rounds that had a
/// new row.
pub fn search(
    model: &Model,
    suite: &[Row],
    width: usize,
    mut passes: impl FnMut(&Row) -> bool,
) -> (Findings, usize) {
    let mut isolation = Isolation::new(model, BUDGET * width.min(3));
    let (mut rows, mut rounds) = (suite.to_vec(), 0);
    let mut known = suite.to_vec();
    loop {
        for row in &rows {
            assert!(model.constraints.iter().all(|rule| rule.holds(row)), "{row:?} is not valid");
            isolation.record(row, passes(row));
        }
        rows = isolation.probes(width);
        assert!(rows.len() <= width);
        if rows.is_empty() {
            return (isolation.findings(), rounds);
        }
        rounds += usize::from(rows.iter().any(|row| !known.contains(row)));
        known.extend_from_slice(&rows);
    }
}

pub fn score(setting: &Setting, experiments: usize) -> Score {
    let mut score = Score::default();
    for seed in 0.. {
        if score.experiments == experiments {
            break;
        }
        let random = &mut Rng::with_seed(seed);
        let model = random_model(random, setting);
        let Some(suite) = suite(&model) else { continue };
        let mut plant = || {
            let size = random.usize(setting.size.clone());
            random_cells(random, &model, size)
        };
        let faults: Vec<Combination> = (0..setting.faults).map(|_| plant()).collect();
        let is_met = |fault: &Combination| suite.iter().any(|row| holds(row, fault));
        if !faults.iter().all(is_met) {
            continue;
        }
        let passes = |row: &Row| !faults.iter().any(|fault| holds(row, fault));
        let (findings, rounds) = search(&model, &suite, setting.width, passes);
        let causes: Vec<_> = findings.causes.iter().map(|cause| &cause.combination).collect();
        let passing = !Condition::any(faults.iter().map(|fault| all(fault)));
        let is_wrong = !causes.iter().all(|cause| is_minimal_cause(&model, cause, &passing));
        let is_named = |fault| causes.iter().any(|cause| implies(&model, fault, cause));
        score.experiments += 1;
        score.exact += usize::from(!is_wrong && faults.iter().all(is_named));
        score.wrong += usize::from(is_wrong);
        score.runs += findings.extra_runs;
        score.rounds += rounds;
        score.over_two_rounds += usize::from(rounds > 2);
    }
    score
}

pub fn suite(model: &Model) -> Option<Vec<Row>> {
    let options = Options::default().with_effort(Effort::Fast);
    Some(generate(model, &options).ok()?.rows)
}

/// Parameters of 2 to 5 values, and up to one rule for every two of them. A rule forbids two or
/// three values together, or makes one value need another.
pub fn random_model(random: &mut Rng, setting: &Setting) -> Model {
    let mut model = Model::new();
    let count = random.usize(setting.parameters.clone());
    for index in 0..count {
        let size = [2, 2, 2, 3, 3, 4, 5][random.usize(..7)];
        model.add_parameter(format!("p{index}"), (0..size).map(|value| value.to_string()));
    }
    for _ in 0..random.usize(1..=count / 2) {
        let kind = random.usize(..3);
        let cells = random_cells(random, &model, if kind == 0 { 3 } else { 2 });
        let is = |at: usize| Condition::is(cells[at].0, cells[at].1);
        model.add_constraint(if kind == 1 { is(0).implies(is(1)) } else { !all(&cells) });
    }
    model
}

fn random_cells(random: &mut Rng, model: &Model, size: usize) -> Combination {
    let mut parameters = random.choose_multiple(0..model.parameters.len(), size);
    parameters.sort_unstable();
    parameters.into_iter().map(|p| (p, random.usize(..model.parameters[p].values.len()))).collect()
}

fn all(cells: &[(usize, usize)]) -> Condition {
    Condition::all(cells.iter().map(|&(parameter, value)| Condition::is(parameter, value)))
}

fn exists(model: &Model, condition: Condition) -> bool {
    Feasibility::given(model, &[condition]).unwrap().is_some()
}

fn implies(model: &Model, first: &Combination, second: &Combination) -> bool {
    !exists(model, all(first).and(!all(second)))
}

/// Whether no valid row with these cells passes, and one does with any cell left out. It need not
/// be spelt as the fault is: constraints, or the other fault, can make a cell of that needless.
fn is_minimal_cause(model: &Model, cells: &Combination, passing: &Condition) -> bool {
    let can_pass = |cells: &[(usize, usize)]| exists(model, all(cells).and(passing.clone()));
    let is_needed = |at: usize| can_pass(&[&cells[..at], &cells[at + 1..]].concat());
    !can_pass(cells) && (0..cells.len()).all(is_needed)
}
