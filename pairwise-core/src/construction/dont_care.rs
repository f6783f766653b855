//! Fills *don't-care* cells, which coverage leaves free, in proportion to the values' weights.

/// How often each of a column's values is used so far.
pub(crate) struct Shares<'w> {
    weights: &'w [u32],
    pub(crate) uses: Box<[u64]>,
}

impl<'w> Shares<'w> {
    pub(crate) fn new(weights: &'w [u32]) -> Self {
        Self { weights, uses: vec![0; weights.len()].into() }
    }

    /// Whether `value` has a better claim than `rival` on one more cell, by D'Hondt's method.
    #[inline(always)]
    pub(crate) fn prefers(&self, value: usize, rival: usize) -> bool {
        self.weights[value] as u64 * (self.uses[rival] + 1)
            > self.weights[rival] as u64 * (self.uses[value] + 1)
    }

    /// The value with the best claim among `current` and the `others` that `accepts` allows.
    /// `current` is not counted in the uses.
    pub(crate) fn choose(
        &self,
        current: usize,
        others: &[usize],
        accepts: &mut dyn FnMut(usize) -> bool,
    ) -> usize {
        let (mut best, mut at) = (current, 0);
        while at < others.len() {
            if self.prefers(others[at], best) && accepts(others[at]) {
                best = others[at];
            }
            at += 1;
        }
        best
    }
}
