fn main() -> std::process::ExitCode {
    gatec::cli::main()
}
