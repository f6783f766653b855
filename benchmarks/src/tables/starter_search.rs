//! Simulated annealing for starter vectors under one group.
//!
//! The group divides the combinations into *orbits*, and the vectors must hold a member of each.
//! A *long* vector is any row. A *short* one is constant on each run of rotating columns, so it has
//! few images and costs few rows.

use fastrand::Rng;
use pairwise_core::internal::tables::{Starter, Symmetry, for_each_set};

use super::choose;
use super::table::base_36;

/// The orbits of the combinations under a starter's group.
///
/// Combination number `set * symbols^strength + code` has the columns of set number `set`, and the
/// symbols that are the digits of `code`, lowest first. With 3 symbols at strength 2, set 1 is
/// columns 0 and 2, and they hold 2 and 1 in combination 1 * 9 + (2 + 1 * 3).
pub struct Orbits {
    /// The group. Its vectors are not used.
    pub form: Starter,
    /// Each combination's orbit. Orbit 0 is those of fixed symbols alone, which need no vector.
    of_combination: Vec<u32>,
    pub count: usize,
    /// For each column, the sets that have it, and what a unit of its symbol adds to their codes.
    sets_of_column: Vec<Vec<(u32, u32)>>,
    sets: usize,
}

impl Orbits {
    pub fn new(form: Starter) -> Self {
        let Starter { strength, symbols, columns, .. } = form;
        let (mut sets, mut sets_of_column) = (Vec::new(), vec![Vec::new(); columns]);
        for_each_set(columns, strength, &mut |set| {
            for (place, &column) in set.iter().enumerate() {
                let unit = symbols.pow(place as u32) as u32;
                sets_of_column[usize::from(column)].push((sets.len() as u32, unit));
            }
            sets.push(set.to_vec());
        });
        let mut generators = vec![Generator::new(&form, &sets, Starter::step)];
        if form.symmetry == Symmetry::Shift {
            generators.push(Generator::new(&form, &sets, Starter::shift));
        }
        let codes = symbols.pow(strength as u32);
        let digits: Vec<Vec<usize>> = (0..codes)
            .map(|code| (0..strength).map(|i| code / symbols.pow(i as u32) % symbols).collect())
            .collect();
        let (mut of_combination, mut count) = (vec![0; sets.len() * codes], 1);
        let mut waiting = Vec::new();
        for first in 0..of_combination.len() {
            let is_fixed = |&symbol: &usize| symbol + form.fixed >= symbols;
            if of_combination[first] != 0 || digits[first % codes].iter().all(is_fixed) {
                continue;
            }
            waiting.push((first / codes, first % codes));
            while let Some((set, code)) = waiting.pop() {
                if std::mem::replace(&mut of_combination[set * codes + code], count as u32) == 0 {
                    waiting.extend(generators.iter().map(|g| g.image(set, &digits[code])));
                }
            }
            count += 1;
        }
        Self { form, of_combination, count, sets_of_column, sets: sets.len() }
    }

    /// The work that it took to make, in the steps that annealing counts.
    pub fn work(&self) -> u64 {
        2 * self.of_combination.len() as u64
    }
}

/// One of the permutations that generate the group.
struct Generator {
    /// Each symbol's image.
    symbols: Vec<u16>,
    /// For each set: its image, and the unit there of each of its columns.
    sets: Vec<(usize, Vec<usize>)>,
}

impl Generator {
    /// Reads the permutation off the core's action on rows.
    fn new(form: &Starter, sets: &[Vec<u8>], act: fn(&Starter, &mut [u16])) -> Self {
        let image_of = |mut row: Vec<u16>| {
            act(form, &mut row);
            row
        };
        let symbols =
            (0..form.symbols as u16).map(|s| image_of(vec![s; form.columns])[0]).collect();
        // Marks past the last symbol are moved, but never shifted.
        let marks = image_of((0..form.columns).map(|c| (form.symbols + c) as u16).collect());
        let mut moved_to = vec![0; form.columns];
        for (place, mark) in marks.into_iter().enumerate() {
            moved_to[usize::from(mark) - form.symbols] = place as u8;
        }
        let image = |set: &Vec<u8>| {
            let moved: Vec<u8> = set.iter().map(|&column| moved_to[usize::from(column)]).collect();
            let mut sorted = moved.clone();
            sorted.sort_unstable();
            let unit = |column| form.symbols.pow(sorted.partition_point(|c| c < column) as u32);
            (sets.partition_point(|set| *set < sorted), moved.iter().map(unit).collect())
        };
        Self { symbols, sets: sets.iter().map(image).collect() }
    }

    fn image(&self, set: usize, symbols: &[usize]) -> SetAndCode {
        let (image, units) = &self.sets[set];
        (
            *image,
            symbols.iter().zip(units).map(|(&s, unit)| usize::from(self.symbols[s]) * unit).sum(),
        )
    }
}

/// A combination: the index of its set of columns, and the number that its symbols spell.
type SetAndCode = (usize, usize);

/// Vectors that may miss some orbits.
struct Annealer<'o> {
    orbits: &'o Orbits,
    vectors: Vec<Vec<u16>>,
    /// For each vector, the number of its combination in each set of columns.
    combinations: Vec<Vec<u32>>,
    /// How often the vectors hold each orbit.
    counts: Vec<u32>,
    missing: usize,
}

/// How many vectors a starter has. A short one is constant along each cycle of columns.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub long: usize,
    pub short: usize,
}

/// Anneals `long` and `short` random vectors for about this much work. Returns the starter, or the
/// fewest orbits that were ever missing.
pub fn anneal(
    orbits: &Orbits,
    Vectors { long, short }: Vectors,
    work: u64,
    random: &mut Rng,
) -> Result<Starter, usize> {
    let Starter { strength, symbols, columns, cycle, .. } = orbits.form;
    // A move changes one cell of a long vector, or one run of a short one.
    let mut moves = Vec::new();
    for vector in 0..long + short {
        let mut start = 0;
        while start < columns {
            let end = start + if vector >= long && start + cycle <= columns { cycle } else { 1 };
            moves.push((vector, start..end));
            start = end;
        }
    }
    let mut annealer = Annealer::new(orbits, long + short);
    for (vector, cells) in &moves {
        annealer.set(*vector, cells.clone(), random.u16(..symbols as u16));
    }
    let per_move = 2 * choose(columns - 1, strength - 1) * ((long + short) * columns) as u64;
    let steps = work * moves.len() as u64 / per_move;
    let (mut fewest, hottest) = (annealer.missing, 0.4 + 0.5 * random.f32());
    for step in 0..steps {
        if annealer.missing == 0 {
            break;
        }
        let temperature = hottest * (1.0 - 0.7 * step as f32 / steps as f32);
        let (vector, cells) = moves[random.usize(..moves.len())].clone();
        let (old, before) = (annealer.vectors[vector][cells.start], annealer.missing);
        annealer.set(vector, cells.clone(), (old + random.u16(1..symbols as u16)) % symbols as u16);
        let loss = annealer.missing.saturating_sub(before) as f32;
        if loss > 0.0 && random.f32() >= (-loss / temperature).exp() {
            annealer.set(vector, cells, old);
        }
        fewest = fewest.min(annealer.missing);
    }
    if annealer.missing == 0 { Ok(annealer.starter()) } else { Err(fewest) }
}

impl<'o> Annealer<'o> {
    /// Vectors of zeros.
    fn new(orbits: &'o Orbits, vectors: usize) -> Self {
        let codes = (orbits.of_combination.len() / orbits.sets) as u32;
        let zeros: Vec<u32> = (0..orbits.sets as u32).map(|set| set * codes).collect();
        let mut counts = vec![0; orbits.count];
        counts[0] = 1;
        for &combination in &zeros {
            counts[orbits.of_combination[combination as usize] as usize] += vectors as u32;
        }
        Self {
            orbits,
            vectors: vec![vec![0; orbits.form.columns]; vectors],
            combinations: vec![zeros; vectors],
            missing: counts.iter().filter(|&&count| count == 0).count(),
            counts,
        }
    }

    fn set(&mut self, vector: usize, columns: std::ops::Range<usize>, symbol: u16) {
        let (combinations, counts) = (&mut self.combinations[vector][..], &mut self.counts[..]);
        let (orbit_of, mut missing) = (&self.orbits.of_combination[..], self.missing);
        for column in columns {
            let old = std::mem::replace(&mut self.vectors[vector][column], symbol);
            for &(set, unit) in &self.orbits.sets_of_column[column] {
                let combination = &mut combinations[set as usize];
                let count = &mut counts[orbit_of[*combination as usize] as usize];
                *count -= 1;
                missing += usize::from(*count == 0);
                *combination = *combination + u32::from(symbol) * unit - u32::from(old) * unit;
                let count = &mut counts[orbit_of[*combination as usize] as usize];
                missing -= usize::from(*count == 0);
                *count += 1;
            }
        }
        self.missing = missing;
    }

    fn starter(&self) -> Starter {
        let form = self.orbits.form;
        let word = |vector: &Vec<u16>| vector.iter().flat_map(|&s| base_36(s.into(), 1)).collect();
        let words: Vec<String> = self.vectors.iter().map(word).collect();
        let images = self.vectors.iter().map(|vector| form.images_of(vector.clone()).len()).sum();
        Starter { images, vectors: words.join(" ").leak(), ..form }
    }
}
