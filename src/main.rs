fn main() -> std::process::ExitCode {
    clonebot::cli::run()
}
