//! Every trial, briefly: its seeds whole, cut and damaged.

use std::panic::catch_unwind;

use hexcavate_samples::ta::damaged;
use hexcavate_scene::Options;
use hexcavate_trials::{NAMES, Trial, mount};
use pollster::block_on;

const VARIANTS: usize = 12;

#[test]
fn cut_and_damaged_seeds_break_nothing() {
    for name in NAMES {
        let trial = Trial::named(name);
        for (file, seed) in trial.seeds() {
            let cuts =
                (1..=VARIANTS).map(|part| seed[..1 + (seed.len() - 1) * part / VARIANTS].to_vec());
            let mutants =
                (0..VARIANTS as u64).map(|n| [&seed[..1], &damaged(&seed[1..], n)].concat());
            for (variant, input) in cuts.chain(mutants).enumerate() {
                assert!(catch_unwind(|| trial.run(&input)).is_ok(), "{name}: {file}, {variant}");
            }
        }
    }
}

/// A fuzzer that starts from a file that is refused would learn little.
#[test]
fn the_seeds_are_good_files() {
    for name in NAMES.into_iter().filter(|&name| name != "link") {
        let trial = Trial::named(name);
        let files: Vec<_> =
            trial.seeds().map(|(path, it)| (format!("in/{path}"), it[1..].to_vec())).collect();
        let explorer = mount(files.clone()).unwrap();
        for (path, _) in files {
            let loaded = block_on(explorer.load(&path, &Options::new()));
            assert_eq!(loaded.err().map(|error| error.to_string()), None, "{name}");
        }
    }
}

#[test]
fn every_trial_has_a_fuzz_target() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fuzz");
    let manifest = std::fs::read_to_string(format!("{folder}/Cargo.toml")).unwrap();
    for name in NAMES {
        assert!(manifest.contains(&format!("targets/{name}.rs")), "{name}");
    }
}
