mod editing;
mod random;
mod support;
