//! `tilehall admin`.

use std::io::{self, ErrorKind};
use std::path::Path;

use super::failure::Failure;
use super::output::print;
use crate::config::Source;
use crate::model::Text;
use crate::net::admin::{self, Report, Request, Response};
use crate::store;

/// The arguments of `tilehall admin`.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    request: Request,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

/// Sends one request to the running server, and prints its answer.
pub fn run(args: &Args, source: &Source) -> Result<(), Failure> {
    let outcome = if source.no_data {
        Err(Failure::Usage(
            "with --no-data there is no admin socket".into(),
        ))
    } else {
        perform(&args.request, &source.data_folder()?)
    };
    match outcome {
        Ok(answer) if args.json => print(&answer.json.to_string()),
        Ok(answer) => print(&answer.text),
        Err(failure) => {
            if args.json {
                let error = serde_json::json!({ "type": "error", "message": failure.message() });
                print(&error.to_string())?;
            }
            Err(failure)
        }
    }
}

fn perform(request: &Request, folder: &Path) -> Result<Report, Failure> {
    if let Request::Announce { text } = request {
        // The server checks the text too, but a very long one would exceed the request size limit
        // first.
        Text::new(&text.join(" ")).map_err(|refusal| Failure::Usage(refusal.message.into()))?;
    }
    let response = admin::call(folder, request).map_err(|error| call_failed(folder, &error))?;
    match response {
        Response::Done(report) => {
            if let Request::Backup { file } = request {
                back_up(folder, file)?;
            }
            Ok(report)
        }
        Response::Invalid(message) => Err(Failure::Usage(message)),
        Response::Failed(message) => Err(Failure::Other(message)),
    }
}

/// Makes the backup, and asks the server to log the outcome.
fn back_up(folder: &Path, file: &Path) -> Result<(), Failure> {
    let outcome = store::backup(folder, file).map_err(|error| error.to_string());
    let report = Request::BackupEnded {
        file: file.into(),
        failure: outcome.clone().err(),
    };
    // Ignore a failure here: if the server has stopped in the meantime, the backup is unaffected.
    let _ = admin::call(folder, &report);
    outcome.map_err(|error| Failure::Other(format!("no backup was made: {error}")))
}

fn call_failed(folder: &Path, error: &io::Error) -> Failure {
    let folder = folder.display();
    Failure::Other(match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => {
            format!(
                "no server is running on the data folder {folder}. Give the --data or --config that the server has"
            )
        }
        ErrorKind::UnexpectedEof => "the server stopped before it answered".into(),
        _ => format!("cannot reach the server through {folder}: {error}"),
    })
}
