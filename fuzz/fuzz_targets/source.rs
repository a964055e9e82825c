#![no_main]

#[path = "../../tests/integration/hostile/source.rs"]
mod source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| source::check(&clonebot::source::decode(bytes)));
