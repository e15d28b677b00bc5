//! Times the player's decisions with 200 cases in progress, none of them lost.

use std::rc::Rc;
use std::time::Instant;

use netloom_model::{Amount, Case, Problem};
use netloom_schedule::{Durations, Policy, Process, Scheduler, bookings};

fn main() -> Result<(), Problem> {
    let document =
        netloom_formats::native::read(include_str!("../../../public/examples/handle-complaint.netloom"))?;
    let case = |number: u32| Case {
        arrival: Amount::whole(number.saturating_sub(220) * 22),
        deadline: Some(Amount::whole(105 + number * 23)),
        route: document.cases[number as usize % 2].route.clone(),
        ..Case::default()
    };
    let process = Rc::new(Process::new(&document)?);
    let cases = bookings(&process, &document, &Vec::from_iter((0..5000).map(case)))?;
    let (mut scheduler, mut times) =
        (Scheduler::new(&process, &cases, Policy::Player, Durations::Shortest), Vec::new());
    loop {
        let is_full = scheduler.floor.in_progress() >= 200;
        let mut timed = |decide: &mut dyn FnMut()| {
            let start = Instant::now();
            decide();
            times.extend(is_full.then(|| start.elapsed()));
        };
        if !scheduler.advance(&mut timed) {
            break;
        }
    }
    times.sort_unstable();
    println!(
        "{} decisions with 200 cases in progress: median {:.0?}, 99th percentile {:.0?}",
        times.len(),
        times[times.len() / 2],
        times[times.len() * 99 / 100]
    );
    Ok(())
}
