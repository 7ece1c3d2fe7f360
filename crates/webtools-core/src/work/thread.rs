//! Runs synchronous work off the async threads.
//!
//! Each job has a thread to itself, in place of one from tokio's blocking pool: its stack can be
//! sized for parsers that recurse, and one that cannot be interrupted does not hold up the runtime's
//! shutdown.

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::Duration;

use tokio::sync::oneshot;
use webtools_convert::Cancel;

use crate::error::{FetchError, FetchErrorCode};

/// Only the part that is used takes memory.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// How long a thread waits for another job. A new thread adds a tenth to the time of a usual page.
const IDLE_TIME: Duration = Duration::from_millis(250);

/// A job, which says when its work is done and only its answer is left to send.
type Task = Box<dyn FnOnce(&dyn Fn()) + Send>;

fn idle_threads() -> MutexGuard<'static, Vec<(ThreadId, mpsc::Sender<Task>)>> {
    static IDLE: Mutex<Vec<(ThreadId, mpsc::Sender<Task>)>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The flag that `work` is given is set when the future is dropped.
pub(crate) async fn on_own_thread<T: Send + 'static>(
    work: impl FnOnce(Cancel) -> T + Send + 'static,
) -> Result<T, FetchError> {
    let failed = |message| FetchError::new(FetchErrorCode::ConversionFailed, message);
    let guard = CancelOnDrop(Cancel::default());
    let (cancel, span) = (guard.0.clone(), tracing::Span::current());
    let (sender, receiver) = oneshot::channel();
    let task: Task = Box::new(move |become_idle| {
        let outcome = span.in_scope(|| work(cancel));
        // The caller's next job should find this thread.
        become_idle();
        drop(sender.send(outcome));
    });
    start(task).map_err(|error| {
        failed("no thread could be started for the conversion").with_cause(error)
    })?;
    receiver.await.map_err(|_| failed("the converter panicked"))
}

/// Gives a task to the thread that became idle last, or else to a new one.
fn start(task: Task) -> std::io::Result<()> {
    // The list stays locked until the task is sent, so that the thread cannot end in between.
    let task = {
        let mut idle = idle_threads();
        match idle.pop() {
            Some((_, thread)) => match thread.send(task) {
                Ok(()) => return Ok(()),
                Err(mpsc::SendError(task)) => task,
            },
            None => task,
        }
    };
    thread::Builder::new()
        .name("webtools-convert".into())
        .stack_size(STACK_BYTES)
        .spawn(|| serve(task))
        .map(drop)
}

fn serve(first: Task) {
    let (id, (sender, tasks)) = (thread::current().id(), mpsc::channel());
    let mut next = Some(first);
    while let Some(task) = next {
        task(&|| idle_threads().push((id, sender.clone())));
        next = tasks.recv_timeout(IDLE_TIME).ok().or_else(|| {
            idle_threads().retain(|(own, _)| *own != id);
            tasks.try_recv().ok()
        });
    }
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use webtools_convert::{ErrorKind, Input, convert};

    use super::*;

    #[tokio::test]
    async fn a_panic_becomes_an_error() {
        let error = on_own_thread::<()>(|_| panic!("a parser's bug")).await.unwrap_err();
        assert_eq!((error.code(), error.is_retryable()), (FetchErrorCode::ConversionFailed, false));
    }

    #[test]
    fn dropping_the_future_stops_the_work() {
        let (dropped, wait_for_drop) = std::sync::mpsc::channel();
        let (report, outcome) = std::sync::mpsc::channel();
        let work = on_own_thread(move |cancel| {
            wait_for_drop.recv().unwrap();
            report.send(convert(&Input::new(b"text").cancel(cancel))).unwrap();
        });
        assert!(work.now_or_never().is_none());
        dropped.send(()).unwrap();
        assert_eq!(outcome.recv().unwrap().unwrap_err().kind(), ErrorKind::Interrupted);
    }
}
