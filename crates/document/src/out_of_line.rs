//! The site's module is split by function into parts that are fetched when needed. Work that
//! was inlined into its caller would be downloaded with that instead.

use std::pin::Pin;
use std::task::{Context, Poll};

/// Keeps `work` a function of its own, which `#[inline(never)]` does not do for an `async fn`.
pub fn out_of_line<F: Future>(work: F) -> impl Future<Output = F::Output> {
    OutOfLine(Box::pin(work))
}

struct OutOfLine<F>(Pin<Box<F>>);

impl<F: Future> Future for OutOfLine<F> {
    type Output = F::Output;

    #[inline(never)]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        self.0.as_mut().poll(context)
    }
}
