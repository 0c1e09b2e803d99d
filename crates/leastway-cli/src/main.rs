//! The `leastway` command.

fn main() {}
