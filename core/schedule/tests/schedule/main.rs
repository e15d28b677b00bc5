mod live;
mod paper;
mod planning;
mod properties;
mod repeats;
mod simulating;
mod support;
