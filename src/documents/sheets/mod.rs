//! Issue templates, task sheets and spec folders, each as the parts of a task that it gives or asks for.

mod asked;
mod bounds;
mod discovery;
mod given;
mod sheet;
mod task;

pub use self::bounds::Bounds;
pub use self::discovery::{on_trial, read};
pub use self::task::{Criterion, Part, Source, Task, judged};
