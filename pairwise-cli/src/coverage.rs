//! The flags that say which suite is wanted, for each command that generates one.

use clap::Args;
use pairwise_core::{Options, Strength};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// How many parameters each combination spans: 1 to 6, or `all` [default: 2]
    #[arg(short = 't', long, value_name = "N")]
    pub strength: Option<Strength>,
    /// Each seed gives another, equally complete suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn options(&self) -> Options {
        let strength = self.strength.unwrap_or_default();
        Options::default().with_strength(strength).with_seed(self.seed)
    }
}
