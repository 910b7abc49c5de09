#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    formd::typed_text(text);
});
