//! PICT models.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pairwise_fuzz::check_model(&String::from_utf8_lossy(bytes));
});
