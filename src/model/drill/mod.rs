//! What a drill records, and how two records compare.

mod comparison;
pub mod flags;
mod metrics;
mod record;

pub use self::comparison::{AreaChange, Comparison};
pub use self::metrics::{Figure, METRICS, Metric, Unit};
pub use self::record::{
    AgentUsed, AreaSnapshot, CheckRun, CommandUsed, Flag, KIND, Notes, Record, SCHEMA_VERSION,
    Snapshot, TaskRun,
};
