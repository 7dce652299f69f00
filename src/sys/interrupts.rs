//! Ctrl-C and its kin, turned into an error so that clean-up runs.

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C, TERM and HUP only set a flag: running programs are stopped, `run` fails, and
/// the caller unwinds, which removes its temporary folders.
pub fn catch_interrupts() {
    static ONCE: Once = Once::new();
    // If no handler can be set, the signal keeps its usual meaning.
    ONCE.call_once(|| {
        let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst));
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// An error of kind `Interrupted` once the user has asked to stop.
pub fn check_interrupt() -> io::Result<()> {
    if interrupted() {
        Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted"))
    } else {
        Ok(())
    }
}
