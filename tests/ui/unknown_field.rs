use pairwise::pairwise;

#[derive(pairwise::Values)]
enum Codec {
    Off,
    Zstd { is_long: bool },
}

#[derive(pairwise::Values)]
struct Config {
    codec: Codec,
    is_fast: bool,
}

#[pairwise(
    config = Config::*,
    constraint = config.is_fats,
    constraint = config.codek == Off,
    constraint = config.codec == Of,
    constraint = matches!(config.codec, Zsdt { .. }),
    constraint = matches!(config.codec, Zstd { is_lnog: true }),
    include(config.fast = true),
)]
fn in_rules(_config: Config) {}

#[pairwise(config = Config::*, config.is_fats = [true])]
fn in_a_list(_config: Config) {}

#[pairwise(confg = Config::*)]
fn no_argument(config: Config) {
    drop(config);
}

#[pairwise(config = Config::*, constraint = config.codec == Off => config.is_fast, constraint = config.is_fast => config.codec != Off)]
fn lost_by_two_rules(_config: Config) {}

fn main() {}
