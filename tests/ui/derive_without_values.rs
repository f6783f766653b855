#[derive(pairwise::Values)]
struct Options {
    level: u8,
    next: Option<Box<Options>>,
    #[values()]
    name: String,
}

#[pairwise::pairwise(options = Options::*, constraint = options.level > 1)]
fn has_no_further_error(_options: Options) {}

#[derive(pairwise::Values)]
struct Generic<T> {
    item: T,
}

#[derive(pairwise::Values)]
enum Never {
    #[values(skip)]
    Only,
}

#[derive(pairwise::Values)]
enum Misplaced {
    #[values(1, 2)]
    Level(#[values(1, 1)] u8),
}

fn main() {}
