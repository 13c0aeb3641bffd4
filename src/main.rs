fn main() -> std::process::ExitCode {
    tilehall::run()
}
