//! The state of a search that is an iterator.

use crate::context::{Context, ContextOf, Progress};
use crate::error::Error;
use crate::memory::PausedContext;

/// An `engine` that runs only when its next item is taken, and ends at its first error.
pub struct Lazy<E, R> {
    /// `None` if the search could not begin.
    pub engine: Option<E>,
    pub context: PausedContext<R>,
    /// The error that kept the search from beginning, until that has been yielded.
    error: Option<Error>,
    is_finished: bool,
}

impl<E, R> Lazy<E, R> {
    #[inline]
    pub fn new(engine: Result<E, Error>, context: ContextOf<R>) -> Self {
        let error = engine.as_ref().err().cloned();
        Self {
            engine: engine.ok(),
            context: PausedContext::new(context),
            error,
            is_finished: false,
        }
    }
}

impl<'a, E> Lazy<E, Progress<'a>> {
    /// The next item. After a panic in `find_next`, it is `Error::Cancelled`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next<T>(
        &mut self,
        find_next: impl FnOnce(&mut E, &mut Context<'a>) -> Result<Option<T>, Error>,
    ) -> Option<Result<T, Error>> {
        let Some(engine) = self.engine.as_mut().filter(|_| !self.is_finished) else {
            return self.error.take().map(Err);
        };
        self.is_finished = true;
        // No error is pending, so there is nothing to drop.
        core::mem::forget(self.error.replace(Error::Cancelled));
        let result = find_next(engine, self.context.get_mut());
        core::mem::forget(self.error.take());
        self.is_finished = !matches!(result, Ok(Some(_)));
        result.transpose()
    }
}
