//! What follows a command's name.

use crate::model::{Cause, Refusal};
use crate::name::Name;

#[derive(Clone, Copy)]
pub struct Args<'a> {
    usage: &'static str,
    pub text: &'a str,
}

impl<'a> Args<'a> {
    pub fn new(usage: &'static str, text: &'a str) -> Self {
        Self { usage, text }
    }

    pub fn misuse(self) -> Refusal {
        Cause::BadArgument.because(format!("Use /{}", self.usage))
    }

    /// Refuses more than `N` words.
    pub fn words<const N: usize>(self) -> Result<[Option<&'a str>; N], Refusal> {
        let mut words = self.text.split_whitespace();
        let taken = std::array::from_fn(|_| words.next());
        if words.next().is_some() {
            Err(self.misuse())
        } else {
            Ok(taken)
        }
    }

    pub fn none(self) -> Result<(), Refusal> {
        self.words::<0>().map(drop)
    }

    pub fn optional_name(self) -> Result<Option<Name>, Refusal> {
        let [name] = self.words()?;
        Ok(name.map(str::parse).transpose()?)
    }

    pub fn name(self) -> Result<Name, Refusal> {
        self.optional_name()?.ok_or_else(|| self.misuse())
    }

    /// One number or none. `what` says which numbers are right.
    pub fn optional_number<T: std::str::FromStr>(self, what: &str) -> Result<Option<T>, Refusal> {
        let [word] = self.words()?;
        word.map(|word| {
            word.parse()
                .map_err(|_| Cause::BadArgument.because(format!("{word} is not {what}.")))
        })
        .transpose()
    }
}
