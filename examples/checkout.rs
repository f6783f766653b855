//! A shop's checkout, and one function that tests it in 11 of its 42 configurations.
//!
//! Run it with `cargo test --example checkout`.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Browser {
    Chrome,
    Firefox,
    Safari,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "macOS is its name")]
enum Os {
    Windows,
    MacOs,
    Linux,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Payment {
    Card,
    Wallet,
    Invoice,
}

struct Visitor<'a> {
    browser: Browser,
    os: Os,
    language: &'a str,
}

#[derive(Debug)]
struct Receipt {
    cents: u32,
    total: String,
    processor: &'static str,
}

const INVOICE_FEE: u32 = 150;

fn pay(visitor: &Visitor, payment: Payment, cents: u32) -> Result<Receipt, String> {
    let processor = match (payment, visitor.browser, visitor.os) {
        (_, Browser::Safari, Os::Windows | Os::Linux) => {
            return Err(format!("Safari does not run on {:?}", visitor.os));
        }
        (Payment::Card, ..) => "card network",
        (Payment::Wallet, Browser::Safari, _) => "system wallet",
        (Payment::Wallet, Browser::Chrome | Browser::Firefox, _) => "web wallet",
        (Payment::Invoice, ..) => "billing",
    };
    let cents = cents + if payment == Payment::Invoice { INVOICE_FEE } else { 0 };
    let total = match visitor.language {
        "en" => format!("€{}.{:02}", cents / 100, cents % 100),
        "de" => format!("{},{:02} €", cents / 100, cents % 100),
        other => return Err(format!("there is no translation for `{other}`")),
    };
    Ok(Receipt { cents, total, processor })
}

fn main() -> Result<(), String> {
    let orders = [
        (Browser::Chrome, Os::Windows, Payment::Card),
        (Browser::Firefox, Os::Linux, Payment::Invoice),
        (Browser::Safari, Os::MacOs, Payment::Wallet),
    ];
    for (browser, os, payment) in orders {
        let receipt = pay(&Visitor { browser, os, language: "en" }, payment, 1999)?;
        println!("{} ({} cents) by {}", receipt.total, receipt.cents, receipt.processor);
    }
    Ok(())
}

#[cfg(test)]
use pairwise::pairwise;

#[cfg(test)]
#[pairwise(
    browser = [Browser::Chrome, Browser::Firefox, Browser::Safari],
    os = [Os::Windows, Os::MacOs, Os::Linux],
    payment = [Payment::Card, Payment::Wallet, Payment::Invoice],
    language = ["en", "de"],
    constraint = "browser == Safari => os == MacOs",
)]
fn checkout(browser: Browser, os: Os, payment: Payment, language: &str) -> Result<(), String> {
    let receipt = pay(&Visitor { browser, os, language }, payment, 1999)?;

    let digits: String = receipt.total.chars().filter(char::is_ascii_digit).collect();
    assert_eq!(digits, receipt.cents.to_string());
    assert_eq!(receipt.total.ends_with('€'), language == "de");
    assert_eq!(receipt.cents > 1999, payment == Payment::Invoice);
    assert_eq!(receipt.processor.ends_with("wallet"), payment == Payment::Wallet);
    Ok(())
}
