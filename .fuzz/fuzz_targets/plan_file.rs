#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    formd::plan_file(bytes, bytes.len() as u8);
});
