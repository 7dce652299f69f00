//! An agent's end-of-turn hook.

mod event;
mod failures;
mod memory;
mod stop;

pub use self::event::Event;
pub use self::failures::Run;
pub use self::stop::stop;
