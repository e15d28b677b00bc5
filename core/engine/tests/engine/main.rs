mod exports;
mod flows;
mod inclusive;
mod repairs;
mod reports;
mod round_trips;
mod sheets;
mod support;
