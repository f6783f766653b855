//! Sets for code that is behind several gates at once.
//!
//! The usual fault is code that needs an item whose gate it does not share. It shows in any set that
//! compiles the code and shuts that gate. Making every nest of gates a column of the covering array
//! would find it too, but would also pair the nests with each other, at twice the builds.

use std::collections::BTreeSet;
use std::rc::Rc;

use pairwise_core::{Condition, Error, Feasibility, Row};

use super::graph::Graph;
use super::predicate::{OFF, ON, Predicate};

/// The needs are packed between these numbers of times: the more often, the fewer they are.
const FEWEST_PACKINGS: usize = 12;
const MOST_PACKINGS: usize = 48;
const MOST_PACKED: usize = 2_000_000;

/// A piece of code that no set has yet compiled with some gate shut.
struct Need {
    code: usize,
    gate: usize,
    example: Rc<Example>,
}

/// The features of a smallest set that meets a need.
type Example = [usize];

/// A set, and the needs that it must go on meeting as it grows.
struct Bin<'a> {
    set: Row,
    needs: Vec<&'a Need>,
    codes: BTreeSet<usize>,
    /// For each gate, whether it must stay shut.
    is_shut: Vec<bool>,
}

pub struct Nests<'a> {
    graph: &'a Graph,
    /// When each piece of code is compiled.
    codes: Vec<Condition>,
    /// For each piece of code, features that it cannot do without.
    required: Vec<Vec<usize>>,
    gates: Vec<Condition>,
    /// For each gate, whether a `not` lets more features shut it.
    has_negation: Vec<bool>,
    /// For each feature, the gates that name it.
    naming: Vec<Vec<usize>>,
}

impl<'a> Nests<'a> {
    pub fn new(graph: &'a Graph, codes: &BTreeSet<Predicate>, gates: &BTreeSet<Predicate>) -> Self {
        let required = codes.iter().map(Predicate::required).collect();
        let has_negation = gates.iter().map(Predicate::has_negation).collect();
        let [codes, gates] =
            [codes, gates].map(|all| Vec::from_iter(all.iter().map(Predicate::condition)));
        let mut naming = vec![Vec::new(); graph.names.len()];
        for (gate, condition) in gates.iter().enumerate() {
            condition.parameters().into_iter().for_each(|feature| naming[feature].push(gate));
        }
        Self { graph, codes, required, gates, has_negation, naming }
    }

    /// The sets to add so that each piece of code is compiled with each gate shut, where it can be.
    ///
    /// Packing needs into sets is graph colouring, and this is Culberson's iterated greedy method:
    /// first fit, again and again, taking the last packing's bins in another order.
    pub fn cover(&self, sets: &[Row]) -> Result<Vec<Row>, Error> {
        let mut needs = Vec::new();
        for code in 0..self.codes.len() {
            needs.extend(self.needs(code, sets)?);
        }
        needs.sort_by_key(|need| std::cmp::Reverse(need.example.len()));
        let mut order: Vec<&Need> = needs.iter().collect();
        let mut best: Option<Vec<Row>> = None;
        for packing in 0..(MOST_PACKED / needs.len().max(1)).clamp(FEWEST_PACKINGS, MOST_PACKINGS) {
            let mut bins = self.first_fit(&order);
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

    fn first_fit<'n>(&self, needs: &[&'n Need]) -> Vec<Bin<'n>> {
        let mut bins = Vec::<Bin>::new();
        // The bins that compile some code. Needs of one code come in runs, so this is seldom made anew.
        let (mut code, mut compiling) = (usize::MAX, Vec::new());
        for &need in needs {
            if code != need.code {
                code = need.code;
                compiling =
                    (0..bins.len()).filter(|&at| self.codes[code].holds(&bins[at].set)).collect();
            }
            let as_it_is =
                compiling.iter().find(|&&at| !self.gates[need.gate].holds(&bins[at].set));
            let at = as_it_is.copied().unwrap_or_else(|| {
                code = usize::MAX;
                self.make_room(&mut bins, need)
            });
            if bins[at].needs.last().is_none_or(|last| last.code != need.code) {
                bins[at].codes.insert(need.code);
            }
            bins[at].needs.push(need);
            bins[at].is_shut[need.gate] = true;
        }
        bins
    }

    /// Adds a need's example to the first bin that can take it, or else to a new one.
    fn make_room(&self, bins: &mut Vec<Bin>, need: &Need) -> usize {
        let mut added = Vec::<usize>::new();
        for (at, bin) in bins.iter_mut().enumerate() {
            added.clear();
            added.extend(need.example.iter().filter(|&&feature| bin.set[feature] == OFF));
            added.iter().for_each(|&feature| bin.set[feature] = ON);
            let set = &bin.set;
            let named = added.iter().flat_map(|&feature| &self.naming[feature]);
            let mut shut = named.filter(|&&gate| bin.is_shut[gate]).chain([&need.gate]);
            if shut.all(|&gate| !self.gates[gate].holds(set))
                && [&need.code]
                    .into_iter()
                    .chain(&bin.codes)
                    .all(|&code| self.codes[code].holds(set))
                && self.graph.obeys_rules(set)
            {
                return at;
            }
            added.iter().for_each(|&feature| bin.set[feature] = OFF);
        }
        let (set, is_shut) =
            (self.graph.closure(need.example.iter().copied()), vec![false; self.gates.len()]);
        bins.push(Bin { set, needs: Vec::new(), codes: BTreeSet::new(), is_shut });
        bins.len() - 1
    }

    /// The needs of one piece of code that some valid set can meet.
    fn needs(&self, code: usize, sets: &[Row]) -> Result<Vec<Need>, Error> {
        let (Self { graph, gates, .. }, condition) = (self, &self.codes[code]);
        let compiling: Vec<&Row> = sets.iter().filter(|set| condition.holds(set)).collect();
        let mut open: Vec<usize> = (0..gates.len()).collect();
        // What the code's own features open can never be shut, but by a `not`.
        let least = graph.closure(self.required[code].iter().copied());
        open.retain(|&gate| {
            compiling.iter().all(|set| gates[gate].holds(set))
                && (self.has_negation[gate] || !gates[gate].holds(&least))
        });
        let mut needs = Vec::new();
        let mut meet = |set: &Row, open: &mut Vec<usize>| {
            let example: Rc<Example> =
                (0..set.len()).filter(|&feature| set[feature] == ON).collect();
            let shut = open.extract_if(.., |gate| !gates[*gate].holds(set));
            needs.extend(shut.map(|gate| Need { code, gate, example: Rc::clone(&example) }));
        };
        // One small set shuts most gates, which leaves few for the solver.
        if let Some(set) = compiling.iter().min_by_key(|set| set.iter().sum::<usize>()) {
            meet(&graph.thin(set.to_vec(), &|set| condition.holds(set)), &mut open);
        }
        if open.is_empty() {
            return Ok(needs);
        }
        let (left, count) = (open.clone(), graph.names.len());
        let model = graph.model_with(&Vec::from_iter(left.iter().map(|&gate| gates[gate].clone())));
        let Some(mut feasibility) = Feasibility::given(&model, std::slice::from_ref(condition))?
        else {
            return Ok(needs);
        };
        for (column, &gate) in (count..).zip(&left) {
            if open.contains(&gate)
                && let Some(row) = feasibility.complete(&[(column, OFF)])?
            {
                let is_met = |set: &Row| condition.holds(set) && !gates[gate].holds(set);
                meet(&graph.thin(row[..count].to_vec(), &is_met), &mut open);
            }
        }
        Ok(needs)
    }
}
