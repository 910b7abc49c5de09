#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    formd::recording_file(bytes, bytes.len() % 4 > 0);
});
