//! A growable list that is quick at opt-level 0.

/// Like a `Vec<u32>`, whose indexing costs several calls unoptimised. Indexing `items` costs none.
#[derive(Clone, Default)]
pub(crate) struct List {
    /// The list is the first `len` of these.
    pub(crate) items: Box<[u32]>,
    pub(crate) len: usize,
}

impl List {
    #[inline(always)]
    pub(crate) fn push(&mut self, item: u32) {
        if self.len == self.items.len() {
            self.grow();
        }
        self.items[self.len] = item;
        self.len += 1;
    }

    pub(crate) fn extend(&mut self, items: &[u32]) {
        while self.len + items.len() > self.items.len() {
            self.grow();
        }
        self.items[self.len..][..items.len()].copy_from_slice(items);
        self.len += items.len();
    }

    pub(crate) fn as_slice(&self) -> &[u32] {
        &self.items[..self.len]
    }

    #[cold]
    fn grow(&mut self) {
        let mut items = vec![0; 2 * self.items.len() + 4];
        items[..self.items.len()].copy_from_slice(&self.items);
        self.items = items.into();
    }
}
