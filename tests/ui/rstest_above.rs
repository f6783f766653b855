use pairwise::pairwise;

// What `#[rstest]` makes of `fn f(n: u8)`. The real attribute expands only under `cfg(test)`.
#[pairwise(n = [1, 2])]
fn f() {
    fn f(_n: u8) {}
    f(n::default())
}

fn main() {}
