//! Rows and sets of values as bits.

/// Gives each value of each column a bit.
pub(super) struct Columns {
    pub(super) first_bit: Box<[usize]>,
    pub(super) cell_of_bit: Box<[(usize, usize)]>,
    pub(super) words: usize,
}

impl Columns {
    pub(super) fn new(sizes: &[usize]) -> Self {
        let (mut first_bit, mut cells) = (vec![0], Vec::new());
        for (column, &size) in sizes.iter().enumerate() {
            cells.extend((0..size).map(|value| (column, value)));
            first_bit.push(cells.len());
        }
        Self {
            first_bit: first_bit.into(),
            words: cells.len().div_ceil(64),
            cell_of_bit: cells.into(),
        }
    }

    pub(super) fn size(&self, column: usize) -> usize {
        self.first_bit[column + 1] - self.first_bit[column]
    }

    pub(super) fn bits(&self, row: &[usize]) -> Box<[u64]> {
        let mut bits: Box<[u64]> = vec![0; self.words].into();
        let mut column = 0;
        while column < row.len() {
            let bit = self.first_bit[column] + row[column];
            bits[bit / 64] |= 1 << (bit % 64);
            column += 1;
        }
        bits
    }

    pub(super) fn bit(&self, column: usize, value: usize) -> Box<[u64]> {
        let (mut bits, bit) = (vec![0; self.words], self.first_bit[column] + value);
        bits[bit / 64] = 1 << (bit % 64);
        bits.into()
    }

    pub(super) fn all_bits(&self, columns: impl Iterator<Item = usize>) -> Box<[u64]> {
        let mut bits = vec![0; self.words];
        for bit in columns.flat_map(|column| self.first_bit[column]..self.first_bit[column + 1]) {
            bits[bit / 64] |= 1 << (bit % 64);
        }
        bits.into()
    }
}

/// The positions of the bits that are set.
pub(crate) fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| {
        let without_lowest = |&rest: &u64| Some(rest & rest.wrapping_sub(1));
        let rests = std::iter::successors(Some(word), without_lowest).take_while(|&rest| rest != 0);
        rests.map(move |rest| at * 64 + rest.trailing_zeros() as usize)
    })
}
