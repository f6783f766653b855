#![allow(unused)]

use std::net::IpAddr;
use std::path::PathBuf;

use pairwise::pairwise;

#[pairwise(path = ["a".into(), "b/c".into()], constraint = path.len() > 1, constraint = ip < "::2")]
fn not_text(path: PathBuf, #[values("::1", "::10")] ip: IpAddr) {}

fn main() {}
