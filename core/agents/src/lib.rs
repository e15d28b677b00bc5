//! From a workflow to agents, after Bartocci, Corradini and Merelli.
//!
//! [`compile`] gives each task a role and each role a script. A script declares a [`Blueprint`], from which a
//! [`Component`] is built: a coloured net. [`check`] explores those nets, and [`run`] executes them.
//!
//! ```
//! let document = netloom_model::Document::from_notation("Ask @Client: start -> asked; Answer @Clerk: asked -> end", "")?;
//! let deployment = netloom_agents::Deployment::compile(document, None)?;
//! assert!(deployment.system().roles().map(|role| &**role).eq(["Client", "Clerk"]));
//! # Ok::<(), netloom_model::Problem>(())
//! ```

mod blueprint;
pub mod check;
pub mod compile;
mod component;
mod deployment;
mod message;
pub mod run;
mod system;

pub use blueprint::{Alternative, Blueprint, Choice, Dispatch, Station};
pub use component::{Component, Duty, Gate, Holder, Nest};
pub use deployment::Deployment;
pub use message::{Address, Message, Name, Target};
pub use system::{Script, System};
