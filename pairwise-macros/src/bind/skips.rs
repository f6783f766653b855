//! Finds the *skips* of a body: the ways in which a row can pass without reaching the test's work.
//!
//! There is one for each `return` that has work after it, and one for all the paths that come to
//! the end having done no work. Each is a condition on the body's predicates, in which predicate `n`
//! is parameter `n` and is true at value 1.

use pairwise_core::Condition;
use proc_macro2::Span;

use super::spec::{Skip, Spec};
use crate::ast::body::{Arm, Predicate, Step};

/// What counts as the test's work. A body is read by the first of these under which it has any.
#[derive(Clone, Copy)]
enum Work {
    /// A statement that is no chore, once it and the path to it have used two parameters. Nothing
    /// less can exercise a pair.
    Pairs,
    /// The same with chores, for a body that only prints its values.
    PairsInChores,
    AnyStatement,
}

impl Spec {
    /// The skips, from the one whose rows do least, and how many `return`s the body has.
    pub(super) fn find_skips(&self) -> (Vec<Skip>, usize) {
        let walk = |work, last_work| {
            let mut walker = Walker { spec: self, work, last_work, position: 0, worked_at: None };
            (walker.sequence(&self.body.steps, Vec::new(), 0, false), walker.worked_at)
        };
        let kinds = [Work::Pairs, Work::PairsInChores, Work::AnyStatement];
        let found = kinds.into_iter().find_map(|work| Some((work, walk(Some(work), None).1?)));
        let (work, last_work) = found.unzip();
        let ((without_work, _), (regardless, _)) = (walk(work, last_work), walk(None, last_work));

        let mut skips = Vec::new();
        if work.is_some() {
            let (mut ends, mut are_mixed) = (vec![without_work.through], false);
            for (jump, idle) in regardless.jumps.iter().zip(&without_work.jumps) {
                // Once some rows take a guard after work, the guards no longer rank rows by the work
                // that they do, so the rows that do none are set apart here.
                are_mixed |= jump.is_guard && jump.condition != idle.condition;
                ends.extend((are_mixed || !jump.is_guard).then(|| idle.condition.clone()));
            }
            let condition = any(ends);
            if let Some(&first) = condition.parameters().first() {
                let span = self.body.predicates[first].span;
                skips.push(Skip { span, condition, is_return: false, is_late: false });
            }
        }
        for (jump, timed) in regardless.jumps.iter().zip(&without_work.jumps) {
            if jump.is_guard {
                skips.push(Skip {
                    span: jump.keyword,
                    condition: jump.condition.clone(),
                    is_return: true,
                    is_late: timed.is_late,
                });
            }
        }
        (skips, regardless.jumps.len())
    }

    /// The parameters behind some inputs that differ between rows.
    pub fn varying(&self, inputs: &[usize]) -> Vec<usize> {
        let mut parameters = self.sources(inputs);
        parameters.retain(|&parameter| self.parameters[parameter].varies());
        parameters
    }
}

/// Where the rows go that enter some steps and do no work in them.
struct Paths {
    /// The rows that come out at the end.
    through: Condition,
    jumps: Vec<Jump>,
    /// Whether every row that enters fails or takes a guard. Other conditions then need not tell
    /// those rows apart, so that one guard that the macro cannot read does not spoil the next.
    is_dead_end: bool,
}

struct Jump {
    keyword: Span,
    depth: usize,
    condition: Condition,
    /// Whether it is a `return` with work after it. Any other is just a way to the end of a block.
    is_guard: bool,
    /// Whether every row has done some work before it comes to the branch that this is in.
    is_late: bool,
}

struct Walker<'a> {
    spec: &'a Spec,
    /// `None` takes nothing for work, to find every row that reaches each jump.
    work: Option<Work>,
    /// The position of the body's last work, from an earlier walk.
    last_work: Option<usize>,
    /// How many steps have been met.
    position: usize,
    worked_at: Option<usize>,
}

impl Walker<'_> {
    /// `used` are the parameters that the path has used so far.
    fn sequence(
        &mut self,
        steps: &[Step],
        mut used: Vec<usize>,
        depth: usize,
        is_late: bool,
    ) -> Paths {
        let mut paths = Paths::passing(true);
        for step in steps {
            self.position += 1;
            let has_worked = is_late || paths.through == Condition::constant(false);
            let next = match step {
                Step::Run { inputs, is_chore } => {
                    Paths::passing(!self.run(inputs, *is_chore, &mut used))
                }
                Step::Branch(arms) => self.branch(arms, used.clone(), depth, has_worked),
                Step::Block(steps) => self.block(steps, used.clone(), depth + 1, has_worked),
                &Step::Leave { keyword, depth } => {
                    let is_guard =
                        depth == 0 && self.last_work.is_none_or(|last| last > self.position);
                    let condition = Condition::constant(true);
                    let jumps = vec![Jump { keyword, depth, condition, is_guard, is_late }];
                    Paths { jumps, is_dead_end: is_guard, ..Paths::passing(false) }
                }
                Step::Fail => Paths { is_dead_end: true, ..Paths::passing(false) },
            };
            paths.is_dead_end |= next.is_dead_end && paths.through == Condition::constant(true);
            paths.add_jumps(next.jumps, &paths.through.clone());
            paths.through = all(vec![paths.through, next.through]);
            // Nothing after these runs, such as the `return` of `return Err(..)`.
            if matches!(step, Step::Leave { .. } | Step::Fail) {
                break;
            }
        }
        paths
    }

    /// Whether a statement is work.
    fn run(&mut self, inputs: &[usize], is_chore: bool, used: &mut Vec<usize>) -> bool {
        let is_work = match self.work {
            None => false,
            Some(Work::AnyStatement) => true,
            Some(Work::Pairs) if is_chore => false,
            Some(Work::Pairs | Work::PairsInChores) => {
                let parameters = self.spec.varying(inputs);
                used.extend(&parameters);
                parameters.first().is_some_and(|first| used.iter().any(|other| other != first))
            }
        };
        if is_work {
            self.worked_at = Some(self.position);
        }
        is_work
    }

    fn block(&mut self, steps: &[Step], used: Vec<usize>, depth: usize, is_late: bool) -> Paths {
        let worked_at = self.worked_at;
        let mut paths = self.sequence(steps, used, depth, is_late);
        let inner = paths.jumps.extract_if(.., |jump| jump.depth == depth);
        paths.through = any(inner.map(|jump| jump.condition).chain([paths.through]).collect());
        // However rows get through a block without work, such as a loop that sets up, they all do.
        if self.worked_at == worked_at && paths.jumps.iter().all(|jump| jump.is_guard) {
            paths.through = Condition::constant(!paths.is_dead_end);
        }
        paths
    }

    fn branch(&mut self, arms: &[Arm], mut used: Vec<usize>, depth: usize, is_late: bool) -> Paths {
        let mut paths = Paths::passing(false);
        // For each arm that is no dead end: its predicate, and the rows that get through it.
        let mut open: Vec<(Condition, Condition)> = Vec::new();
        for arm in arms {
            let predicate = arm.predicate.map(|index| (index, &self.spec.body.predicates[index]));
            let holds = match predicate {
                Some((index, predicate)) if !self.surely_holds(predicate) => {
                    Condition::is(index, 1)
                }
                _ => Condition::constant(true),
            };
            used.extend(predicate.map_or_default(|(_, it)| self.spec.varying(&it.inputs())));
            let inside = self.sequence(&arm.steps, used.clone(), depth, is_late);
            if !inside.jumps.is_empty() {
                let earlier = open.iter().map(|(holds, _)| not(holds));
                paths.add_jumps(inside.jumps, &all(earlier.chain([holds.clone()]).collect()));
            }
            if !inside.is_dead_end {
                open.push((holds, inside.through));
            }
        }
        let Some((_, last)) = open.pop() else { return Paths { is_dead_end: true, ..paths } };
        paths.through = open.into_iter().rfold(last, |otherwise, (holds, through)| match through {
            _ if through == otherwise => otherwise,
            _ if through == Condition::constant(true) => any(vec![holds, otherwise]),
            _ => any(vec![all(vec![holds.clone(), through]), all(vec![not(&holds), otherwise])]),
        });
        paths
    }

    /// A loop is taken to run if no parameter decides it, or if it goes over something that was
    /// computed from several, which is the result of the work.
    fn surely_holds(&self, predicate: &Predicate) -> bool {
        let parameters = || self.spec.varying(&predicate.inputs()).len();
        predicate.is_loop && (parameters() == 0 || parameters() > 1 && predicate.code.is_empty())
    }
}

impl Paths {
    fn passing(passes: bool) -> Self {
        Self { through: Condition::constant(passes), jumps: Vec::new(), is_dead_end: false }
    }

    /// Adds the jumps of steps that only the rows of `entry` enter.
    fn add_jumps(&mut self, jumps: Vec<Jump>, entry: &Condition) {
        for jump in jumps {
            self.jumps.push(Jump { condition: all(vec![entry.clone(), jump.condition]), ..jump });
        }
    }
}

// These three drop constants, so that a condition names only the predicates that matter to it.

fn not(condition: &Condition) -> Condition {
    let constant =
        [true, false].into_iter().find(|&truth| *condition == Condition::constant(truth));
    constant.map_or_else(|| !condition.clone(), |truth| Condition::constant(!truth))
}

fn all(parts: Vec<Condition>) -> Condition {
    join(parts, true, Condition::All)
}

fn any(parts: Vec<Condition>) -> Condition {
    join(parts, false, Condition::Any)
}

fn join(parts: Vec<Condition>, neutral: bool, whole: fn(Vec<Condition>) -> Condition) -> Condition {
    let mut kept = Vec::new();
    for part in parts {
        match (part, neutral) {
            (part, _) if part == Condition::constant(!neutral) => return part,
            (Condition::All(mut inner), true) | (Condition::Any(mut inner), false) => {
                kept.append(&mut inner)
            }
            (part, _) => kept.push(part),
        }
    }
    if kept.len() == 1 { kept.remove(0) } else { whole(kept) }
}
