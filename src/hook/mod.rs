//! An agent's end-of-turn hook.

mod event;
mod memory;
mod stop;

pub use self::event::Event;
pub use self::stop::stop;
