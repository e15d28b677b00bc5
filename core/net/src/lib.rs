//! The mathematics: nets, markings and the firing rule.
//!
//! Nothing here has a name or a position. Those belong to the document, which lowers to a [`Net`].
//!
//! ```
//! use netloom_net::{Arc, Marking, Net, Transition};
//!
//! let mut net = Net::default();
//! let [start, end] = [net.add_place(), net.add_place()].map(|place| Arc { place, weight: 1 });
//! let step = net.add_transition(Transition { inputs: vec![start], outputs: vec![end], ..Transition::default() });
//! assert_eq!(net.replay(&Marking::single(&net, start.place), &[step]), Ok(Marking::single(&net, end.place)));
//! ```

mod coloured;
mod firing;
mod net;
mod workflow;

pub use coloured::{Case, Colour, ColouredNet, SHARED, Tokens};
pub use firing::{Lack, Marking, Refusal};
pub use net::{Arc, Net, PlaceId, Transition, TransitionId};
pub use workflow::{Ends, ShapeFaults};
