//! How the game's own types are written in the JSON protocol. The types of this module that derive
//! `Serialize` are part of that protocol too: their fields may be added to, but not removed or changed.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::handle::Handle;
use super::ids::GameId;
use crate::clock;
use crate::game::{Direction, Variant};
use crate::name::Name;

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.as_str())
    }
}

/// An id is a string, since some languages cannot hold every 64-bit number.
impl Serialize for GameId {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for GameId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let id = String::deserialize(input)?.parse();
        id.map(Self).map_err(serde::de::Error::custom)
    }
}

impl Serialize for Direction {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_char(self.letter())
    }
}

/// Two fields, to be flattened into another object.
impl Serialize for Variant {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_struct("Variant", 2)?;
        fields.serialize_field("game", self.name())?;
        fields.serialize_field("size", &self.size())?;
        fields.end()
    }
}

pub fn name_only<S: Serializer>(handle: &Handle, out: S) -> Result<S::Ok, S::Error> {
    handle.name.serialize(out)
}

pub fn as_seconds<S: Serializer>(milliseconds: &u64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u64(milliseconds / 1000)
}

pub fn as_utc<S: Serializer>(unix_ms: &i64, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&clock::utc(*unix_ms))
}
