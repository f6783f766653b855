use pairwise::pairwise;

enum Plain {
    On,
}

#[derive(pairwise::Values)]
enum Os {
    Linux,
}

type Alias = Os;

#[pairwise(plain = Plain::*)]
fn no_derive(_plain: Plain) {}

#[derive(pairwise::Values)]
struct Config {
    os: Alias,
}

fn main() {}
