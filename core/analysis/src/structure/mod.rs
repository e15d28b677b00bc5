//! What can be read off a net without a marking. A read arc counts as an arc each way, an inhibitor arc as none.

mod classes;
mod handles;
mod invariants;
mod shrinking;
mod siphons;

pub use classes::{Classes, ClassesSearch};
pub use handles::Handle;
pub use invariants::{Invariants, InvariantsSearch, Of};
use netloom_net::{Arc, Ends, Net, Transition};
pub use shrinking::largest_siphon;
pub use siphons::{Found, SetKind, SetSearch};

/// The workflow net with one more transition, the last, from its sink back to its source.
pub fn short_circuit(net: &Net, ends: Ends) -> Net {
    let (mut net, one) = (net.clone(), |place| vec![Arc { place, weight: 1 }]);
    net.add_transition(Transition {
        inputs: one(ends.sink),
        outputs: one(ends.source),
        ..Transition::default()
    });
    net
}
