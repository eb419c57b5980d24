#![no_main]

hexcavate_trials::fuzz!("j3d_model");
