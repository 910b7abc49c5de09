/// The system's allocator cannot be made to give back what a judging has freed, and is slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // In milliseconds. Its own second lets a growing list be held in each of its sizes at once.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 10);
    formd::main()
}
