#![no_main]

hexcavate_trials::fuzz!("code");
