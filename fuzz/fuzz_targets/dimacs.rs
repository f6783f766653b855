//! DIMACS models. The first line keeps any input from being read as PICT.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    pairwise_fuzz::check_model(&format!("p cnf {}", String::from_utf8_lossy(bytes)));
});
