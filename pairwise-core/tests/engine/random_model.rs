//! Seeded models that are small enough for brute force and use every feature.

use pairwise_core::{
    Comparison, Condition, Group, Model, Operator, Outcome, OutcomeRule, RequiredRow, Strength,
    Term, TruthTable,
};

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// `count` different numbers below `bound`.
    fn distinct(&mut self, count: usize, bound: usize) -> Vec<usize> {
        let mut left: Vec<usize> = (0..bound).collect();
        (0..count.min(bound)).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }
}

pub fn with_sizes(sizes: &[usize]) -> Model {
    let mut model = Model::new();
    for (index, &size) in sizes.iter().enumerate() {
        model.add_parameter(format!("p{index}"), (0..size).map(|value| value.to_string()));
    }
    model
}

/// Parameters and constraints only.
pub fn constrained(dice: &mut Dice, parameters: usize, most_values: usize) -> Model {
    let size = |_| if dice.one_in(12) { 1 } else { 2 + dice.below(most_values - 1) };
    let mut model = with_sizes(&(0..parameters).map(size).collect::<Vec<_>>());
    for _ in 0..dice.below(6) {
        let constraint = condition(dice, &model, 1).implies(condition(dice, &model, 2));
        model.add_constraint(constraint);
    }
    model
}

/// Any mix of invalid values, weights, groups, sub-models, outcomes and required rows besides.
pub fn featureful(dice: &mut Dice) -> Model {
    let count = 2 + dice.below(5);
    let mut model = constrained(dice, count, 3);
    for parameter in &mut model.parameters {
        parameter.values[0].weight = 1 + 4 * dice.below(2) as u32;
        parameter.values.iter_mut().skip(1).for_each(|value| value.is_invalid = dice.one_in(7));
    }
    for _ in 0..dice.below(3) {
        let size = 1 + dice.below(4);
        let strength =
            dice.pick(&[None, Some(Strength::Of(1)), Some(Strength::Of(3)), Some(Strength::All)]);
        let group = Group::new(dice.distinct(size, count), strength);
        if dice.one_in(2) { model.groups.push(group) } else { model.submodels.push(group) }
    }
    for _ in 0..dice.below(3) {
        let outcome =
            dice.pick(&[Outcome::Rejected, Outcome::Panics, Outcome::Returns, Outcome::Ignored]);
        model.outcomes.push(OutcomeRule::new(condition(dice, &model, 1), outcome));
    }
    for _ in 0..dice.below(3) {
        let size = 1 + dice.below(count);
        let cell = |p: usize| (p, dice.below(model.parameters[p].values.len()));
        let cells = Dice::new(size as u64).distinct(size, count).into_iter().map(cell).collect();
        model.required.push(RequiredRow::optional(cells));
    }
    model
}

fn condition(dice: &mut Dice, model: &Model, depth: usize) -> Condition {
    let parameter = dice.below(model.parameters.len());
    let size = model.parameters[parameter].values.len();
    let choice = dice.below(if depth == 0 { 4 } else { 9 });
    let mut part = || condition(dice, model, depth - 1);
    match choice {
        0 | 1 => Condition::is(parameter, dice.below(size)),
        2 => Condition::matching(parameter, (0..size).map(|_| dice.one_in(2))),
        3 => comparison(dice, model, &[Operator::Add, Operator::Multiply], 1, 1 << 40),
        4 => !part(),
        5 => part().and(part()),
        6 => part().then_else(part(), part()),
        _ => part().or(part()),
    }
}

/// A table over `count` parameters that forbids about one tuple in `odds`.
pub fn table(dice: &mut Dice, model: &Model, count: usize, odds: usize) -> Condition {
    let parameters = dice.distinct(count, model.parameters.len());
    let sizes: Vec<usize> = parameters.iter().map(|&p| model.parameters[p].values.len()).collect();
    let allowed = (0..sizes.iter().product()).map(|_| !dice.one_in(odds)).collect();
    TruthTable { parameters, sizes, allowed }.into()
}

/// Compares random arithmetic whose results must lie within `limit` of zero.
pub fn comparison(
    dice: &mut Dice,
    model: &Model,
    operators: &[Operator],
    depth: usize,
    limit: i128,
) -> Condition {
    use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    let comparison = dice.pick(&[Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]);
    Condition::compare(
        term(dice, model, operators, depth, limit),
        comparison,
        term(dice, model, operators, depth, limit),
    )
}

fn term(dice: &mut Dice, model: &Model, operators: &[Operator], depth: usize, limit: i128) -> Term {
    if depth > 0 && !dice.one_in(4) {
        let left = term(dice, model, operators, depth - 1, limit);
        return left.apply(
            dice.pick(operators),
            term(dice, model, operators, depth - 1, limit),
            -limit..=limit,
        );
    }
    if dice.one_in(5) {
        return Term::Constant(dice.below(9) as i128 - 4);
    }
    let parameter = dice.below(model.parameters.len());
    let size = model.parameters[parameter].values.len() as i128;
    let first = dice.pick(&[0, 1, -size / 2, -size]);
    Term::Lookup { parameter, numbers: (first..first + size).collect() }
}
