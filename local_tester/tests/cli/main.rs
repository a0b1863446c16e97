//! The tester as its users run it.

mod bad_bots;
mod bests;
mod builtins;
mod compare;
mod contest;
mod evidence;
mod fair_play;
mod identify;
mod interruptions;
mod list;
mod matches;
mod play;
mod privacy;
mod record_files;
mod reports;
mod resources;
mod runs;
mod sandbox;
mod starters;
mod topcoder;
mod tuning;
mod view;
