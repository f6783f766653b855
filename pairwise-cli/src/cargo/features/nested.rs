//! Sets for code that is behind several gates at once.
//!
//! The usual fault is code that needs an item whose gate it does not share. It shows in any set that
//! compiles the code and shuts that gate. Making every nest of gates a column of the covering array
//! would find it too, but would also pair the nests with each other, at twice the builds.

use std::collections::BTreeSet;

use pairwise_core::{Condition, Error, Feasibility, Row};

use super::graph::Graph;
use super::predicate::OFF;

/// How many times the needs are packed.
const PACKINGS: usize = 12;

/// A piece of code that no set has yet compiled with some gate shut.
struct Need {
    code: usize,
    gate: usize,
    /// A smallest set that does.
    example: Row,
}

/// A set, and the needs that it must go on meeting as it grows.
struct Bin<'a> {
    set: Row,
    needs: Vec<&'a Need>,
    codes: BTreeSet<usize>,
    gates: BTreeSet<usize>,
}

/// The sets to add so that each piece of code is compiled with each gate shut, where it can be.
///
/// Packing needs into sets is graph colouring, and this is Culberson's iterated greedy method:
/// first fit, again and again, taking the last packing's bins in another order.
pub fn cover(
    graph: &Graph,
    sets: &[Row],
    codes: &[Condition],
    gates: &[Condition],
) -> Result<Vec<Row>, Error> {
    let needs = needs(graph, sets, codes, gates)?;
    let mut order: Vec<&Need> = needs.iter().collect();
    let mut best: Option<Vec<Row>> = None;
    for packing in 0..PACKINGS {
        let mut bins = first_fit(&order, graph, codes, gates);
        if best.as_ref().is_none_or(|best| bins.len() < best.len()) {
            best = Some(bins.iter().map(|bin| bin.set.clone()).collect());
        }
        if packing % 3 == 2 {
            bins.sort_by_key(|bin| bin.needs.len());
        } else {
            bins.reverse();
        }
        order = bins.into_iter().flat_map(|bin| bin.needs).collect();
    }
    Ok(best.unwrap_or_default())
}

fn first_fit<'a>(
    needs: &[&'a Need],
    graph: &Graph,
    codes: &[Condition],
    gates: &[Condition],
) -> Vec<Bin<'a>> {
    let mut bins = Vec::<Bin>::new();
    for &need in needs {
        let is_met = |set: &Row| !gates[need.gate].holds(set) && codes[need.code].holds(set);
        let grown = |(at, bin): (usize, &Bin)| {
            let set: Row = bin.set.iter().zip(&need.example).map(|(a, b)| *a.max(b)).collect();
            let fits = is_met(&set)
                && bin.gates.iter().all(|&gate| !gates[gate].holds(&set))
                && bin.codes.iter().all(|&code| codes[code].holds(&set))
                && graph.is_valid(&set);
            fits.then_some((at, set))
        };
        let as_it_is = bins.iter().position(|bin| is_met(&bin.set));
        let at = as_it_is.unwrap_or_else(|| {
            let (at, set) = bins.iter().enumerate().find_map(grown).unwrap_or_else(|| {
                let (set, needs, codes, gates) = Default::default();
                bins.push(Bin { set, needs, codes, gates });
                (bins.len() - 1, need.example.clone())
            });
            bins[at].set = set;
            at
        });
        bins[at].needs.push(need);
        bins[at].codes.insert(need.code);
        bins[at].gates.insert(need.gate);
    }
    bins
}

/// The needs that some valid set can meet, those with the largest examples first.
fn needs(
    graph: &Graph,
    sets: &[Row],
    codes: &[Condition],
    gates: &[Condition],
) -> Result<Vec<Need>, Error> {
    let (model, first_gate) = (graph.model_with(gates), graph.names.len());
    let mut needs = Vec::new();
    for (code, condition) in codes.iter().enumerate() {
        let Some(mut feasibility) = Feasibility::given(&model, std::slice::from_ref(condition))?
        else {
            continue;
        };
        let compiling: Vec<&Row> = sets.iter().filter(|set| condition.holds(set)).collect();
        let mut examples = Vec::<Row>::new();
        for gate in
            (0..gates.len()).filter(|&gate| compiling.iter().all(|set| gates[gate].holds(set)))
        {
            let is_met = |set: &Row| condition.holds(set) && !gates[gate].holds(set);
            if !examples.iter().any(is_met)
                && let Some(row) = feasibility.complete(&[(first_gate + gate, OFF)])?
            {
                examples.push(graph.thin(row[..first_gate].to_vec(), &is_met));
            }
            let example = examples.iter().find(|set| is_met(set)).cloned();
            needs.extend(example.map(|example| Need { code, gate, example }));
        }
    }
    needs.sort_by_key(|need| std::cmp::Reverse(need.example.iter().sum::<usize>()));
    Ok(needs)
}
