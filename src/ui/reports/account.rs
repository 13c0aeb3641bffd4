//! The replies about who a connection plays as, and how to sign in again.

use serde::Serialize;
use serde_json::{Value, json};

use crate::door_kind::DoorKind;
use crate::model::{Address, Fingerprint, Handle};
use crate::ui::Action;
use crate::ui::document::{Block, Document};
use crate::ui::{Report, phrases};

/// The version of the JSON protocol, which every `hello` names.
const PROTOCOL: u32 = 1;

/// Who the connection now plays as.
pub struct Hello {
    pub handle: Handle,
    pub door: DoorKind,
    /// A guest's resume code. A guest with an SSH key or a browser has none.
    pub code: Option<String>,
    /// The resume code of the guest that this connection was until now, if that guest has games.
    pub left_behind: Option<String>,
    /// A sentence that follows the name.
    pub note: Option<&'static str>,
    /// Further sentences, each on a line of its own.
    pub advice: Vec<String>,
}

impl Report for Hello {
    fn document(&self) -> Document {
        let handle = self.handle;
        let mut greeting = match (&self.code, self.door) {
            _ if !handle.guest => format!("You are {handle}, registered."),
            (Some(code), _) => format!("You are {handle}, a guest. Your resume code is {code}."),
            (None, DoorKind::Web) => format!("You are {handle}, a guest."),
            (None, _) => format!("You are {handle}, a guest. Your SSH key saves your games."),
        };
        if let Some(note) = self.note {
            greeting += &format!(" {note}");
        }
        if let Some(code) = &self.left_behind {
            greeting += &format!(" Your previous guest's games are kept: /resume {code}");
        }
        let mut document = Document::message([greeting]);
        document.list(self.advice.clone());
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "hello")]
        struct Json<'a> {
            protocol: u32,
            name: &'a str,
            guest: bool,
            code: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            left_behind: Option<&'a str>,
            #[serde(skip_serializing_if = "String::is_empty")]
            message: String,
        }
        let advice = self.advice.iter().map(String::as_str);
        let sentences: Vec<&str> = self.note.into_iter().chain(advice).collect();
        json!(Json {
            protocol: PROTOCOL,
            name: self.handle.name.as_str(),
            guest: self.handle.guest,
            code: self.code.as_deref(),
            left_behind: self.left_behind.as_deref(),
            message: sentences.join(" "),
        })
    }
}

/// The player has quit.
#[derive(Serialize)]
#[serde(tag = "type", rename = "bye")]
pub struct Bye {
    /// A guest's resume code.
    pub code: Option<String>,
}

impl Report for Bye {
    fn document(&self) -> Document {
        Document::message([phrases::goodbye("", self.code.as_deref())])
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

/// A code that `/resume` takes once.
#[derive(Serialize)]
#[serde(tag = "type", rename = "link")]
pub struct Link {
    pub code: String,
    /// The web page that takes the code.
    #[serde(flatten)]
    pub address: Address,
}

impl Report for Link {
    fn document(&self) -> Document {
        let mut document = Document::titled("Play elsewhere");
        document.list([
            format!(
                "/resume {} signs you in on any other connection.",
                self.code
            ),
            format!(
                "The code {} works once, within ten minutes. Keep it secret.",
                self.code
            ),
        ]);
        document.add(Block::ToCopy {
            lines: Vec::new(),
            address: self.address.clone(),
        });
        document
    }

    fn json(&self) -> Value {
        json!(self)
    }
}

/// A player's SSH keys.
pub struct SshKeys {
    /// Oldest first. They are numbered from 1.
    pub keys: Vec<Fingerprint>,
    /// The key that this connection authenticated with, which need not be in
    /// `keys`.
    pub in_use: Option<Fingerprint>,
    /// What has just changed, if anything.
    pub note: Option<String>,
    /// The new resume code of a guest who lost their last credential in that change.
    pub left_behind: Option<String>,
}

impl Report for SshKeys {
    fn document(&self) -> Document {
        let mut document = Document::titled("Your SSH keys");
        let left_behind = self.left_behind.iter();
        let left_behind = left_behind
            .map(|code| format!("That guest's code is {code}. They sign in with /resume {code}"));
        document.list(self.note.iter().cloned().chain(left_behind));
        document.list(self.keys.iter().zip(1..).map(|(&key, number)| {
            let mark = if self.in_use == Some(key) {
                " (in use)"
            } else {
                ""
            };
            format!("{number} {key}{mark}")
        }));
        let remove = |number| {
            Action::with_command(
                format!("Remove key {number}"),
                format!("sshkeys remove {number}"),
            )
        };
        document.buttons = (1..=self.keys.len()).map(remove).collect();
        let mut advice = vec![match self.in_use {
            Some(key) if !self.keys.contains(&key) => {
                format!("/sshkeys add makes this connection's key yours: {key}")
            }
            _ => "To add a key, connect with it, sign in, and type /sshkeys add.".into(),
        }];
        if self.keys.is_empty() {
            document.paragraph("You have none.");
        } else {
            advice.push("/sshkeys remove N removes one.".into());
        }
        document.list(advice);
        document
    }

    fn json(&self) -> Value {
        #[derive(Serialize)]
        #[serde(tag = "type", rename = "sshkeys")]
        struct Json<'a> {
            keys: Vec<JsonKey>,
            #[serde(skip_serializing_if = "Option::is_none")]
            left_behind: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            message: Option<&'a str>,
        }
        #[derive(Serialize)]
        struct JsonKey {
            fingerprint: String,
            in_use: bool,
        }
        let key = |&key: &Fingerprint| JsonKey {
            fingerprint: key.to_string(),
            in_use: self.in_use == Some(key),
        };
        json!(Json {
            keys: self.keys.iter().map(key).collect(),
            left_behind: self.left_behind.as_deref(),
            message: self.note.as_deref(),
        })
    }
}
