#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| intentd_fuzz::framing(input));
