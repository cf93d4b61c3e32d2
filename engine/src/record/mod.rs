//! A gate's files on disk: where they are, how they are written, and what its log says they hold.

mod event;
mod file;
mod history;
mod lock;
mod log;
mod place;
mod reader;
mod root;
mod writer;

pub use event::{Attempt, Block, Concluded, Event, NoteKind};
pub use file::RecordFile;
pub use history::{History, Order};
pub use lock::Lock;
pub use log::{Entry, Log};
pub use place::Place;
pub use reader::{Frozen, Record};
pub use root::Root;
pub use writer::{Writer, write_new};
