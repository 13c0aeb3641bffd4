//! A player's name as others see it.

use std::fmt::{self, Write};

use serde::Serialize;

use crate::name::Name;

/// A name as it is shown: a guest's has `~` before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Handle {
    pub name: Name,
    pub guest: bool,
}

impl Handle {
    /// The number of columns that it takes, with a guest's mark.
    pub fn width(self) -> usize {
        usize::from(self.guest) + self.name.length()
    }
}

/// A width pads on the right. This builds no string, because handles are
/// printed in every frame.
impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.guest { "~" } else { "" };
        let name = self.name.as_str();
        f.write_str(mark)?;
        f.write_str(name)?;
        for _ in self.width()..f.width().unwrap_or(0) {
            f.write_char(' ')?;
        }
        Ok(())
    }
}
