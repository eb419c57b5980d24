#![no_main]

hexcavate_trials::fuzz!("particles");
