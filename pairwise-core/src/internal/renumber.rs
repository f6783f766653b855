//! Rewrites a condition for a model whose parameters have other lists of values.

use crate::{Condition, Term, TruthTable};

/// `sources` has, for each parameter and each of its new values, the old value that it stands for.
pub fn renumber(condition: &mut Condition, sources: &[Vec<usize>]) {
    match condition {
        Condition::In { parameter, values } => {
            values.sort_unstable();
            let accepted = sources[*parameter].iter().map(|old| values.binary_search(old).is_ok());
            *condition = Condition::matching(*parameter, accepted);
        }
        Condition::Not(_) | Condition::All(_) | Condition::Any(_) | Condition::If(_) => {
            condition.parts_mut().iter_mut().for_each(|part| renumber(part, sources));
        }
        Condition::Compare(left, _, right) => {
            renumber_term(left, sources);
            renumber_term(right, sources);
        }
        Condition::Clause(cells) => {
            for (parameter, old) in std::mem::take(cells) {
                let news =
                    (0..sources[parameter].len()).filter(|&new| sources[parameter][new] == old);
                cells.extend(news.map(|new| (parameter, new)));
            }
        }
        Condition::Table(table) => {
            let (old, mut row) = (Condition::Table(table.clone()), vec![0; sources.len()]);
            let sizes: Vec<usize> = sources.iter().map(Vec::len).collect();
            let parameters = &table.parameters.clone();
            **table = TruthTable::tabulate(parameters, &sizes, &mut |new| {
                parameters.iter().for_each(|&own| row[own] = sources[own][new[own]]);
                old.holds(&row)
            });
        }
    }
}

fn renumber_term(term: &mut Term, sources: &[Vec<usize>]) {
    match term {
        Term::Constant(_) => {}
        Term::Lookup { parameter, numbers } => {
            *numbers = sources[*parameter].iter().map(|&old| numbers[old]).collect();
        }
        Term::Chain { first, rest, .. } => {
            renumber_term(first, sources);
            rest.iter_mut().for_each(|(_, operand)| renumber_term(operand, sources));
        }
    }
}
