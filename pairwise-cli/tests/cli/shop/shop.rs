//! Tests with planted faults, for `pairwise locate` to find.

use pairwise::pairwise;

#[derive(PartialEq)]
enum Browser {
    Chrome,
    Firefox,
    Safari,
}

#[derive(PartialEq)]
enum Os {
    Windows,
    MacOs,
    Linux,
}

pairwise::model! {
    shop {
        browser = [Browser::Chrome, Browser::Firefox, Browser::Safari],
        os = [Os::Windows, Os::MacOs, Os::Linux],
        payment = ["card", "wallet", "invoice"],
        language = ["en", "de"],
    }
}

#[pairwise(model = shop, constraint = browser == Safari => os == MacOs)]
fn checkout(browser: Browser, os: Os, payment: &str, language: &str) {
    // Output with no line break, or that reads like a verdict, must not confuse the reader.
    print!("{}", if os == Os::Linux { "ok\n" } else { payment });
    eprintln!("  language = {language}");
    assert!(browser != Browser::Safari);
}

#[pairwise(model = shop, strength = 3)]
fn two_faults(browser: Browser, os: Os, payment: &str, language: &str) {
    assert!(browser != Browser::Firefox);
    assert!(os != Os::Linux || payment != "card", "{language}");
}

#[pairwise(model = shop)]
fn one_pair(browser: Browser, os: Os, payment: &str, language: &str) {
    assert!(browser != Browser::Chrome || os != Os::Linux, "{payment} {language}");
}

#[pairwise(
    age = [1, 2, 3, #[invalid] -1],
    plan = [free = 0, paid = 10, staff = 20],
    seats = [0, 1, 5, 99],
    should_panic(when = seats == 0),
    ignore(when = seats == 99, reason = "slow"),
)]
fn stops_early(age: i32, plan: u32, seats: u32) {
    if age < 0 {
        return;
    }
    assert!(seats != 0);
    assert!(plan != 10);
}

#[pairwise(a = [1, 2], b = [1, 2], c = [1, 2])]
fn retried(a: u8, b: u8, c: u8) {
    let is_first_try = std::env::var("NEXTEST_ATTEMPT").is_ok_and(|attempt| attempt == "1");
    assert!(!is_first_try || a != 1, "{b} {c}");
}

#[pairwise(strength = 3)]
fn long_names(
    the_first_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on: bool,
    the_second_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on: bool,
    the_third_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on_too: bool,
    last: bool,
) {
    let _ = the_first_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on;
    let _ = the_second_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on;
    let _ = the_third_parameter_has_a_name_that_goes_on_and_on_and_on_and_on_and_on_too;
    assert!(!last);
}

#[pairwise(size = [1, 2, 3], fast = [true, false])]
fn twin(size: u8, fast: bool) {
    assert!(size != 1, "{fast}");
}
