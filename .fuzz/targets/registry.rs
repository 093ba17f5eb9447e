#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| intentd_fuzz::registry(input));
