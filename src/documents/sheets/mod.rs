//! Issue templates, task sheets and spec folders, each as the parts of a task that it gives or asks for.

mod discovery;
mod parts;
mod task;

pub use self::discovery::{on_trial, read};
pub use self::parts::{LIMITS_SCOPE, is_under};
pub use self::task::{Part, Source, Task, judged};
