//! Wakes a task. No message is queued: the task reads the current state when it
//! wakes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::task::AtomicWaker;

use crate::model::DisconnectReason;

/// Wakes one task. It can be used from any thread, and a notification is never
/// lost.
#[derive(Debug, Default)]
pub struct Notifier {
    is_notified: AtomicBool,
    awaits_save: AtomicBool,
    waker: AtomicWaker,
    reason: OnceLock<DisconnectReason>,
}

impl Notifier {
    /// Wakes the task. Any number of calls before the next poll count as one.
    pub fn notify(&self) {
        if !self.is_notified.swap(true, Ordering::AcqRel) {
            self.waker.wake();
        }
    }

    /// Tells the connection to end. If this is called twice, the first reason
    /// is kept.
    pub fn disconnect(&self, reason: DisconnectReason) {
        let _ = self.reason.set(reason);
        self.notify();
    }

    /// Why the connection must end, if it must.
    pub fn disconnect_reason(&self) -> Option<DisconnectReason> {
        self.reason.get().copied()
    }

    /// Notes that something was decided which the player must not see before it is saved.
    pub fn await_save(&self) {
        self.awaits_save.store(true, Ordering::Release);
    }

    /// Whether the connection must wait for a save. Asking clears it.
    pub fn take_awaits_save(&self) -> bool {
        self.awaits_save.swap(false, Ordering::AcqRel)
    }

    /// Ready if there has been a notification since it was last ready.
    pub fn poll_notified(&self, context: &Context) -> Poll<()> {
        self.waker.register(context.waker());
        if self.is_notified.swap(false, Ordering::AcqRel) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}
