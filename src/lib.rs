mod game;
#[cfg(test)]
mod testing;

pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
