//! A table as the core compiled it, and the source file that it is written back to.

use std::fmt;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use pairwise_core::internal::tables::planned_rows;

use super::Goal;

/// The longest line of a table, unless one word is longer.
const LINE: usize = 100;

/// What an entry achieves. A table is sorted by this.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub strength: usize,
    pub symbols: usize,
    pub columns: usize,
    pub rows: usize,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { strength, symbols, columns, rows } = self;
        write!(f, "strength {strength}, {symbols} symbols, {columns} columns, {rows} rows")
    }
}

/// A starter or a hash family.
pub trait Entry: Copy {
    /// The core's module that holds the table.
    const MODULE: &str;

    fn size(&self) -> Size;

    /// The core's exhaustive check.
    fn covers(&self) -> bool;

    /// The call that makes the entry, up to its last argument, and the words of that argument.
    fn source(&self) -> (String, &str);

    /// Searches for entries that beat the table, and inserts them.
    fn extend(table: &mut Table<Self>, goal: &Goal<'_>, random: &mut Rng) -> Result<()>;

    /// Searches, from nothing but this entry's form, for one as good.
    fn rediscover(&self, work: u64, random: &mut Rng) -> Option<Self>;
}

pub struct Table<E> {
    entries: Vec<E>,
}

impl<E: Entry> Table<E> {
    pub fn new(entries: &[E]) -> Self {
        Self { entries: entries.to_vec() }
    }

    pub fn entries(&self) -> &[E] {
        &self.entries
    }

    pub fn verify(&self, selects: &dyn Fn(&E) -> bool) -> Result<()> {
        let (file, (text, start)) = (Self::file(), Self::read()?);
        ensure!(
            text[start..] == self.render() && self.entries.is_sorted_by_key(E::size),
            "{} is out of order, not as this command writes it, or newer than this build",
            file.display()
        );
        let mut count = 0;
        for entry in self.entries.iter().filter(|entry| selects(entry)) {
            ensure!(entry.covers(), "{}: the entry of {} is wrong", file.display(), entry.size());
            count += 1;
        }
        println!("{}: verified {count} of {} entries", E::MODULE, self.entries.len());
        Ok(())
    }

    /// The fewest rows for a shape, by the core's constructions or an entry found since its build.
    pub fn known_rows(&self, strength: usize, symbols: usize, columns: usize) -> usize {
        let fits = |size: &Size| {
            (size.strength, size.symbols) == (strength, symbols) && size.columns >= columns
        };
        let rows = self.entries.iter().map(E::size).filter(fits).map(|size| size.rows);
        rows.fold(planned_rows(strength, symbols, columns), usize::min)
    }

    /// Checks an entry, drops those that it or another construction makes useless, and saves.
    pub fn insert(&mut self, entry: E) -> Result<()> {
        let new = entry.size();
        ensure!(entry.covers(), "the search gave a wrong entry of {new}");
        self.entries.retain(|old| {
            let Size { strength, symbols, columns, rows } = old.size();
            (strength, symbols) != (new.strength, new.symbols)
                || (columns > new.columns || rows < new.rows)
                    && rows <= planned_rows(strength, symbols, columns)
        });
        self.entries.push(entry);
        self.entries.sort_by_key(E::size);
        let (text, start) = Self::read()?;
        fs::write(Self::file(), format!("{}{}", &text[..start], self.render()))?;
        println!("found {new}");
        Ok(())
    }

    fn file() -> PathBuf {
        crate::workspace()
            .join(format!("pairwise-core/src/algebra/covering/{}/table.rs", E::MODULE))
    }

    /// The file's text, and where its entries start.
    fn read() -> Result<(String, usize)> {
        const OPENING: &str = " = &[\n";
        let file = Self::file();
        let text = fs::read_to_string(&file).with_context(|| format!("cannot read {file:?}"))?;
        let text = text.replace("\r\n", "\n");
        let start = text.find(OPENING).with_context(|| format!("{file:?} holds no table"))?;
        Ok((text, start + OPENING.len()))
    }

    fn render(&self) -> String {
        self.entries.iter().map(render_entry).chain(["];\n".to_owned()]).collect()
    }
}

fn render_entry(entry: &impl Entry) -> String {
    let (call, words) = entry.source();
    let words: Vec<&str> = words.split_ascii_whitespace().collect();
    let line = format!("    {call}, \"{}\"),", words.join(" "));
    if line.len() <= LINE {
        return line + "\n";
    }
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() + " \"),".len() <= LINE => {
                *line += &format!(" {word}");
            }
            _ => lines.push(format!("        {word}")),
        }
    }
    format!("    {call}, \"\n{}\"),\n", lines.join("\n"))
}

/// A number in base 36, padded to `width` digits.
pub fn base_36(number: usize, width: u32) -> impl Iterator<Item = char> {
    let digit = move |place| char::from_digit((number / 36usize.pow(place) % 36) as u32, 36);
    (0..width).rev().filter_map(digit)
}

#[cfg(test)]
mod tests {
    use pairwise_core::internal::tables::{HASH_FAMILIES, STARTERS};

    use super::Table;

    #[test]
    fn both_files_are_as_the_command_writes_them() {
        Table::new(STARTERS).verify(&|_| false).unwrap();
        Table::new(HASH_FAMILIES).verify(&|_| false).unwrap();
    }
}
