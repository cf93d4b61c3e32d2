//! The expression language: text is parsed to [`Syntax`], typed into a [`Program`], and evaluated
//! over observations. Nothing here knows where the observations came from.

pub mod builtins;
mod cellwise;
mod compile;
mod costs;
mod eval;
mod formula;
mod node;
mod parser;
mod print;
mod program;
mod reach;
mod reducer;
mod scope;
mod syntax;
mod token;

pub use cellwise::{Cellwise, Comparison};
pub use compile::{Compiler, Reader};
pub use costs::Costs;
pub use eval::{Evaluator, Sheet};
pub use formula::Formula;
pub use node::{Bootstrap, Keep, Node, NodeId, Number, Op, Reduction, Sample};
pub use parser::parse;
pub use program::Program;
pub use reducer::{Adjustment, Reducer};
pub use scope::Scope;
pub use syntax::{Fault, Syntax};
pub use token::is_name;
