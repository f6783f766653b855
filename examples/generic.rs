//! Types and constants as parameters. Run the tests with `cargo test --example generic`.

use std::collections::VecDeque;

/// The last `N` items, in any collection.
fn last<C: FromIterator<T>, T, const N: usize>(items: impl IntoIterator<Item = T>) -> C {
    let mut window = VecDeque::new();
    for item in items {
        window.push_back(item);
        if window.len() > N {
            window.pop_front();
        }
    }
    window.into_iter().collect()
}

fn main() {
    println!("{}", last::<String, _, 4>("pairwise".chars()));
}

#[pairwise::pairwise(
    C = [Vec<u32>, VecDeque<u32>, std::collections::BTreeSet<u32>],
    N = [0, 1, 64],
    length = [0, 1, 64, 65],
    start = [0, u32::MAX - 65],
)]
fn keeps_the_last<C, const N: usize>(length: u32, start: u32)
where
    C: FromIterator<u32> + IntoIterator<Item = u32>,
{
    let items: Vec<u32> = (start..start + length).collect();
    let kept: Vec<u32> = last::<C, _, N>(items.clone()).into_iter().collect();
    assert_eq!(kept, items[items.len().saturating_sub(N)..]);
}
