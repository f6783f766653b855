//! Covers a whole model, as a series of problems for the engine.

use super::engine::{self, Solution};
use crate::constraints::Space;
use crate::local_search::KeepGoing;
use crate::problem::Problem;
use crate::problem::relation::{self, Layer};
use crate::problem::subproblem::Family;
use crate::random::Random;
use crate::{Combination, Condition, Error, Model, Options, Row, bounds, limits};

/// Rows that cover a model.
pub(crate) struct Cover {
    pub(crate) rows: Vec<Row>,
    pub(crate) lower_bound: usize,
    /// The indices of the required rows that no valid row holds.
    pub(crate) impossible: Vec<usize>,
}

/// One problem's solution.
struct Part {
    family: usize,
    stage: usize,
    /// With sub-models: the stage's rows that keep to the chosen configurations, which have a
    /// column each after the parameters.
    configured: Option<Space>,
    solution: Solution,
}

impl Part {
    /// Its solution, and the rows that the solution is drawn from.
    fn in_space<'p>(&'p mut self, families: &'p mut [Family]) -> (&'p mut Solution, &'p mut Space) {
        let plain = &mut families[self.family].stages[self.stage].space;
        (&mut self.solution, self.configured.as_mut().unwrap_or(plain))
    }
}

/// What every strategy works with, besides the model.
pub(crate) struct Job<'j> {
    pub(crate) options: &'j Options,
    pub(crate) layers: &'j [Layer],
    pub(crate) families: &'j mut [Family],
    pub(crate) random: &'j mut Random,
    pub(crate) keep_going: KeepGoing<'j>,
    /// Whether to go on past the effort's budget, until `keep_going` says to stop.
    pub(crate) persists: bool,
}

struct Coverer<'m, 'j> {
    model: &'m Model,
    job: Job<'j>,
    /// The required rows that no part has taken yet.
    pending: Vec<usize>,
    parts: Vec<Part>,
}

pub(crate) fn cover(model: &Model, job: Job<'_>) -> Result<Cover, Error> {
    let (layers, pending) = (job.layers, (0..model.required.len()).collect());
    let mut coverer = Coverer { model, job, pending, parts: Vec::new() };
    let configurations = coverer.choose_configurations()?;
    for family in 0..coverer.job.families.len() {
        for stage in 0..coverer.job.families[family].stages.len() {
            if let Some(configurations) = &configurations {
                coverer.cross(family, stage, configurations)?;
            }
            coverer.add_part(family, stage, None, layers)?;
        }
    }
    if coverer.job.persists {
        coverer.persist()?;
    }
    Ok(coverer.finish())
}

/// The extra columns of a model with sub-models, and the rules that tie them to their members.
struct Configurations {
    sizes: Vec<usize>,
    links: Vec<Condition>,
    layers: Vec<Layer>,
}

impl Coverer<'_, '_> {
    /// Covers each sub-model on its own, with the mildest rows that there are.
    fn choose_configurations(&mut self) -> Result<Option<Configurations>, Error> {
        let (model, strength) = (self.model, self.job.options.strength);
        if model.submodels.is_empty() {
            return Ok(None);
        }
        let space = &mut self.job.families[0].stages[0].space;
        let (mut sizes, mut links) = (model.sizes(), Vec::new());
        for submodel in relation::of_submodels(model, strength) {
            let members = submodel.columns.clone();
            let mut required = Vec::new();
            for row in &model.required {
                let own: Combination =
                    row.cells.iter().copied().filter(|cell| members.contains(&cell.0)).collect();
                if !own.is_empty() && space.allows(&row.cells)? {
                    required.push(own);
                }
            }
            let problem =
                problem(model, self.job.options, space, vec![submodel], Vec::new(), required);
            let mut solution = engine::solve(
                space,
                problem,
                self.job.options.effort,
                self.job.random,
                &mut |_| true,
            )?;
            solution.finish(space);
            let configuration = |row: Row| members.iter().map(|&member| row[member]).collect();
            let mut chosen: Vec<Row> = solution.rows().into_iter().map(configuration).collect();
            chosen.sort_unstable();
            chosen.dedup();
            for (at, &member) in members.iter().enumerate() {
                for &value in space.live(member) {
                    let holders = Condition::matching(
                        sizes.len(),
                        chosen.iter().map(|values| values[at] == value),
                    );
                    links.push(holders.implies(Condition::is(member, value)));
                }
            }
            sizes.push(chosen.len());
        }
        let layers = relation::of_configurations(model, strength);
        crate::problem::validate::size(&sizes, &layers)?;
        Ok(Some(Configurations { sizes, links, layers }))
    }

    /// Combines the configurations with the other parameters. Constraints can keep them from some
    /// feasible combination, which is then left to the stage's plain part.
    fn cross(
        &mut self,
        family: usize,
        stage: usize,
        configurations: &Configurations,
    ) -> Result<(), Error> {
        let own = &self.job.families[family].stages[stage].conditions;
        let conditions = self.model.constraints.iter().chain(own).chain(&configurations.links);
        match Space::new(&configurations.sizes, conditions, self.job.random)? {
            Some(space) => self.add_part(family, stage, Some(space), &configurations.layers),
            None => Ok(()),
        }
    }

    fn add_part(
        &mut self,
        family: usize,
        stage: usize,
        mut configured: Option<Space>,
        layers: &[Layer],
    ) -> Result<(), Error> {
        let layers = self.job.families[family].share_of(layers);
        let is_crossing = configured.is_some();
        let peers =
            if self.job.families[family].invalid.is_some() { self.job.families.len() } else { 1 };
        let space =
            configured.as_mut().unwrap_or(&mut self.job.families[family].stages[stage].space);
        let mut required = Vec::new();
        for index in std::mem::take(&mut self.pending) {
            let cells = &self.model.required[index].cells;
            if space.allows(cells)? {
                required.push(cells.clone())
            } else {
                self.pending.push(index)
            }
        }
        let earlier = self
            .parts
            .iter()
            .filter(|part| part.family == family && (!is_crossing || part.configured.is_some()));
        let mut given: Vec<Row> = earlier.flat_map(|part| part.solution.rows()).collect();
        given.iter_mut().for_each(|row| row.truncate(space.sizes().len()));
        let problem = Problem {
            peers,
            ..problem(self.model, self.job.options, space, layers, given, required)
        };
        let others: usize = self.parts.iter().map(|part| part.solution.len()).sum();
        let keep_going = &mut |rows| (self.job.keep_going)(others + rows);
        let solution =
            engine::solve(space, problem, self.job.options.effort, self.job.random, keep_going)?;
        limits::check_rows(others + solution.len(), space.sizes().len(), None)?;
        self.parts.push(Part { family, stage, configured, solution });
        Ok(())
    }

    /// Shrinks the parts in turn. Later parts stay complete, as a part always covers just the
    /// combinations that its rules allow.
    fn persist(&mut self) -> Result<(), Error> {
        let mut is_improvable = true;
        while is_improvable
            && (self.job.keep_going)(self.parts.iter().map(|part| part.solution.len()).sum())
        {
            is_improvable = false;
            for part in &mut self.parts {
                let (solution, space) = part.in_space(self.job.families);
                is_improvable |= solution.improve(space)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Cover {
        let (mut rows, mut lower_bound) = (Vec::new(), 0);
        for part in &mut self.parts {
            let (solution, space) = part.in_space(self.job.families);
            solution.finish(space);
            rows.extend(solution.rows());
            lower_bound += solution.lower_bound();
        }
        rows.iter_mut().for_each(|row| row.truncate(self.model.parameters.len()));
        if !self.model.submodels.is_empty() {
            // Other configurations might need fewer rows, so only the plain layers bound them.
            let (family, stage) = (&self.job.families[0], &self.job.families[0].stages[0]);
            let own: Vec<Row> = rows.iter().filter(|row| stage.includes(row)).cloned().collect();
            let problem = problem(
                self.model,
                self.job.options,
                &stage.space,
                family.share_of(self.job.layers),
                Vec::new(),
                Vec::new(),
            );
            lower_bound = bounds::from_rows(&stage.space, &problem, &own);
        }
        Cover { rows, lower_bound, impossible: self.pending }
    }
}

fn problem(
    model: &Model,
    options: &Options,
    space: &Space,
    layers: Vec<Layer>,
    given: Vec<Row>,
    required: Vec<Combination>,
) -> Problem {
    let weights = |(column, &size): (usize, &usize)| match model.parameters.get(column) {
        Some(parameter) => parameter.values.iter().map(|value| value.weight).collect(),
        None => vec![1; size],
    };
    let weights = space.sizes().iter().enumerate().map(weights).collect();
    Problem { layers, given, required, weights, max_rows: options.max_rows, peers: 1 }
}
