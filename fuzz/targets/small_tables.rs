#![no_main]

hexcavate_trials::fuzz!("small_tables");
