//! The output of `cargo test` and `cargo nextest run`, and JUnit XML, as `pairwise locate` reads them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    if let Some((has_failure, says_so)) = pairwise_cli::fuzzing::locate(&text, bytes.len() % 2 == 1)
    {
        assert!(says_so || !has_failure);
    }
});
