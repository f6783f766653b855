//! Seeded models with planted faults.

use std::ops::RangeInclusive;

use fastrand::Rng;
use pairwise_core::{Condition, Effort, Model, Options, Row, generate};

/// The shape of the faults in a model.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// One value of each parameter, in models whose parameters have 2 to 5.
    Values,
    /// One value, a range, all but one or any subset, in models whose parameters have 2 to 8.
    Sets,
    /// Such sets over the same parameters, with some rows in both faults.
    Overlapping,
    /// `a < b`, `a == b`, `a != b` or `a + b > n`, of parameters with 4 or more values.
    Relation,
}

/// A kind of experiment.
#[derive(Clone)]
pub struct Setting {
    pub shape: Shape,
    pub faults: usize,
    /// How many parameters a fault has. Those of a relation beyond two have sets of values.
    pub size: RangeInclusive<usize>,
    pub parameters: RangeInclusive<usize>,
    pub has_constraints: bool,
    /// Whether each fault fails at a place of its own, as separate panics do.
    pub has_places: bool,
    /// How many probes a round may have.
    pub width: usize,
}

pub struct Experiment {
    pub model: Model,
    pub suite: Vec<Row>,
    /// The first that holds in a row is the one that strikes.
    pub faults: Vec<Condition>,
}

impl Experiment {
    /// The experiment of a seed, if its suite meets every fault.
    pub fn new(setting: &Setting, seed: u64) -> Option<Self> {
        let random = &mut Rng::with_seed(seed);
        let model = random_model(random, setting);
        let suite = generate(&model, &Options::default().with_effort(Effort::Fast)).ok()?.rows;
        let (sizes, mut parameters, mut faults) = (model.sizes(), Vec::new(), Vec::new());
        for _ in 0..setting.faults {
            if parameters.is_empty() || setting.shape != Shape::Overlapping {
                let size = random.usize(setting.size.clone());
                parameters = some_parameters(random, &model, size);
            }
            let (mut terms, mut rest) = (Vec::new(), &parameters[..]);
            if setting.shape == Shape::Relation {
                let pair;
                (pair, rest) = rest.split_first_chunk()?;
                terms.push(relation(random, *pair, &sizes)?);
            }
            terms.extend(rest.iter().map(|&p| term(random, setting.shape, p, sizes[p])));
            faults.push(Condition::all(terms));
        }
        let is_met = |fault: &Condition| suite.iter().any(|row| fault.holds(row));
        let overlap = Condition::all(faults.clone());
        (faults.iter().all(is_met) && (setting.shape != Shape::Overlapping || is_met(&overlap)))
            .then_some(Self { model, suite, faults })
    }
}

/// A model with up to one constraint for every two parameters. Each forbids two or three values
/// together, or makes one value need another.
fn random_model(random: &mut Rng, setting: &Setting) -> Model {
    let mut model = Model::new();
    let count = random.usize(setting.parameters.clone());
    for index in 0..count {
        let size = match setting.shape {
            Shape::Values => [2, 2, 2, 3, 3, 4, 5][random.usize(..7)],
            _ => random.usize(2..=8),
        };
        model.add_parameter(format!("p{index}"), 0..size);
    }
    for _ in 0..if setting.has_constraints { random.usize(1..=count / 2) } else { 0 } {
        let (kind, sizes) = (random.usize(..3), model.sizes());
        let parameters = some_parameters(random, &model, if kind == 0 { 3 } else { 2 });
        let parts = Vec::from_iter(
            parameters.into_iter().map(|p| term(random, Shape::Values, p, sizes[p])),
        );
        model.add_constraint(match kind {
            1 => parts[0].clone().implies(parts[1].clone()),
            _ => !Condition::all(parts),
        });
    }
    model
}

fn some_parameters(random: &mut Rng, model: &Model, count: usize) -> Vec<usize> {
    let mut parameters = random.choose_multiple(0..model.parameters.len(), count);
    random.shuffle(&mut parameters);
    parameters
}

/// That a parameter has one of some, but not all, of its `size` values.
fn term(random: &mut Rng, shape: Shape, parameter: usize, size: usize) -> Condition {
    let (one, count) = (random.usize(..size), random.usize(1..size));
    let mut values = match if shape == Shape::Values { 0 } else { random.usize(..4) } {
        0 => vec![one],
        1 => (0..size).filter(|&value| value != one).collect(),
        2 => (random.usize(..=size - count)..).take(count).collect(),
        _ => random.choose_multiple(0..size, count),
    };
    values.sort_unstable();
    Condition::In { parameter, values }
}

fn relation(random: &mut Rng, [first, second]: [usize; 2], sizes: &[usize]) -> Option<Condition> {
    let (kind, least) = (random.usize(..4), sizes[first].min(sizes[second]));
    let holds = |a: usize, b: usize| [a < b, a == b, a != b, a + b >= least][kind];
    let with = |a: usize| {
        let partners = Condition::matching(second, (0..sizes[second]).map(|b| holds(a, b)));
        Condition::is(first, a).and(partners)
    };
    (least >= 4).then(|| Condition::any((0..sizes[first]).map(with)))
}
