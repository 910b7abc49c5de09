#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    formd::account_reply(bytes);
});
