//! Sets of small numbers as bits, indexed by hand to be quick at opt-level 0.

#[inline(always)]
pub(crate) fn has(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline(always)]
pub(crate) fn set(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(crate) fn toggle(words: &mut [u64], bit: usize) {
    words[bit / 64] ^= 1 << (bit % 64);
}

#[inline(always)]
pub(crate) fn clear(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

#[inline(always)]
pub(crate) fn count(words: &[u64]) -> u32 {
    count_common(words, words)
}

/// How many bits are set in both.
#[inline(always)]
pub(crate) fn count_common(first: &[u64], second: &[u64]) -> u32 {
    let (second, mut count, mut word) = (&second[..first.len()], 0, 0);
    while word < first.len() {
        let common = first[word] & second[word];
        if common != 0 {
            count += common.count_ones();
        }
        word += 1;
    }
    count
}

/// The lowest bit that is set.
#[inline(always)]
pub(crate) fn first(words: &[u64]) -> Option<usize> {
    first_common(words, words)
}

/// The lowest bit that is set in both.
#[inline(always)]
pub(crate) fn first_common(first: &[u64], second: &[u64]) -> Option<usize> {
    let mut word = 0;
    while word < first.len() {
        if first[word] & second[word] != 0 {
            return Some(word * 64 + (first[word] & second[word]).trailing_zeros() as usize);
        }
        word += 1;
    }
    None
}

/// Clears the bits of `words` that are set in `other`.
#[inline(always)]
pub(crate) fn remove(words: &mut [u64], other: &[u64]) {
    let (other, mut word) = (&other[..words.len()], 0);
    while word < words.len() {
        words[word] &= !other[word];
        word += 1;
    }
}

/// Sets the bits of `words` that are set in `other`.
#[inline(always)]
pub(crate) fn add(words: &mut [u64], other: &[u64]) {
    let (other, mut word) = (&other[..words.len()], 0);
    while word < words.len() {
        words[word] |= other[word];
        word += 1;
    }
}

/// Clears the bits of `words` that are clear in `other`.
#[inline(always)]
pub(crate) fn keep(words: &mut [u64], other: &[u64]) {
    let (other, mut word) = (&other[..words.len()], 0);
    while word < words.len() {
        words[word] &= other[word];
        word += 1;
    }
}

/// Sets the first `count` bits, which are in all of the words.
pub(crate) fn fill(words: &mut [u64], count: usize) {
    words.fill(u64::MAX);
    if let Some(last) = words.last_mut() {
        *last >>= count.next_multiple_of(64) - count;
    }
}

/// Lines of bits, all of one length.
#[derive(Clone, Default)]
pub(crate) struct Matrix {
    /// The words in a line.
    pub(crate) words: usize,
    pub(crate) bits: Box<[u64]>,
}

impl Matrix {
    pub(crate) fn new(lines: usize, length: usize) -> Self {
        let words = length.div_ceil(64);
        Self { words, bits: vec![0; lines * words].into() }
    }

    /// The matrix whose columns are `count` lines, each of this many words.
    pub(crate) fn transposing<'l>(
        count: usize,
        words: usize,
        line: &dyn Fn(usize) -> &'l [u64],
    ) -> Self {
        let mut matrix = Self::new(64 * words, count);
        for block in 0..matrix.words {
            let mut lines: [&[u64]; 64] = [&[]; 64];
            let filled = 64.min(count - 64 * block);
            for (at, slot) in lines[..filled].iter_mut().enumerate() {
                *slot = line(64 * block + at);
            }
            let mut word = 0;
            while word < words {
                let (mut square, mut at) = ([0; 64], 0);
                while at < filled {
                    square[at] = lines[at][word];
                    at += 1;
                }
                transpose(&mut square);
                at = 0;
                while at < 64 {
                    matrix.bits[(64 * word + at) * matrix.words + block] = square[at];
                    at += 1;
                }
                word += 1;
            }
        }
        matrix
    }

    /// A square with every bit set.
    pub(crate) fn full(lines: usize) -> Self {
        let mut line = vec![0; lines.div_ceil(64)];
        fill(&mut line, lines);
        Self { words: line.len(), bits: line.repeat(lines).into() }
    }

    #[inline(always)]
    pub(crate) fn line(&self, line: usize) -> &[u64] {
        &self.bits[line * self.words..(line + 1) * self.words]
    }

    #[inline(always)]
    pub(crate) fn line_mut(&mut self, line: usize) -> &mut [u64] {
        &mut self.bits[line * self.words..(line + 1) * self.words]
    }

    #[inline(always)]
    pub(crate) fn has(&self, line: usize, bit: usize) -> bool {
        self.bits[line * self.words + bit / 64] >> (bit % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn toggle(&mut self, line: usize, bit: usize) {
        self.bits[line * self.words + bit / 64] ^= 1 << (bit % 64);
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, line: usize, bit: usize) {
        self.bits[line * self.words + bit / 64] &= !(1 << (bit % 64));
    }

    /// Clears each bit of a square matrix whose mirror image is clear.
    pub(crate) fn keep_symmetric(&mut self, lines: usize) {
        let mirror = Self::transposing(lines, self.words, &|line| self.line(line));
        keep(&mut self.bits, &mirror.bits);
    }
}

/// Swaps the corner blocks of the square, then those of each quarter, and so on down to single bits.
fn transpose(square: &mut [u64; 64]) {
    let (mut size, mut mask) = (32, u64::MAX >> 32);
    while size > 0 {
        let mut line = 0;
        while line < 64 {
            let differing = (square[line] >> size ^ square[line + size]) & mask;
            square[line] ^= differing << size;
            square[line + size] ^= differing;
            line = (line + size + 1) & !size;
        }
        size /= 2;
        mask ^= mask << size;
    }
}

/// The positions of the bits that are set.
pub(crate) fn ones(words: &[u64]) -> Ones<'_> {
    Ones { words, next_word: 0, rest: 0 }
}

pub(crate) struct Ones<'w> {
    words: &'w [u64],
    next_word: usize,
    /// The bits of the word before `next_word` that are still to come.
    rest: u64,
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            if self.next_word == self.words.len() {
                return None;
            }
            self.rest = self.words[self.next_word];
            self.next_word += 1;
        }
        let bit = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some((self.next_word - 1) * 64 + bit)
    }
}
