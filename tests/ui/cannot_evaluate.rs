#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

const LIMIT: u8 = 2;

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    m = [1, LIMIT],
    constraint = browser > Chrome,
    constraint = m + 1 > n,
    constraint = n < LIMIT,
    constraint = n.is_some(),
    constraint = n.pow(2) > 1,
    constraint = is_even(n),
    constraint = n.0 == 1,
    constraint = cfg!(unix) => n == 1,
    constraint = n == LIMIT,
    constraint = n == 1 => (0..m).any(|i| i == n),
)]
fn f(browser: Browser, n: u8, m: u8) {}

fn main() {}
