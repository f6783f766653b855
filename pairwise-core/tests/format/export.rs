use fastrand::Rng;
use pairwise_core::format::write_pict;
use pairwise_core::{
    Comparison, Condition, Group, Model, Operator, Outcome, OutcomeRule, RequiredRow, Strength,
    Term,
};
use pretty_assertions::assert_eq;

use crate::{all_rows, awkward_names, model};

#[test]
fn a_model_of_pict_stays_in_its_language() {
    let text = "A @ 3: x | y (2), ~z\nB: 1, 2.5\nC: 1, 2\n$R: ok\n\n{ A, B } @ 2\n\n\
                IF [A] = \"x\" THEN [B] NOT IN {1, 2.5} OR [B] < [C];\n";
    assert_eq!(write_pict(&model(text)).unwrap(), text);
}

#[test]
fn repeated_names_are_refused() {
    let mut model = Model::new();
    model.add_parameter("a", ["x", "x"]);
    let message = "the model cannot be written as a file: `a` has two values named `x`";
    assert_eq!(write_pict(&model).unwrap_err().to_string(), message);
}

#[test]
fn any_model_reads_back_with_the_same_meaning() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        let original = random_model(&mut random);
        let text = write_pict(&original).unwrap_or_else(|error| panic!("{error}\n{original:?}"));
        let copy = model(&text);
        let parts = |m: &Model| {
            (m.parameters.clone(), m.groups.clone(), m.submodels.clone(), m.required.clone())
        };
        assert_eq!(parts(&copy), parts(&original), "{text}");
        for row in all_rows(&original) {
            let truths = |m: &Model| {
                let outcomes = m.outcomes.iter().map(|rule| (Some(rule.outcome), &rule.condition));
                let rules = m.constraints.iter().map(|rule| (None, rule)).chain(outcomes);
                rules.map(|(outcome, rule)| (outcome, rule.evaluate(&row))).collect::<Vec<_>>()
            };
            assert_eq!(truths(&copy), truths(&original), "{row:?}\n{text}");
        }
    }
}

const SIZE: usize = 3;

fn random_model(random: &mut Rng) -> Model {
    let mut model = Model::new();
    let names = if random.bool() { awkward_names(random, SIZE) } else { vec!["p0", "p1", "p2"] };
    for name in names {
        let values = if random.bool() { awkward_names(random, SIZE) } else { vec!["-2", "0", "7"] };
        let p = model.add_parameter(name, values);
        let parameter = &mut model.parameters[p];
        parameter.is_result = random.u8(..8) == 0;
        parameter.strength = random.bool().then_some(Strength::All);
        let value = &mut parameter.values[random.usize(..SIZE)];
        (value.is_invalid, value.is_base, value.weight) =
            (random.bool(), random.bool(), random.u32(1..3));
        let count = random.usize(..2);
        value.aliases = awkward_names(random, count).into_iter().map(String::from).collect();
    }
    model.constraints = (0..random.usize(..3)).map(|_| condition(random, 3)).collect();
    let group = Group::new(vec![2, 0], random.bool().then_some(Strength::Of(2)));
    model.groups.extend(random.bool().then(|| group.clone()));
    model.submodels.extend(random.bool().then_some(group));
    let cells = vec![(1, random.usize(..SIZE)), (0, 0)];
    model.required.extend(random.bool().then(|| {
        if random.bool() { RequiredRow::optional(cells) } else { RequiredRow::new(cells) }
    }));
    let outcome =
        [Outcome::Rejected, Outcome::Panics, Outcome::Returns, Outcome::Ignored][random.usize(..4)];
    model.outcomes.extend(random.bool().then(|| OutcomeRule::new(condition(random, 2), outcome)));
    model
}

fn condition(random: &mut Rng, depth: usize) -> Condition {
    use Comparison::{Equal, Greater, LessOrEqual, NotEqual};
    let (choice, count) = (random.usize(..if depth == 0 { 2 } else { 6 }), random.usize(..4));
    let mut part = || condition(random, depth - 1);
    match choice {
        0 => Condition::matching(random.usize(..SIZE), [(); SIZE].map(|()| random.bool())),
        1 => {
            let comparison = random.choice([Equal, NotEqual, Greater, LessOrEqual]).unwrap();
            Condition::compare(term(random, 2), comparison, term(random, 2))
        }
        2 => !part(),
        3 => Condition::all((0..count).map(|_| part())),
        4 => Condition::any((0..count).map(|_| part())),
        _ => part().then_else(part(), part()),
    }
}

fn term(random: &mut Rng, depth: usize) -> Term {
    use Operator::{Add, Divide, Multiply, Remainder, Subtract};
    match random.usize(..if depth == 0 { 3 } else { 5 }) {
        0 => Term::Constant(random.i128(-3..9)),
        1 => Term::Lookup { parameter: random.usize(..SIZE), numbers: vec![-2, 0, 7] },
        2 => Term::Lookup { parameter: random.usize(..SIZE), numbers: vec![1, 1, 0] },
        _ => {
            let range = random.choice([0..=15, -8..=7, -999..=999]).unwrap();
            (0..random.usize(1..4)).fold(term(random, depth - 1), |left, _| {
                let operator = random.choice([Add, Subtract, Multiply, Divide, Remainder]).unwrap();
                left.apply(operator, term(random, depth - 1), range.clone())
            })
        }
    }
}
