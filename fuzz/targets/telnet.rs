#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| tilehall::internals::fuzz::telnet(input));
