//! Rewrites a condition for a model whose parameters have other lists of values.

use pairwise_core::{Condition, Term};

/// `sources` has, for each parameter and each of its new values, the old value that it stands for.
pub fn renumber(condition: &mut Condition, sources: &[Vec<usize>]) {
    match condition {
        Condition::In { parameter, values } => {
            values.sort_unstable();
            let accepted = sources[*parameter].iter().map(|old| values.binary_search(old).is_ok());
            *condition = Condition::matching(*parameter, accepted);
        }
        Condition::Not(inner) => renumber(inner, sources),
        Condition::All(parts) | Condition::Any(parts) => {
            parts.iter_mut().for_each(|part| renumber(part, sources));
        }
        Condition::If(parts) => parts.iter_mut().for_each(|part| renumber(part, sources)),
        Condition::Compare(left, _, right) => {
            renumber_term(left, sources);
            renumber_term(right, sources);
        }
        Condition::Clause(cells) => {
            let is_source = |&(parameter, old): &(usize, usize)| {
                let values = sources[parameter].iter().enumerate();
                values.filter(move |(_, own)| **own == old).map(move |(new, _)| (parameter, new))
            };
            *cells = cells.iter().flat_map(is_source).collect();
        }
        Condition::Table(table) => {
            let mut tuples = vec![0];
            for (&parameter, size) in table.parameters.iter().zip(&mut table.sizes) {
                let kept = &sources[parameter];
                let whole = std::mem::replace(size, kept.len());
                let extend = |tuple| kept.iter().map(move |value| tuple * whole + value);
                tuples = tuples.into_iter().flat_map(extend).collect();
            }
            table.allowed = tuples.into_iter().map(|tuple| table.allowed[tuple]).collect();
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
