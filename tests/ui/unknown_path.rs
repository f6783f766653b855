use pairwise::pairwise;

enum Os {
    Linux,
    Mac,
}
use Os::*;

#[pairwise(os = [Linux, Mac], constraint = on => os == NoSuchType::Linux)]
fn in_a_rule(_os: Os, _on: bool) {}

fn main() {}
