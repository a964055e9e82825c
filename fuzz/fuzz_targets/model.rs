#![no_main]

#[path = "../../tests/integration/hostile/model.rs"]
mod model;

libfuzzer_sys::fuzz_target!(|changes: Vec<(u16, u8)>| {
    model::survives(&changes);
});
