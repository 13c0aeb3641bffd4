//! Values that views share, and compare by identity.

use std::ops::Deref;
use std::sync::Arc;

/// A value that several views hold. It is equal only to its own clones, so comparing two views
/// never reads through a long text. An equal value made afresh is just painted again.
#[derive(Debug)]
pub struct Shared<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Shared<T> {
    pub fn from(value: impl Into<Arc<T>>) -> Self {
        Self(value.into())
    }
}

impl<T: ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
