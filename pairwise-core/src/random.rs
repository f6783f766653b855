//! The one source of chance. It is ours, so that no update or platform can change the rows.

/// Marsaglia's xorshift generator, which needs no function calls at opt-level 0.
#[derive(Clone, Debug)]
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        // The SplitMix64 finaliser sets neighbouring seeds far apart.
        let mut state = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self((state ^ (state >> 31)).max(1))
    }

    /// A number less than `bound`, which is at most 2^32.
    #[inline(always)]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A generator whose numbers do not depend on how many this one gives later.
    pub(crate) fn fork(&mut self) -> Self {
        Self::new(self.seed())
    }

    /// A seed for another generator.
    pub(crate) fn seed(&mut self) -> u64 {
        self.below(1);
        self.0
    }

    /// One of many unrelated generators, each as quick to reach as the first.
    #[cfg(feature = "tools")]
    pub(crate) fn stream(&self, index: u64) -> Self {
        Self::new(self.0.wrapping_add(index))
    }
}
