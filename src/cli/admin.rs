//! `tilehall admin`.

use std::io::ErrorKind;
use std::path::Path;

use super::{Failure, print};
use crate::net::admin::{self, Request, Response};
use crate::store;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    request: Request,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

pub fn run(args: &Args, folder: Option<&Path>) -> Result<(), Failure> {
    match (perform(&args.request, folder), args.json) {
        (Ok((text, _)), false) => print(&text),
        (Ok((_, json)), true) => print(&json.to_string()),
        (Err(failure), false) => Err(failure),
        (Err(failure), true) => {
            let (Failure::Usage(message) | Failure::Other(message)) = &failure;
            print(&serde_json::json!({ "type": "error", "message": message }).to_string())?;
            Err(failure)
        }
    }
}

fn perform(
    request: &Request,
    folder: Option<&Path>,
) -> Result<(String, serde_json::Value), Failure> {
    let folder =
        folder.ok_or_else(|| Failure::Usage("with --no-data there is no admin socket".into()))?;
    let response = admin::call(folder, request).map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::ConnectionRefused => Failure::Other(format!(
            "no server is running on the data folder {}",
            folder.display()
        )),
        _ => Failure::Other(format!(
            "cannot reach the server through {}: {error}",
            folder.display()
        )),
    })?;
    match response {
        Response::Done { text, json } => {
            if let Request::Backup { file } = request {
                store::backup(folder, file)
                    .map_err(|error| Failure::Other(format!("no backup was made: {error}")))?;
            }
            Ok((text, json))
        }
        Response::Wrong(message) => Err(Failure::Usage(message)),
        Response::Failed(message) => Err(Failure::Other(message)),
    }
}
