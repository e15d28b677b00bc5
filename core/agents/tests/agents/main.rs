mod compiling;
mod running;
mod support;
