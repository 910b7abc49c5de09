fn main() -> std::process::ExitCode {
    formd::main()
}
