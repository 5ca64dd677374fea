//! The first failure of a run, which every thread of it polls.

use core::any::Any;
use core::panic::AssertUnwindSafe;
use std::boxed::Box;
use std::panic::{catch_unwind, resume_unwind};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::error::CensusError;
use crate::error::Error;

#[derive(Default)]
pub struct FirstError {
    cause: OnceLock<CensusError>,
    /// A panic of the adapter or the callback, to resume in the calling thread.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl FirstError {
    pub fn record(&self, error: CensusError) {
        let _ignored_if_already_set = self.cause.set(error);
    }

    pub fn cause(&self) -> Option<&CensusError> {
        self.cause.get()
    }

    pub fn check(&self) -> Result<(), CensusError> {
        self.cause().map_or(Ok(()), |_| Err(Error::Cancelled.into()))
    }

    /// Runs the user's code. If that panics, the other threads are stopped first.
    pub fn catch_user_panic<R>(&self, run: impl FnOnce() -> R) -> Option<R> {
        let store_panic = |panic| {
            self.panic.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(panic);
            self.record(Error::Cancelled.into());
        };
        catch_unwind(AssertUnwindSafe(run)).map_err(store_panic).ok()
    }

    /// Runs timely's code, which reports a broken connection by panicking.
    pub fn catch_timely_panic(&self, run: impl FnOnce()) {
        if catch_unwind(AssertUnwindSafe(run)).is_err() {
            // The heartbeat can name the peer and the cause; wait up to 300 ms for it.
            let pause = || std::thread::sleep(core::time::Duration::from_millis(10));
            (0..30).take_while(|_| self.cause().is_none()).for_each(|_| pause());
            self.record(CensusError::Cluster("the connection to another process failed".into()));
        }
    }

    /// A failure after the last commit does not affect the result.
    pub fn into_result(self, is_finished: bool) -> Result<(), CensusError> {
        if let Some(panic) = self.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
            resume_unwind(panic);
        }
        if is_finished {
            Ok(())
        } else {
            Err(self.cause.into_inner().unwrap_or(Error::Cancelled.into()))
        }
    }
}
