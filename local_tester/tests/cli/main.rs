//! The tester as its users run it.

mod bad_bots;
mod builtins;
mod contest;
mod interruptions;
mod matches;
mod reports;
mod sandbox;
