//! Values that must be rejected, one in a row. Run the tests with `cargo test --example negative`.

fn address(scheme: &str, host: &str, port: u32) -> Result<String, &'static str> {
    assert!(!scheme.is_empty(), "a scheme is required");
    if host.is_empty() || host.contains(' ') {
        return Err("host");
    }
    let port = u16::try_from(port).ok().filter(|&port| port > 0).ok_or("port")?;
    Ok(match (scheme, port) {
        ("http", 80) | ("https", 443) => format!("{scheme}://{host}"),
        _ => format!("{scheme}://{host}:{port}"),
    })
}

fn main() {
    println!("{:?}", address("https", "example.test", 8443));
}

#[pairwise::pairwise(
    scheme = ["http", "https", #[invalid] ""],
    host = ["example.test", "localhost", #[invalid] spaced = "local host"],
    port = [80, 443, #[invalid] 0, #[invalid] too_large = 1 << 16],
    should_panic(when = scheme.is_invalid(), expected = "a scheme is required"),
)]
fn builds_or_rejects(#[row] row: pairwise::Row, scheme: &str, host: &str, port: u32) {
    match address(scheme, host, port) {
        Ok(address) => {
            assert!(!row.is_invalid());
            assert!(address.starts_with(&format!("{scheme}://{host}")));
        }
        // No row holds two invalid values, so the error must be about this row's own.
        Err(part) => {
            assert!(row.is_invalid());
            assert_eq!(part == "host", row.label("host") == "spaced");
        }
    }
}
