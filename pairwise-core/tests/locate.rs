//! Finding planted faults from the rows that they make fail.

#[expect(dead_code, reason = "the engine's tests use the rest")]
#[path = "engine/random_model.rs"]
mod random_model;

use pairwise_core::Verdict::{Failed, NotRun, Passed};
use pairwise_core::format::{ReadOptions, read_model, read_rows};
use pairwise_core::{
    Choice, Combination, Condition, Diagnosis, Effort, Model, Options, Outcome, OutcomeRule, Row,
    Strength, ValueSet, Verdict, generate, locate,
};
use pretty_assertions::assert_eq;
use random_model::Dice;

fn holds(row: &[usize], cells: &[Choice]) -> bool {
    cells.iter().all(|&(parameter, value)| row[parameter] == value)
}

fn suite(model: &Model, strength: usize, seed: u64) -> Option<Vec<Row>> {
    let strength = Strength::Of(strength);
    let options =
        Options::default().with_strength(strength).with_seed(seed).with_effort(Effort::Fast);
    generate(model, &options).ok().map(|suite| suite.rows)
}

fn diagnose(model: &Model, rows: &[Row], faults: &[Combination]) -> Diagnosis {
    let verdict = |row: &Row| if faults.iter().any(|f| holds(row, f)) { Failed } else { Passed };
    locate(model, rows, &rows.iter().map(verdict).collect::<Vec<_>>()).unwrap()
}

/// Each cause's suspects.
fn causes(diagnosis: &Diagnosis) -> Vec<Vec<Combination>> {
    let causes = diagnosis.causes.iter();
    causes.map(|cause| cause.suspects.iter().map(|s| s.combination.clone()).collect()).collect()
}

/// A model of 4 to 12 parameters with up to 5 constraints, and a fault. No smaller part of the fault
/// forces the rest, since that part would then be the fault.
fn planted(seed: u64, size: usize) -> Option<(Model, Combination)> {
    let dice = &mut Dice::new(seed);
    let count = 4 + dice.below(9);
    let model = random_model::constrained(dice, count, 4);
    let pairs = suite(&model, 2, seed)?;
    let (row, first) = (&pairs[dice.below(pairs.len())], dice.below(count));
    let second = (first + 1 + dice.below(count - 1)) % count;
    let mut fault: Combination = [first, second][..size].iter().map(|&p| (p, row[p])).collect();
    fault.sort_unstable();
    let is_needed = |at: usize| {
        let rest = [&fault[..at], &fault[at + 1..]].concat();
        pairs.iter().any(|row| holds(row, &rest) && !holds(row, &fault))
    };
    (0..size).all(is_needed).then_some((model, fault))
}

/// `PAIRWISE_TEST_SCALE=100` with `--nocapture` prints the figures in the manual.
#[test]
fn a_planted_fault_is_always_listed_and_is_first_at_one_strength_more() {
    let scale: u64 = std::env::var("PAIRWISE_TEST_SCALE").map_or(1, |n| n.parse().unwrap());
    for (size, strength) in [(1, 1), (1, 2), (2, 2), (2, 3)] {
        let (mut runs, mut first, mut alone) = (0, 0, 0);
        for seed in 0..80 * scale {
            let Some((model, fault)) = planted(seed, size) else { continue };
            let rows = suite(&model, strength, seed).unwrap();
            let causes = causes(&diagnose(&model, &rows, std::slice::from_ref(&fault)));
            assert!(causes.len() == 1 && causes[0].contains(&fault), "seed {seed}: {causes:?}");
            runs += 1;
            first += usize::from(causes[0][0] == fault);
            alone += usize::from(causes[0].len() == 1);
        }
        println!("size {size}, strength {strength}: {runs} runs, {first} first, {alone} alone");
        assert!(runs > 30 && (strength == size || first * 10 >= runs * 9), "{first} of {runs}");
    }
}

#[test]
fn two_separate_faults_are_both_found() {
    let model = random_model::with_sizes(&[3, 3, 3, 2, 2, 4, 3]);
    for seed in 0..20 {
        let dice = &mut Dice::new(seed);
        let rows = suite(&model, 3, seed).unwrap();
        let mut cell = |p: usize| (p, dice.below(model.parameters[p].values.len()));
        let mut faults = [vec![cell(0), cell(1)], vec![cell(2), cell(5)]];
        faults[1].truncate(1 + seed as usize % 2);
        let diagnosis = diagnose(&model, &rows, &faults);
        let found = causes(&diagnosis);
        assert_eq!(found.len(), 2, "seed {seed}: {found:?}");
        assert!(faults.iter().all(|f| found.iter().any(|cause| cause.contains(f))), "{found:?}");
        assert!(diagnosis.unexplained.is_empty() && diagnosis.is_whole);
    }
}

#[test]
fn every_suspect_is_minimal_and_in_no_passing_row() {
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        let model = random_model::with_sizes(&[2, 3, 2, 3, 2]);
        let rows = suite(&model, 2 + dice.below(2), seed).unwrap();
        let verdicts: Vec<Verdict> =
            rows.iter().map(|_| dice.pick(&[Passed, Passed, Passed, Failed])).collect();
        let diagnosis = locate(&model, &rows, &verdicts).unwrap();
        let is_in = |terms: &[ValueSet], row: usize| terms.iter().all(|it| it.holds(&rows[row]));
        let is_cleared = |terms: &[_]| diagnosis.passing.iter().any(|&row| is_in(terms, row));
        for suspect in diagnosis.causes.iter().flat_map(|c| &c.suspects).chain(&diagnosis.others) {
            let terms = &suspect.terms;
            assert!(!is_cleared(terms));
            assert!(
                (0..terms.len()).all(|at| is_cleared(&[&terms[..at], &terms[at + 1..]].concat()))
            );
            let holders = diagnosis.failing.iter().copied().filter(|&row| is_in(terms, row));
            assert_eq!(suspect.failing, holders.collect::<Vec<_>>());
        }
        let is_explained =
            |row| diagnosis.causes.iter().any(|c| c.suspects[0].failing.contains(row));
        assert!(diagnosis.failing.iter().all(is_explained), "seed {seed}");
    }
}

#[test]
fn a_fault_over_sets_of_values_is_one_cause() {
    let model = random_model::with_sizes(&[8, 6, 4, 4]);
    let rows = suite(&model, 2, 0).unwrap();
    let verdict = |row: &Row| if row[0] > 4 && row[1] != 0 { Failed } else { Passed };
    let diagnosis = locate(&model, &rows, &Vec::from_iter(rows.iter().map(verdict))).unwrap();
    let [cause] = &*diagnosis.causes else { panic!("{diagnosis:?}") };
    assert_eq!(model.describe_terms(&cause.suspects[0].terms), "p0 in [5, 6, 7], p1 != 0");
    assert_eq!((cause.suspects.len(), cause.suspects[0].failing.len()), (1, 15));
}

#[test]
fn a_fault_of_four_values_is_found() {
    let model = random_model::with_sizes(&[2; 7]);
    let fault = vec![(0, 1), (2, 0), (3, 1), (6, 1)];
    let rows = suite(&model, 7, 0).unwrap();
    assert_eq!(causes(&diagnose(&model, &rows, std::slice::from_ref(&fault))), [[fault]]);
}

#[test]
fn a_row_that_stops_early_does_not_clear_its_other_values() {
    let rows = [vec![0, 0], vec![1, 0], vec![0, 1], vec![1, 1], vec![0, 2], vec![1, 2]];
    let verdicts = [Failed, Passed, Failed, Passed, Passed, Passed];
    let plain = random_model::with_sizes(&[2, 3]);
    let (mut invalid, mut panics) = (plain.clone(), plain.clone());
    invalid.parameters[1].values[2].is_invalid = true;
    panics.outcomes.push(OutcomeRule::new(Condition::is(1, 2), Outcome::Panics));
    let suspect = &locate(&plain, &rows, &verdicts).unwrap().causes[0].suspects[0];
    assert_eq!(plain.describe_terms(&suspect.terms), "p0 = 0, p1 != 2");
    for model in [&invalid, &panics] {
        assert_eq!(causes(&locate(model, &rows, &verdicts).unwrap()), [[[(0, 0)]]]);
        let verdicts = [Passed, Passed, Passed, Passed, Passed, Failed];
        assert_eq!(causes(&locate(model, &rows, &verdicts).unwrap()), [[[(0, 1), (1, 2)]]]);
    }
}

#[test]
fn a_row_that_passed_and_failed_is_set_aside() {
    let model = random_model::with_sizes(&[2, 2]);
    let rows = [vec![0, 0], vec![0, 1], vec![1, 1], vec![0, 1], vec![0, 0], vec![1, 0]];
    let diagnosis =
        locate(&model, &rows, &[Failed, Failed, Passed, Passed, Failed, NotRun]).unwrap();
    assert_eq!([&diagnosis.failing, &diagnosis.flaky, &diagnosis.passing], [&[0], &[1], &[2]]);
    assert_eq!(causes(&diagnosis), [[[(0, 0)], [(1, 0)]]]);
}

#[test]
fn nothing_is_blamed_when_no_row_passed_and_bad_input_is_refused() {
    let model = random_model::with_sizes(&[2, 2]);
    let diagnosis = locate(&model, &[vec![0, 0], vec![0, 1]], &[Failed, Failed]).unwrap();
    assert_eq!((diagnosis.causes, diagnosis.unexplained), (vec![], vec![0, 1]));
    assert!(locate(&model, &[vec![0, 2]], &[Failed]).is_err());
    assert!(locate(&model, &[vec![0, 0]], &[]).is_err());
}

#[test]
fn verdicts_come_from_the_one_column_that_holds_them() {
    let options = ReadOptions::default();
    let model = read_model("OS: Linux, macOS", &options).unwrap();
    let read = |text, heading| {
        read_rows(text, &model, &options).unwrap().verdicts(heading).map_err(|e| e.to_string())
    };
    let text = "OS,notes,result\nLinux,ok,PASS\nmacOS,slow, Failed \nLinux,again,\n";
    assert_eq!(read(text, None), Ok(vec![Passed, Failed, NotRun]));
    assert!(read(text, Some("reslt")).unwrap_err().ends_with("did you mean `result`?"));
    assert!(read(text, Some("Notes")).unwrap_err().starts_with("`slow` is not a verdict"));
    assert!(read("OS,a,b\nLinux,pass,fail", None).unwrap_err().starts_with("both `a` and `b`"));
    assert!(read("OS,passed\nLinux,yes", None).unwrap_err().starts_with("no column says"));
}
