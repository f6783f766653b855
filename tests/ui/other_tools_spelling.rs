#![allow(unused_variables)]

use pairwise::pairwise;

enum Browser {
    Chrome,
    Safari,
}

#[pairwise(
    browser = [Browser::Chrome, Browser::Safari],
    n = [1, 2],
    constraint = browser = Safari,
    constraint = "browser == Safari and n == 1",
    constraint = "browser == 'safari'",
    constraint = r#"IF [browser] = Safari THEN [n] <> 2;"#,
    constraint = "NOT n == 1",
    constraint = "n IN {1, 2}",
    constraint = n == 1 | n == 2,
    constraint = [n] == 1,
)]
fn f(browser: Browser, n: u8) {}

fn main() {}
