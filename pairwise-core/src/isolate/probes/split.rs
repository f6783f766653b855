//! Rows that tell suspects apart.

use super::{CANDIDATES, Inquiry, Probe, join, unlike};
use crate::isolate::log::Log;
use crate::isolate::terms::{all_hold, combination};

/// A suspect with at least one chance in this many is tested at once, as those tests split too.
const LONGEST_ODDS: u64 = 8;

impl Inquiry<'_> {
    /// While there are many likely suspects, a row that holds about half of them.
    pub(super) fn split(&mut self, log: &Log<'_>) -> Option<Probe> {
        let (main, random) = (self.fault.main(), &mut log.random());
        let (suspects, odds, seed) = (&main.suspects, main.odds(), &log.trials[main.seed].row);
        if self.fault.is_relation() || LONGEST_ODDS * odds[0] >= odds.iter().sum() {
            return None;
        }
        // The suspects that the pending rows will not tell apart are in one group.
        let mut groups = vec![Vec::from_iter(0..odds.len())];
        for trial in log.trials.iter().filter(|trial| trial.is_pending) {
            for mut group in std::mem::take(&mut groups) {
                let held =
                    group.extract_if(.., |&mut at| all_hold(&suspects[at].terms, &trial.row));
                groups.extend([held.collect(), group]);
            }
            groups.retain(|group| group.len() > 1);
        }
        // The odds of the suspects that a row holds times those of the rest, which peaks at half.
        let evenness = |group: &[usize], row: &[usize]| {
            let mut sums = [0, 0];
            for &at in group {
                sums[usize::from(all_hold(&suspects[at].terms, row))] += odds[at];
            }
            sums[0] * sums[1]
        };
        let (seen, mut best, mut most) = (self.support(log, true), None, 0);
        for _ in 0..if groups.is_empty() { 0 } else { CANDIDATES } {
            let mut group = groups[random.below(groups.len())].clone();
            random.shuffle(&mut group);
            let (mut target, mut kept) = (unlike(log, &seen, &[], random), Vec::new());
            for &at in &group {
                let (before, more) =
                    (evenness(&group, &target), combination(&suspects[at].terms, seed));
                let mut nearer = target.clone();
                more.iter().for_each(|&(parameter, value)| nearer[parameter] = value);
                if evenness(&group, &nearer) < before {
                    break;
                }
                target = nearer;
                join(&mut kept, &more);
            }
            let Some(row) = self.clear.nearest(&target, &kept) else { continue };
            let gain = groups.iter().map(|group| evenness(group, &row)).sum();
            if gain > most && log.find(&row).is_none() {
                (best, most) = (Some(Probe::Row(row)), gain);
            }
        }
        best
    }
}
