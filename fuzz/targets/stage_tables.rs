#![no_main]

hexcavate_trials::fuzz!("stage_tables");
