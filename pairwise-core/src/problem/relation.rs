//! Which combinations a suite must hold, in terms of columns alone.

use crate::{Model, Strength, sort};

/// Asks for every combination of `strength` of these columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Relation {
    pub(crate) columns: Vec<usize>,
    pub(crate) strength: usize,
    /// Each *cap* is a sub-model's columns, and the most of them that a wanted combination has.
    pub(crate) caps: Vec<(Vec<usize>, usize)>,
}

impl Relation {
    pub(crate) fn new(columns: Vec<usize>, strength: Strength) -> Self {
        Self { strength: strength.among(columns.len()), columns, caps: Vec::new() }
    }

    /// Whether the caps let a combination span these columns.
    pub(crate) fn admits(&self, columns: &[usize]) -> bool {
        self.caps.iter().all(|(members, most)| {
            columns.iter().filter(|column| members.contains(column)).count() <= *most
        })
    }

    /// The combinations that include `column`, each less its cell in that column.
    pub(crate) fn beside(&self, column: usize) -> Option<Self> {
        let mut rest = self.clone();
        rest.columns.remove(self.columns.iter().position(|&other| other == column)?);
        rest.strength -= 1;
        for (members, most) in &mut rest.caps {
            *most -= usize::from(members.contains(&column));
        }
        Some(rest)
    }

    /// The most combinations at any strength up to its own, which bounds what walking them costs.
    pub(crate) fn size(&self, sizes: impl Fn(usize) -> usize) -> u64 {
        let mut counts = vec![0u64; self.strength + 1];
        counts[0] = 1;
        for &column in &self.columns {
            let size = sizes(column) as u64;
            for strength in (1..=self.strength).rev() {
                counts[strength] =
                    counts[strength].saturating_add(counts[strength - 1].saturating_mul(size));
            }
        }
        counts.into_iter().max().unwrap_or(1)
    }

    fn implies(&self, other: &Self) -> bool {
        self.caps.is_empty()
            && self.strength >= other.strength
            && other.columns.iter().all(|column| self.columns.binary_search(column).is_ok())
    }
}

/// What makes a suite of this model complete. Columns are in ascending order.
pub(crate) fn of_model(model: &Model, strength: Strength) -> Vec<Relation> {
    let submodels = of_submodels(model, strength);
    let mut relations = by_own_strength(own_strengths(model, strength).collect());
    if !submodels.is_empty() {
        // Caps can rule out every combination that holds some smaller one, so ask for those too.
        let weaker = |relation: &Relation| {
            let relation = relation.clone();
            (1..=relation.strength)
                .rev()
                .map(move |strength| Relation { strength, ..relation.clone() })
        };
        relations = relations.iter().flat_map(weaker).collect();
        for relation in &mut relations {
            let is_weaker = |s: &&Relation| s.strength < relation.strength.min(s.columns.len());
            relation.caps = submodels
                .iter()
                .filter(is_weaker)
                .map(|s| (s.columns.clone(), s.strength))
                .collect();
        }
    }
    relations.extend(submodels);
    relations.extend(of_groups(model, strength));
    without_repeats(relations)
}

/// The same, where the `n`th column after the parameters holds the `n`th sub-model's
/// configuration, and stands for its members.
pub(crate) fn of_configurations(model: &Model, strength: Strength) -> Vec<Relation> {
    let is_member = |column| model.submodels.iter().any(|s| s.parameters.contains(&column));
    let others = own_strengths(model, strength).filter(|&(column, _)| !is_member(column));
    let stand_ins = (0..model.submodels.len()).map(|n| (model.parameters.len() + n, strength));
    let mut relations = by_own_strength(others.chain(stand_ins).collect());
    relations.extend(of_groups(model, strength));
    without_repeats(relations)
}

pub(crate) fn of_submodels(model: &Model, strength: Strength) -> Vec<Relation> {
    model.submodels.iter().map(|submodel| of_group(submodel, strength)).collect()
}

fn of_groups(model: &Model, strength: Strength) -> impl Iterator<Item = Relation> {
    model.groups.iter().map(move |group| of_group(group, strength))
}

fn of_group(group: &crate::Group, strength: Strength) -> Relation {
    let mut columns = group.parameters.clone();
    columns.sort_unstable();
    Relation::new(columns, group.strength.unwrap_or(strength))
}

fn own_strengths(model: &Model, strength: Strength) -> impl Iterator<Item = (usize, Strength)> {
    let strength_of = move |parameter: &crate::Parameter| match parameter.strength {
        _ if parameter.is_result => Strength::Of(1),
        chosen => chosen.unwrap_or(strength),
    };
    model.parameters.iter().map(strength_of).enumerate()
}

/// For each strength, the columns of at least that strength.
fn by_own_strength(columns: Vec<(usize, Strength)>) -> Vec<Relation> {
    let mut strengths: Vec<Strength> = columns.iter().map(|&(_, strength)| strength).collect();
    sort::by(&mut strengths, &Ord::cmp);
    strengths.dedup();
    strengths.retain(|&strength| strength != Strength::Of(0));
    let relation = |&strength: &Strength| {
        let strong = columns.iter().filter(|&&(_, of_column)| of_column >= strength);
        Relation::new(strong.map(|&(column, _)| column).collect(), strength)
    };
    strengths.iter().rev().map(relation).collect()
}

/// Drops the relations that others imply, and puts the strongest first.
fn without_repeats(mut relations: Vec<Relation>) -> Vec<Relation> {
    sort::by_key(&mut relations, |relation| {
        std::cmp::Reverse((relation.strength, relation.columns.len()))
    });
    let mut kept: Vec<Relation> = Vec::new();
    for mut relation in relations {
        if relation.strength == 1 {
            let whole = || kept.iter().filter(|other| other.caps.is_empty());
            relation
                .columns
                .retain(|column| !whole().any(|other| other.columns.binary_search(column).is_ok()));
        }
        if !relation.columns.is_empty() && !kept.iter().any(|other| other.implies(&relation)) {
            kept.push(relation);
        }
    }
    kept
}
