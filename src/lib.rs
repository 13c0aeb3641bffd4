mod clock;
mod config;
mod game;
mod limit;
mod model;
mod name;
mod secret;
mod term;
#[cfg(test)]
mod testing;
mod wire;

pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
