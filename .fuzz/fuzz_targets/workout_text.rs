#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    formd::workout_text(text);
});
