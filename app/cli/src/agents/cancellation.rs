//! Ends a run on Ctrl+C or after `--timeout`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Sets `flag` from a thread of its own, so that a script in mid-call sees it. The thread ends with this value.
pub struct Cancellation {
    pub flag: Arc<AtomicBool>,
    _keep_alive: Sender<()>,
}

impl Cancellation {
    pub fn start(timeout: Option<Duration>) -> Self {
        static HANDLER: Once = Once::new();
        // A second Ctrl+C ends the process.
        HANDLER.call_once(|| {
            drop(ctrlc::set_handler(|| {
                if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(130)
                }
            }))
        });
        let flag = Arc::new(AtomicBool::new(IS_INTERRUPTED.load(Ordering::Relaxed)));
        let thread_flag = flag.clone();
        let (sender, receiver) = mpsc::channel();
        let start_time = Instant::now();
        std::thread::spawn(move || {
            while receiver.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if IS_INTERRUPTED.load(Ordering::Relaxed)
                    || timeout.is_some_and(|timeout| start_time.elapsed() > timeout)
                {
                    thread_flag.store(true, Ordering::Relaxed);
                }
            }
        });
        Self { flag, _keep_alive: sender }
    }

    pub fn is_requested(&self) -> bool {
        self.flag.load(Ordering::Relaxed)
    }
}
