#![no_main]

#[path = "../../tests/integration/hostile/index.rs"]
mod index;

libfuzzer_sys::fuzz_target!(|changes: Vec<(u16, u8)>| {
    index::survives(&changes);
});
