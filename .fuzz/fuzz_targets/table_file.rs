#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    formd::table_file(bytes, bytes.len() as u8);
});
