mod native;
mod pnml;
mod tables;
mod text;
